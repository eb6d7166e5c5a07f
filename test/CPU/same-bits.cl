// Fast-math leaves nothing for the code generator to decide, and scalar code
// takes the same estimate as vectors.

// RUN: %avx512-ir -cl-fast-relaxed-math -ffp-contract=fast %s -o %t.ll
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{fast |reassoc|contract|arcp|afn}}'
// RUN: %weft-opt -S -passes='weft-cpu<facts=usual;local=64;plan=x16>' %t.ll | grep '^  ' | %{check}
// RUN: %weft-opt -S -passes='weft-cpu<facts=usual;local=64;plan=x1>' %t.ll | grep '^  ' | %{check}

// CHECK: @llvm.fmuladd
// CHECK: @llvm.x86.avx512.rsqrt14.ps
kernel void k(global float *out, global const float *a, float scale) {
  size_t i = get_global_id(0);
  float product = a[i] * scale;
  out[i] = a[i + 64] / sqrt(product + 3);
}
