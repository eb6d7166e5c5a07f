; RUN: %weft-opt -passes=weft-guard-divisions -S %s | FileCheck %s
; RUN: %weft-opt -passes='weft-guard-divisions,cgscc(inline),instsimplify' -S %s | FileCheck %s --check-prefix=VALUE

; CHECK-LABEL: @safe(
; CHECK-NEXT: sdiv i32 %x, 7
; CHECK-NEXT: %odd = or i32 %d, 1
; CHECK-NEXT: urem i32 %x, %odd
; CHECK-NEXT: %positive = and i32 %odd, 255
; CHECK-NEXT: srem i32 %x, %positive
define void @safe(i32 %x, i32 %d) {
  sdiv i32 %x, 7
  %odd = or i32 %d, 1
  urem i32 %x, %odd
  %positive = and i32 %odd, 255
  srem i32 %x, %positive
  ret void
}

; CHECK-LABEL: @unsigned(
; CHECK: [[D:%.*]] = call <2 x i8> @llvm.umax.v2i8(<2 x i8> %d, <2 x i8> splat (i8 1))
; CHECK: udiv <2 x i8> %x, [[D]]
define <2 x i8> @unsigned(<2 x i8> %x, <2 x i8> %d) {
  %q = udiv <2 x i8> %x, %d
  ret <2 x i8> %q
}

define <4 x i8> @signed(<4 x i8> %x, <4 x i8> %d) {
  %q = sdiv <4 x i8> %x, %d
  ret <4 x i8> %q
}

; VALUE-LABEL: @edges(
; VALUE-NEXT: ret <4 x i8> <i8 9, i8 -128, i8 -9, i8 -4>
define <4 x i8> @edges() {
  %q = call <4 x i8> @signed(<4 x i8> <i8 9, i8 -128, i8 9, i8 9>, <4 x i8> <i8 0, i8 -1, i8 -1, i8 -2>)
  ret <4 x i8> %q
}
