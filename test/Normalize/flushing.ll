; RUN: %weft-opt -passes=weft-import-kernels,weft-flush-floats -S %s | FileCheck %s

; No double here can be subnormal, so the processor may flush all types.
; CHECK-LABEL: define void @by_mode
; CHECK-SAME:  #[[MODE:[0-9]+]]
; CHECK-NOT:   select
define ptx_kernel void @by_mode(float %x, ptr %out) #0 {
  %wide = fpext float %x to double
  %half = fmul double %wide, 0.5
  %narrow = fptrunc double %half to float
  store float %narrow, ptr %out
  ret void
}

; What a kernel with doubles calls cannot count on the mode either. Its
; product goes into the sum as it is.
; CHECK-LABEL: define internal float @callee(float %x) {
; CHECK:       %product = fmul
; CHECK-NOT:   bitcast float %product
; CHECK:       bitcast float %sum
define float @callee(float %x) #0 {
  %product = fmul contract float %x, %x
  %sum = fadd contract float %product, %x
  %less = fsub float %sum, 1.0
  %least = fsub float %less, 1.0
  ret float %least
}

; CHECK-LABEL: define void @mixed
; CHECK-NOT:   #[[MODE]]
define ptx_kernel void @mixed(float %x, double %d) #0 {
  call float @callee(float %x)
  %square = fmul double %d, %d
  ret void
}

; CHECK:     attributes #[[MODE]] = { "denormal-fp-math"="preserve-sign,preserve-sign"
; CHECK-NOT: denormal-fp-math
attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
