// Loops are unrolled if that moves a private array into registers.
// RUN: %avx512-ir -O2 %s | %weft-opt -S -passes='%specialize<local=64>,weft-simplify' | FileCheck %s

constant int order[8] = {3, 7, 1, 0, 6, 2, 5, 4};

#define PERMUTE(name, index)                                                   \
  kernel void name(global int *p) {                                            \
    int a[8];                                                                  \
    for (int i = 0; i < 8; i++)                                                \
      a[i] = p[i] * 3;                                                         \
    for (int i = 0; i < 8; i++)                                                \
      p[i] = a[index];                                                         \
  }

// CHECK-LABEL: define {{.*}} @by_a_table(
// CHECK-NOT: {{alloca|phi}}
// CHECK: ret void
PERMUTE(by_a_table, order[i])

// CHECK-LABEL: define {{.*}} @by_the_data(
// CHECK: alloca
// CHECK: = mul
// CHECK-NOT: = mul
// CHECK: ret void
PERMUTE(by_the_data, p[i] & 7)
