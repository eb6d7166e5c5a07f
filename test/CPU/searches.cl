// An item's long search tests blocks of elements with vectors.
// RUN: %avx512-ir -O2 %s | %weft-opt -S -passes='weft-cpu<facts=usual;local=1;items=1>' | FileCheck %s

// CHECK-LABEL: define {{.*}} @place_of_largest.entry(
// CHECK: fcmp ogt <16 x float>
kernel void place_of_largest(global int *out, global const float *x, int n) {
  float best = 0;
  int at = 0;
  for (int i = 0; i < n; i++)
    if (x[i] > best)
      best = x[i], at = i;
  out[get_global_id(0)] = at;
}

// The next element depends on what has been found.
// CHECK-LABEL: define {{.*}} @follows.entry(
// CHECK-NOT: fcmp ogt <
kernel void follows(global int *out, global const float *x, int n) {
  int at = 0;
  for (int i = 0; i < n; i++)
    if (x[i] > x[at])
      at = i;
  out[get_global_id(0)] = at;
}

// CHECK-LABEL: define {{.*}} @unrolled.entry(
// CHECK: icmp {{s..}} <8 x i32>
kernel void unrolled(global int *out, global const int *x, int n) {
  int best = 0, at = 0;
  for (int first = 0; first < n; first += 8)
#pragma unroll
    for (int j = 0; j < 8; j++)
      if (x[first + j] > best)
        best = x[first + j], at = first + j;
  out[get_global_id(0)] = at;
}
