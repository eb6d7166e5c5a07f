; RUN: %weft-opt -passes=weft-split-copies -S %s | FileCheck %s

target datalayout = "e-i64:64"
%mixed = type { i8, [2 x float], ptr }

; The padding after the first field and before the last is copied too.
; CHECK-LABEL: @fields(
; CHECK: load i8, {{.*}} align 8
; CHECK: load i8, {{.*}} align 1
; CHECK: load i16, {{.*}} align 2
; CHECK-COUNT-2: load float
; CHECK: load i32
; CHECK: load ptr
; CHECK-COUNT-7: store
; CHECK-NEXT: ret void
define void @fields(ptr %to, ptr %from, i64 %i) "weft-kernel" {
  %element = getelementptr %mixed, ptr %to, i64 %i
  call void @llvm.memcpy(ptr align 8 %element, ptr align 8 %from, i64 24, i1 false)
  ret void
}

; CHECK-LABEL: @kept(
; CHECK-COUNT-3: @llvm.memcpy
define void @kept(ptr %to, ptr %from, i64 %size) "weft-kernel" {
  call void @llvm.memcpy(ptr %to, ptr %from, i64 4096, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %from, i64 %size, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %from, i64 8, i1 true)
  ret void
}
