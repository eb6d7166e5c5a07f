; A name that only looks like a builtin's is reported, as any undefined one is.
; RUN: not %weft-opt -passes=weft-normalize -disable-output %s 2>&1 | FileCheck %s

; CHECK: error: {{.*}}clamp

target triple = "spir64"

declare spir_func float @_Z5clampf(float)

define spir_kernel void @test(ptr addrspace(1) %out) {
  %value = call spir_func float @_Z5clampf(float 1.0)
  store float %value, ptr addrspace(1) %out
  ret void
}
