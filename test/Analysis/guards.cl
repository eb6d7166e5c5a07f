// RUN: %avx512-ir %s | %weft-opt -disable-output \
// RUN:   -passes='%specialize<local=64>,weft-simplify,weft-place-barriers,weft-split,print<weft-guards>' 2>&1 | FileCheck %s

#define L ((int)get_local_id(0))

// CHECK-LABEL: @below.region0:
// CHECK-NEXT: < 0 + %n
kernel void below(global int *out, int n) {
  if (L < n)
    out[L] = 1;
}

// CHECK-LABEL: @only_one.region0:
// CHECK-DAG: >= 5
// CHECK-DAG: < 6
kernel void only_one(global int *out) {
  if (L == 5)
    out[get_group_id(0)] = 1;
}

// CHECK-LABEL: @others_have_work.region0:
// CHECK-NOT: <
kernel void others_have_work(global int *out, global int *rest, int n) {
  if (L < n)
    out[L] = 1;
  rest[L] = 2;
}

// CHECK-LABEL: @from_memory.region0:
// CHECK-NOT: <
kernel void from_memory(global int *out) {
  if (L < out[L])
    out[L] = 1;
}

// CHECK-LABEL: @window.region0:
// CHECK-DAG: >= 1 - 24 + %n
// CHECK-DAG: < 1 - 0 + %n
kernel void window(global int *out, int n) {
  if (n - L >= 0 && n - L < 24)
    out[L] = 1;
}
