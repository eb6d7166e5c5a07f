; Normalize changes neither a module without kernels nor its own result.
; RUN: opt -S %s > %t.before
; RUN: %weft-opt -passes=weft-normalize -S %s | diff - %t.before
; RUN: %weft-opt -passes=weft-normalize -S %S/nvvm.ll > %t.once
; RUN: %weft-opt -passes=weft-normalize,weft-normalize -S %S/nvvm.ll | diff - %t.once

@scratch = internal addrspace(3) global i32 undef

define i32 @host(i32 %x, i32 %y) {
  %q = sdiv i32 %x, %y
  ret i32 %q
}
