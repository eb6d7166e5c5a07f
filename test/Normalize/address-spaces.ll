; RUN: %weft-opt -passes=weft-flatten-address-spaces -S %s | FileCheck %s --implicit-check-not=addrspace

target triple = "spir64"
%node = type { ptr addrspace(1), i32 }

; CHECK-DAG: @table = constant [2 x i32] [i32 1, i32 2], align 64
@table = addrspace(2) constant [2 x i32] [i32 1, i32 2], align 64
@counter = addrspace(1) global i32 0
; CHECK-DAG: @link = global { ptr, ptr } { ptr @counter, ptr getelementptr (i8, ptr @table, i64 4) }
@link = addrspace(1) global { ptr addrspace(4), ptr addrspace(2) } { ptr addrspace(4) addrspacecast (ptr addrspace(1) @counter to ptr addrspace(4)), ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @table, i64 4) }

; CHECK-LABEL: define ptr @pick(ptr noalias %global, ptr byval({ ptr, i32 }) %node, i1 %c)
; CHECK: %slot = alloca { ptr, i32 }
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %global, i64 16, i1 false)
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr %global, ptr @table, i64 8, i1 false)
; CHECK: %either = select i1 %c, ptr %global, ptr null
define ptr addrspace(4) @pick(ptr addrspace(1) noalias %global, ptr byval(%node) %node, i1 %c) {
  %slot = alloca %node
  call void @llvm.memcpy.p0.p1.i64(ptr %slot, ptr addrspace(1) %global, i64 16, i1 false)
  call void @llvm.memcpy.p1.p2.i64(ptr addrspace(1) %global, ptr addrspace(2) @table, i64 8, i1 false)
  %generic = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  %either = select i1 %c, ptr addrspace(4) %generic, ptr addrspace(4) null
  ret ptr addrspace(4) %either
}

; CHECK-LABEL: define void @caller(
; CHECK: call ptr @pick(ptr @counter, ptr byval({ ptr, i32 }) %node, i1 true)
define void @caller(ptr %node) {
  call ptr addrspace(4) @pick(ptr addrspace(1) @counter, ptr byval(%node) %node, i1 true)
  ret void
}
