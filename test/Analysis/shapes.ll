; RUN: %weft-opt -passes='weft-normalize,print<weft-shapes>' -disable-output %s 2>&1 | FileCheck %s

target triple = "spir64"

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)

; CHECK-LABEL: @strides:
; CHECK: %index: strides (-1, 64, 0)
; CHECK: %same: uniform
; CHECK: %square: strides (varying, 0, 0)
; CHECK: %at: strides (-4, 256, 0)
; CHECK: %loaded: strides (varying, varying, 0)
; CHECK: %shared: uniform
; CHECK: %ticket: varying
define spir_kernel void @strides(ptr addrspace(1) %p, i64 %n) {
  %x = call spir_func i64 @_Z12get_local_idj(i32 0)
  %y = call spir_func i64 @_Z12get_local_idj(i32 1)
  %row = mul i64 %y, 64
  %index = sub i64 %row, %x
  %same = add i64 %n, 1
  %square = mul i64 %x, %x
  %at = getelementptr i32, ptr addrspace(1) %p, i64 %index
  %loaded = load i64, ptr addrspace(1) %at
  %shared = load i64, ptr addrspace(1) %p
  %ticket = atomicrmw add ptr addrspace(1) %p, i64 1 monotonic
  ret void
}

; CHECK-LABEL: @joins:
; CHECK: %agreed: all items
; CHECK: %middle: all items, diverges
; CHECK: %by.flag: uniform
; CHECK: %some: some items
; CHECK: %end: all items
; CHECK: %by.id: {{.*}}varying
define spir_kernel void @joins(ptr addrspace(1) %p, i1 %flag) {
entry:
  %x = call spir_func i64 @_Z12get_local_idj(i32 0)
  br i1 %flag, label %agreed, label %middle
agreed:
  store i32 0, ptr addrspace(1) %p
  br label %middle
middle:
  %by.flag = phi i32 [ 1, %entry ], [ 2, %agreed ]
  %low = icmp ult i64 %x, 5
  br i1 %low, label %some, label %end
some:
  store i32 %by.flag, ptr addrspace(1) %p
  br label %end
end:
  %by.id = phi i32 [ 1, %middle ], [ 2, %some ]
  store i32 %by.id, ptr addrspace(1) %p
  ret void
}

; Items still in the loop agree on its counter, but leave with different ones.
; CHECK-LABEL: @exits:
; CHECK: %loop: some items, diverges
; CHECK: %i: uniform
; CHECK: %last: {{.*}}varying
define spir_kernel void @exits(ptr addrspace(1) %p) {
entry:
  %x = call spir_func i64 @_Z12get_local_idj(i32 0)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %more = icmp ult i64 %i, %x
  br i1 %more, label %loop, label %end
end:
  %last = phi i64 [ %i, %loop ]
  store i64 %last, ptr addrspace(1) %p
  ret void
}
