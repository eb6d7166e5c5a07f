// RUN: %avx512-ir %s -o %t.ll
// DEFINE: %{plan} = %weft-opt -disable-output %t.ll -passes='%specialize<local=64x8>,weft-simplify,weft-place-barriers,weft-split,print<weft-schedule>
// RUN: %{plan}' 2>&1 | FileCheck %s
// RUN: %{plan}<plan=y4.v2.rx2+1:x16.no-spaced>' 2>&1 | FileCheck %s --check-prefix=FORCED
// RUN: not %{plan}<plan=x3>' 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not %{plan}<plan=x8.no-gather>' 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not %{plan}<plan=x8.rx2>' 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: invalid plan '{{.*}}': expected a tile such as x8

#define X get_global_id(0)
#define Y get_global_id(1)

constant int table[8] = {2, 3, 5, 7, 11, 13, 17, 19};

// CHECK-LABEL: @strategies.region0:
// CHECK-NEXT: width 16 along x
// CHECK-DAG: load {{.*}}: contiguous{{$}}
// CHECK-DAG: load {{.*}}: contiguous if the stride holds, else gather
// CHECK-DAG: load {{.*}}: window if the lanes fit, else gather
// CHECK-DAG: load {{.*}}: table
// CHECK-DAG: load {{.*}}: spaced
// CHECK: candidate x16{{.*}}: {{[0-9.]+}} cycles an item
// CHECK-DAG: candidate x1:
// CHECK-DAG: candidate y8:
// FORCED-LABEL: @strategies.region0:
// FORCED-NEXT: width 4 along y, 2 vectors, 2 rows, because the plan was forced
// FORCED: candidate y4.v2.rx2:
kernel void strategies(global float *out, global const int *in, int n) {
  int x = X;
  float v = in[min(x, n)] + in[x / 3] + table[in[x] & 7] + in[x * n];
  out[Y * n + x] = exp(v);
}

// FORCED-LABEL: @two.region0:
// FORCED: width 4 along y
// FORCED-LABEL: @two.region1:
// FORCED-NEXT: width 16 along x, 1 vectors, 1 rows, because the plan was forced
// FORCED: store {{.*}}: gather
// CHECK-LABEL: @two.region1:
// CHECK: store {{.*}}: spaced
kernel void two(global int *out, global int *in, int n) {
  in[Y * n + X] = 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[(int)X * n] = X;
}

// A plan cannot change the size of a sub-group.
// FORCED-LABEL: @collective.region0:
// FORCED-NEXT: width 16 along x, 1 vectors, 1 rows, because its sub-groups
kernel void collective(global int *p) { p[X] = sub_group_reduce_add(p[X]); }

// The printer plans as the pipeline does, after the guards have become bounds.
// CHECK-LABEL: @guarded.region0:
// CHECK-NEXT: width 4 along x
kernel void guarded(global float *p) {
  if (get_local_id(0) < 4)
    p[X] = exp(p[X]);
}
