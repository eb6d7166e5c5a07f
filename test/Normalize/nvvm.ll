; RUN: %weft-opt -passes='weft-normalize,function(sroa,instcombine<no-verify-fixpoint>)' -S %s | FileCheck %s --implicit-check-not=llvm.nvvm

target triple = "nvptx64-nvidia-cuda"

; CHECK-DAG: @fixed = external {{.*}}global [8 x i32], align 4 [[FIXED:#[0-9]+]]
; CHECK-DAG: @dynamic = external {{.*}}global [0 x i32], align 4 [[DYNAMIC:#[0-9]+]]
; CHECK-DAG: c"%d %ld\00"
@fixed = internal addrspace(3) global [8 x i32] undef
@dynamic = external addrspace(3) global [0 x i32]
@text = private constant [8 x i8] c"%d %lld\00"

; CHECK-LABEL: define void @_Z5indexPi(
; CHECK-NOT: weft.{{group_id|local_id|local_size}}
; CHECK: @weft.global_id(i32 1)
; CHECK: ret void
define ptx_kernel void @_Z5indexPi(ptr %out) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %first = mul i32 %size, %block
  %index = add i32 %thread, %first
  store i32 %index, ptr %out
  ret void
}

; Dimensions that differ make no global id.
; CHECK-LABEL: define void @skewed(
; CHECK: @weft.group_id(i32 0)
; CHECK: @weft.local_id(i32 1)
define ptx_kernel void @skewed(ptr %out) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %first = mul i32 %size, %block
  %index = add i32 %first, %thread
  store i32 %index, ptr %out
  ret void
}

; CHECK-LABEL: define void @meet(
; CHECK: call void @weft.barrier()
; CHECK: @weft.shuffle.i32(i32 %x, i32 5)
; CHECK: @weft.ballot(i1 %vote)
; CHECK: fence syncscope("device") seq_cst
define ptx_kernel void @meet(i32 %x, i1 %vote) {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %moved = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 5, i32 31)
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %vote)
  store i32 %moved, ptr addrspace(3) @fixed
  store i32 %votes, ptr addrspace(3) @dynamic
  call void @llvm.nvvm.membar.gl()
  ret void
}

; CHECK-LABEL: define void @print(
; CHECK: @printf({{.*}}, i32 %a, i64 %b)
define ptx_kernel void @print(i32 %a, i64 %b) {
  %buffer = alloca [16 x i8], align 8
  store i32 %a, ptr %buffer
  %second = getelementptr i8, ptr %buffer, i64 8
  store i64 %b, ptr %second
  call i32 @vprintf(ptr @text, ptr %buffer)
  ret void
}

declare i32 @vprintf(ptr, ptr)

; CHECK-DAG: attributes [[FIXED]] = { "weft-local" }
; CHECK-DAG: attributes [[DYNAMIC]] = { "weft-local"="dynamic" }
; CHECK-DAG: "weft-kernel"="index" "weft-lock-step-volatile"="1" "weft-sub-group-size"="32" "weft-whole-groups"="1"
