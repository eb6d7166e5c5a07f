; RUN: %weft-opt -passes=weft-lower-math -S %s | FileCheck %s

; CHECK-LABEL: @libdevice(
; CHECK-NEXT: call nnan float @_Z3erff(float %f)
; CHECK-NEXT: call double @_Z3erfd(double %d)
; CHECK-NEXT: call float @_Z4modffPf(float %f, ptr %p)
; CHECK-NEXT: call float @_Z10native_expf(float %f)
; CHECK-NEXT: call double @llvm.sqrt.f64(double %d)
; CHECK-NEXT: call i64 @_Z21convert_ulong_sat_rtnf(float %f)
; CHECK-NEXT: fcmp uno float %f, %f
; CHECK-NEXT: select i1 {{.*}}, i64 -9223372036854775808,
; CHECK-NEXT: call double @__nv_j0(double %d)
define void @libdevice(float %f, double %d, ptr %p) {
  call nnan float @__nv_erff(float %f)
  call double @__nv_erf(double %d)
  call float @__nv_modff(float %f, ptr %p)
  call float @__nv_fast_expf(float %f)
  call double @__nv_sqrt(double %d)
  call i64 @__nv_float2ull_rd(float %f)
  call double @__nv_j0(double %d)
  ret void
}

; CHECK-LABEL: @intrinsics(
; CHECK-COUNT-2: call float @_Z3sinf(
; CHECK: call double @_Z4fmoddd(double %d, double 2.0
; CHECK: call double @_Z4powndi(double %d, i32 3)
define void @intrinsics(<2 x half> %v, double %d) {
  call <2 x half> @llvm.sin(<2 x half> %v)
  frem double %d, 2.0
  call double @llvm.powi(double %d, i32 3)
  ret void
}

declare float @__nv_erff(float)
declare double @__nv_erf(double)
declare float @__nv_modff(float, ptr)
declare float @__nv_fast_expf(float)
declare double @__nv_sqrt(double)
declare i64 @__nv_float2ull_rd(float)
declare double @__nv_j0(double)
