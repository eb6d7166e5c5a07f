// RUN: %avx512-ir %s | %weft-opt -disable-output -passes='weft-normalize,print<weft-summary>' 2>&1 | FileCheck %s

// CHECK-LABEL: @plain:
// CHECK-NEXT: free items, unordered groups, 0 local bytes
kernel void plain(global int *p) { p[get_global_id(0)] = 1; }

// CHECK-LABEL: @tile:
// CHECK-NEXT: tied items, unordered groups, 400 local bytes
kernel void tile(global int *p) {
  local int t[100];
  t[get_local_id(0)] = *p;
  barrier(CLK_LOCAL_MEM_FENCE);
  p[get_global_id(0)] = t[3];
}

// CHECK-LABEL: @looks_back:
// CHECK-NEXT: items, ordered groups
kernel void looks_back(global volatile int *turn) {
  while (*turn != get_group_id(0))
    ;
}

// A retry waits for nobody.
// CHECK-LABEL: @retries:
// CHECK-NEXT: free items, unordered groups
kernel void retries(global int *p) {
  int seen;
  do
    seen = *p;
  while (atomic_cmpxchg(p, seen, seen * 3) != seen);
}
