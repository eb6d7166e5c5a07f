; A pointer to a constant table or to shared memory must stay generic.
; RUN: %weft-opt -passes='weft-ptx<arch=sm_90>' %s | llc -mcpu=sm_90 | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

@table = internal constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]
@tile = internal addrspace(3) global [16 x i32] undef

; CHECK-LABEL: .entry table_or_tile(
; CHECK: ld.b32
define ptx_kernel void @table_or_tile(ptr %out, i64 %i, i1 %constant) {
  br i1 %constant, label %in_table, label %in_tile
in_table:
  store i32 1, ptr %out
  %a = getelementptr i32, ptr @table, i64 %i
  br label %join
in_tile:
  %j = udiv i64 7, %i
  %b = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %j
  br label %join
join:
  %p = phi ptr [ %a, %in_table ], [ %b, %in_tile ]
  %q = getelementptr i32, ptr %out, i64 %i
  %v = load i32, ptr %p
  store i32 %v, ptr %q
  ret void
}
