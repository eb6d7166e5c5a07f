// DEFINE: %{facts} = facts=whole-groups+zero-offset+small-ids+disjoint-buffers+whole-range+aligned-buffers
// RUN: %to-ir %s > %t.ll
// RUN: %weft-opt %t.ll -passes='weft-ptx<arch=sm_90;local=16x16;%{facts};arg3=4096;global=4096x4096>' \
// RUN:   | llc -mcpu=sm_90 | FileCheck %s
// A small launch needs every thread that it can get.
// RUN: %weft-opt %t.ll -passes='weft-ptx<local=16x16;%{facts};arg3=64;items=4096>' -S \
// RUN:   | FileCheck %s --check-prefix=SMALL
// Nothing is widened or cached unless the buffers are known to be apart.
// RUN: %ptx %s | FileCheck %s --check-prefix=ANY

// SMALL: entry=product mapping=direct units=items tile=1x1x1
// ANY-NOT: .nc
// ANY-NOT: global.v4

// CHECK-DAG: entry=add mapping=direct units=items tile=4x1x1
// CHECK-DAG: entry=product mapping=direct units=items tile=4x8x1
// CHECK-DAG: entry=own_run mapping=direct units=items tile=1x1x1 spread=32
// CHECK-DAG: entry=prefix mapping=direct units=items tile=1x1x1 spread=1
// CHECK-DAG: entry=collatz mapping=direct units=items tile=1x1x1

// CHECK-LABEL: .entry add(
// CHECK-COUNT-2: ld.global.nc.v4
// CHECK: st.global.v4
kernel void add(global int *c, global const int *a, global const int *b, int n) {
  int i = get_global_id(0);
  if (i < n)
    c[i] = a[i] + b[i];
}

// CHECK-LABEL: .entry product(
// CHECK-NOT: ld.global.nc.b32
// CHECK: ret;
kernel void product(global float *c, global const float *a, global const float *b, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

kernel void own_run(global int *c, global const int *a, global const int *b, int n) {
  for (int i = 0; i < n; ++i)
    c[get_global_id(0) * n + i] = a[get_global_id(0) * n + i];
}

// Here an iteration needs the one before it.
kernel void prefix(global int *c, global const int *a, global const int *b, int n) {
  global int *row = c + get_global_id(0) * n;
  for (int i = 1; i < n; ++i)
    row[i] += row[i - 1];
}

kernel void collatz(global int *steps) {
  int count = 0;
  for (int x = steps[get_global_id(0)]; x > 1; x = x % 2 ? 3 * x + 1 : x / 2)
    ++count;
  steps[get_global_id(0)] = count;
}
