// RUN: %avx512-ir %s | %weft-opt -disable-output \
// RUN:   -passes='%specialize<local=256>,function(sroa,simplifycfg,instcombine),print<weft-loop-order>' 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=streams

#define FOR_GRID(i, start, n) for (int i = start; i < n; i += get_global_size(0))

// CHECK-LABEL: @add:
// CHECK-NEXT: items 1 apart, 3 streams
kernel void add(global float *y, global const float *x, int n) {
  FOR_GRID(i, get_global_id(0), n) y[i] += x[i];
}

// A small group keeps its sums in registers instead.
// CHECK-LABEL: @sum:
kernel void sum(global float *y, global const float *x, int n) {
  float s = 0;
  FOR_GRID(i, get_local_id(0), n) s += x[i];
  y[get_group_id(0) * 256 + get_local_id(0)] = s;
}

// CHECK-LABEL: @own_limit:
kernel void own_limit(global float *y, global const int *ends) {
  int n = ends[get_global_id(0)];
  FOR_GRID(i, get_global_id(0), n) y[i] = 0;
}

// CHECK-LABEL: @second_exit:
kernel void second_exit(global float *y, int n) {
  FOR_GRID(i, get_global_id(0), n) if (y[i]++ > 0) break;
}
