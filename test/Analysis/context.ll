; RUN: %weft-opt -passes='weft-normalize,print<weft-context>' -disable-output %s 2>&1 | \
; RUN:   FileCheck %s --implicit-check-not=%dead

target triple = "spir64"

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)

; A load is never done again after a barrier, and an index is never stored.
; CHECK-LABEL: @homes:
; CHECK-DAG: %at: recomputed
; CHECK-DAG: %step: uniform
; CHECK-DAG: %mine: array 0
define spir_kernel void @homes(ptr addrspace(1) %p) {
  %x = call spir_func i64 @_Z12get_local_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %p, i64 %x
  %step = load i32, ptr addrspace(1) %p
  %mine = load i32, ptr addrspace(1) %at
  %dead = add i32 %mine, 1
  store i32 %dead, ptr addrspace(1) %at
  call spir_func void @_Z7barrierj(i32 3)
  %sum = add i32 %mine, %step
  store i32 %sum, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: @live_together:
; CHECK-DAG: array 0
; CHECK-DAG: array 1
define spir_kernel void @live_together(ptr addrspace(1) %p) {
  %x = call spir_func i64 @_Z12get_local_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %p, i64 %x
  %first = load i32, ptr addrspace(1) %at
  call spir_func void @_Z7barrierj(i32 3)
  %second = load i32, ptr addrspace(1) %at
  call spir_func void @_Z7barrierj(i32 3)
  %sum = add i32 %first, %second
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
