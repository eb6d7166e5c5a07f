; Every kind of update keeps its order and the system's scope, whether PTX has an
; instruction for it or it becomes a compare-exchange.
; RUN: %weft-opt -passes='weft-ptx<arch=sm_90>' %s | llc -mcpu=sm_90 -mattr=+ptx78 > %t.ptx
; RUN: FileCheck %s --implicit-check-not atom.global < %t.ptx
; RUN: %if ptxas %{ ptxas -arch=sm_90 %t.ptx -o %t.cubin %}
; RUN: %weft-opt -passes='weft-ptx<arch=sm_75>' %s | llc -mcpu=sm_75 -mattr=+ptx78 > %t.ptx
; RUN: FileCheck %s --implicit-check-not atom.global < %t.ptx
; RUN: %if ptxas %{ ptxas -arch=sm_75 %t.ptx -o %t.cubin %}

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: .entry native(
; CHECK: atom.relaxed.sys.global.add.u32
; CHECK: atom.acquire.sys.global.and.b64
; CHECK: atom.acquire.sys.global.xor.b32
; CHECK: atom.acquire.sys.global.max.s64
; CHECK: atom.acquire.sys.global.max.u32
; CHECK: atom.acquire.sys.global.min.u64
; CHECK: atom.acquire.sys.global.inc.u32
; CHECK: atom.acquire.sys.global.dec.u32
; CHECK: atom.acquire.sys.global.exch.b32
; CHECK: atom.acquire.sys.global.exch.b64
; CHECK: atom.acquire.sys.global.add.noftz.f16
; CHECK: atom.acquire.sys.global.add.f32
; CHECK: atom.acquire.sys.global.add.f64
; CHECK: fence.acq_rel.sys
define ptx_kernel void @native(ptr %p) {
  atomicrmw add ptr %p, i32 1 monotonic
  atomicrmw and ptr %p, i64 1 acquire
  atomicrmw xor ptr %p, i32 1 acquire
  atomicrmw max ptr %p, i64 1 acquire
  atomicrmw umax ptr %p, i32 1 acquire
  atomicrmw umin ptr %p, i64 1 acquire
  atomicrmw uinc_wrap ptr %p, i32 1 acquire
  atomicrmw udec_wrap ptr %p, i32 1 acquire
  atomicrmw xchg ptr %p, float 1.0 acquire
  atomicrmw xchg ptr %p, ptr %p acquire
  atomicrmw fadd ptr %p, half 1.0 acquire
  atomicrmw fadd ptr %p, float 1.0 acquire
  atomicrmw fadd ptr %p, double 1.0 acquire
  fence acq_rel
  ret void
}

; CHECK-LABEL: .entry expanded(
; CHECK-COUNT-10: atom.acquire.sys.global.{{cas|add.noftz.bf16|and.b32|or.b32}}
define ptx_kernel void @expanded(ptr %p) {
  atomicrmw add ptr %p, i8 1 acquire
  atomicrmw and ptr %p, i8 1 acquire
  atomicrmw or ptr %p, i16 1 acquire
  atomicrmw xchg ptr %p, i16 1 acquire
  atomicrmw nand ptr %p, i32 1 acquire
  atomicrmw uinc_wrap ptr %p, i64 1 acquire
  atomicrmw fsub ptr %p, float 1.0 acquire
  atomicrmw fmax ptr %p, double 1.0 acquire
  atomicrmw fadd ptr %p, bfloat 1.0 acquire
  atomicrmw fadd ptr %p, <2 x half> splat (half 1.0) acquire
  ret void
}
