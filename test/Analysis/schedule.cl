// RUN: %avx512-ir %s | %weft-opt -disable-output \
// RUN:   -passes='%specialize<local=64x8>,weft-simplify,weft-place-barriers,weft-split,print<weft-schedule>' 2>&1 | FileCheck %s

#define X get_global_id(0)
#define Y get_global_id(1)

// One chain of multiplications cannot keep the core busy.
// CHECK-LABEL: @latency.region0:
// CHECK-NEXT: width 16 along x, {{([2-9] vectors|1 vectors, [2-9] rows)}}
kernel void latency(global float *p, int n) {
  float v = p[Y * n + X];
  for (int i = 0; i < n; i++)
    v = v * v + 0.25f;
  p[Y * n + X] = v;
}

// Rows share the loads of b.
// CHECK-LABEL: @rows.region0:
// CHECK-NEXT: width 16 along x, {{.*}}, {{[2-9]}} rows, because the rows share work
kernel void rows(global float *c, global const float *a, global const float *b, int n) {
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[Y * n + k] * b[k * n + X];
  c[Y * n + X] = sum;
}

// CHECK-LABEL: @lock.region0:
// CHECK-NEXT: width 1 along x, 1 vectors, 1 rows, because a loop may wait
kernel void lock(global volatile int *held, global int *p) {
  while (atomic_xchg(held, 1))
    ;
  ++*p;
  atomic_xchg(held, 0);
}

// CHECK-LABEL: @collective.region0:
// CHECK-NEXT: width 16 along x, 1 vectors, 1 rows, because its sub-groups
kernel void collective(global int *p) { p[X] = sub_group_reduce_add(p[X]); }

// A copy of the array for each lane would take a quarter of a gigabyte.
// CHECK-LABEL: @huge_private_array.region0:
// CHECK-NEXT: width 1 along x, 1 vectors, 1 rows
kernel void huge_private_array(global int *out, int n) {
  int a[1 << 22];
  for (int i = 0; i < n; ++i)
    a[i] = i * get_global_id(0);
  out[get_global_id(0)] = a[out[0]];
}

// RUN: %avx512-ir %s | %weft-opt -disable-output \
// RUN:   -passes='weft-normalize,weft-specialize<facts=usual;local=1x64;share=1x256x16>,weft-simplify,print<weft-schedule>' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NARROW
// CHECK-LABEL: @narrow.region0:
// CHECK-NEXT: width 16 along x
// NARROW-LABEL: @narrow:
// NARROW-NEXT: width 16 along y
kernel void narrow(global uint *out, int rounds) {
  uint hash = X + Y;
  for (int i = 0; i < rounds; ++i)
    hash = (hash ^ hash >> 15) * 2654435761u;
  out[Y * get_global_size(0) + X] = hash;
}
