// RUN: %avx512-ir %s | %weft-opt -S -passes='%specialize<local=64>,weft-simplify' \
// RUN:   | FileCheck %s --implicit-check-not='!tbaa' --implicit-check-not='{{call.*noalias|!noalias}}' \
// RUN:       --implicit-check-not='!alias.scope' --implicit-check-not='!llvm.access.group'

void add(global int *restrict to, global const int *restrict from) { *to += *from; }

// CHECK: define {{.*}} @sums(
// CHECK: store i32
kernel void sums(global int *row, int n) {
#pragma clang loop vectorize(assume_safety)
  for (int t = 1; t < n; t++)
    add(row + 2 * t, row + 2 * t + 1);
}
