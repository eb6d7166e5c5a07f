; RUN: %weft-opt -passes=weft-lower-work-items -S %s | FileCheck %s --implicit-check-not=_Z

; CHECK-LABEL: @constant(
; CHECK-NEXT: [[ID:%.*]] = call i64 @weft.global_id(i32 1)
; CHECK-NEXT: call void @weft.barrier()
; CHECK-NEXT: call void @use(i64 [[ID]], i64 0, i64 1)
define void @constant() {
  %id = call i64 @_Z13get_global_idj(i32 1)
  %no.id = call i64 @_Z13get_global_idj(i32 3)
  %no.size = call i64 @_Z14get_local_sizej(i32 -1)
  call void @_Z7barrierj(i32 1)
  call void @use(i64 %id, i64 %no.id, i64 %no.size)
  ret void
}

; CHECK-LABEL: @variable(
; CHECK-NEXT: [[Z:%.*]] = call i64 @weft.local_size(i32 2)
; CHECK-NEXT: [[IS:%.*]] = icmp eq i32 %dim, 2
; CHECK-NEXT: select i1 [[IS]], i64 [[Z]], i64 1
; CHECK: @weft.local_size(i32 1)
; CHECK: @weft.local_size(i32 0)
define i64 @variable(i32 %dim) {
  %size = call i64 @_Z14get_local_sizej(i32 %dim)
  ret i64 %size
}

; CHECK-LABEL: @narrow(
; CHECK-NEXT: [[IS:%.*]] = call i1 @weft.is_local(ptr %p)
; CHECK-NEXT: select i1 [[IS]], ptr %p, ptr null
define ptr @narrow(ptr %p) {
  %local = call ptr @__to_local(ptr %p)
  ret ptr %local
}

declare i64 @_Z13get_global_idj(i32)
declare i64 @_Z14get_local_sizej(i32)
declare void @_Z7barrierj(i32)
declare ptr @__to_local(ptr)
declare void @use(i64, i64, i64)
