; RUN: rm -f %t
; DEFINE: %{refuse} = not %weft-opt -disable-output %s 2>>%t

; RUN: %{refuse} -passes='weft-cpu<width=3>'
; CHECK: invalid 'width=3': expected a power of two up to 64
; RUN: %{refuse} -passes='weft-split<width=128>'
; CHECK: invalid 'width=128'
; RUN: %{refuse} -passes='weft-cpu<local=64x65>'
; CHECK: invalid 'local=64x65': {{.*}} at most 4096 in all
; RUN: %{refuse} -passes='weft-cpu<facts=whole-groups+tidy>'
; CHECK: 'tidy' is not a number or the name of a launch fact
; RUN: %{refuse} -passes='weft-cpu<arg0=12n>'
; CHECK: '12' is not a power of two
; RUN: %{refuse} -passes='weft-cpu<local=1x1x1x1>'
; CHECK: invalid 'local=1x1x1x1'
; RUN: %{refuse} -passes='weft-cpu<fast>'
; CHECK: invalid 'fast': expected width,
; RUN: %{refuse} -passes='weft-cpu<cpu=z80>'
; CHECK: unknown CPU 'z80'
; RUN: %{refuse} -passes='weft-cpu<triple=i386-linux-gnu>'
; CHECK: is not a supported CPU target

; RUN: FileCheck %s < %t

target triple = "spir64"

define spir_kernel void @nothing() {
  ret void
}
