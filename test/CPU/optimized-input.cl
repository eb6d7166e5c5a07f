// Loops and vectors as LLVM's -O2 leaves them.

// RUN: clang -target x86_64-linux-gnu -march=x86-64-v3 -O2 -w -fno-discard-value-names -S -emit-llvm %s -o %t.ll
// RUN: %weft-opt -S -passes='%specialize<local=256>,weft-simplify' %t.ll | FileCheck %s

// The grid-stride loop is found, though it is rotated and its index has become 64 bits wide.
// CHECK-LABEL: define {{.*}} @copy(
// CHECK: call void @weft.barrier()
kernel void copy(global int *out, global const int *in, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = in[i];
}

// RUN: grep -q llvm.vector.reduce %t.ll
// RUN: %weft-opt -S -passes=weft-normalize,weft-expand-reductions %t.ll | FileCheck %s --check-prefix=SUM
// SUM-LABEL: define {{.*}} @sum(
// SUM-NOT: call {{.*}} @llvm.vector.reduce
// SUM: ret void
kernel void sum(global int *out, global const int8 *in) {
  int8 v = in[get_global_id(0)];
  out[get_global_id(0)] = v.s0 + v.s1 + v.s2 + v.s3 + v.s4 + v.s5 + v.s6 + v.s7;
}

// The same with an unsigned index, for which LLVM keeps two phis.
// CHECK-LABEL: define {{.*}} @copy_unsigned(
// CHECK: call void @weft.barrier()
kernel void copy_unsigned(global int *out, global const int *in, uint n) {
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = in[i + n];
}

// RUN: %weft-opt -S -passes=weft-normalize,weft-narrow-shifts %t.ll | FileCheck %s --check-prefix=SHIFT
// SHIFT-LABEL: define {{.*}} @shifted(
// SHIFT: mul i32 {{.*}}, 64
// SHIFT-NOT: ashr
// SHIFT: ret void
kernel void shifted(global int *out) { out[(int)(get_group_id(0) * 64 + get_local_id(0) * 4)] = 1; }

// Gathers from LLVM's vectorizer become loads, which lanes across items can have.
// RUN: clang -target x86_64-linux-gnu -march=skylake-avx512 -O2 -w -S -emit-llvm %s -o %t.gathers.ll
// RUN: grep -q 'call .*llvm.masked.gather' %t.gathers.ll
// RUN: %weft-opt -S -passes=weft-normalize,weft-split-overlong %t.gathers.ll | not grep 'call .*llvm.masked.gather'
kernel void gathers(global int *restrict out, global const int *restrict in) {
  out += get_global_id(0) * 1024;
#pragma clang loop vectorize_width(8)
  for (int i = 0; i < 1024; i++) out[i] = in[in[i]];
}

// RUN: FileCheck %s --check-prefix=UNROLLED < %t.ll
// UNROLLED-LABEL: define {{.*}} @dot_product(
// UNROLLED-COUNT-5: llvm.fmuladd
// UNROLLED: {{^[}]$}}
// RUN: %weft-opt -S -passes=weft-normalize,weft-reroll %t.ll | FileCheck %s --check-prefix=ROLLED
// ROLLED-LABEL: define {{.*}} @dot_product(
// ROLLED: llvm.fmuladd
// ROLLED-NOT: llvm.fmuladd
// ROLLED: {{^[}]$}}
kernel void dot_product(global float *out, global const float *a, int n) {
  float sum = 0;
  global const float *b = a + get_global_id(0);
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  out[get_global_id(0)] = sum;
}

// Here the remainder comes first.
// ROLLED-LABEL: define {{.*}} @from_anywhere(
// ROLLED-COUNT-2: llvm.fmuladd
// ROLLED-NOT: llvm.fmuladd
// ROLLED: {{^[}]$}}
kernel void from_anywhere(global float *out, global const float *a, long first, long n) {
  float sum = 0;
  global const float *b = a + get_global_id(0);
  for (long i = first; i < n; i++) sum += a[i] * b[i];
  out[get_global_id(0)] = sum;
}
