// Ahead of time, a kernel gets variants for the launches that it is likely to meet.

// RUN: %avx512-ir %s -o %t.ll
// RUN: %avx512-ir %s | opt -O2 -S -o %t.O2.ll
// DEFINE: %{variants} = %weft-opt -S -passes=weft-normalize,weft-add-variants
// DEFINE: %{list} = %python %S/Inputs/list_variants.py
// RUN: %{variants} %t.ll | %{list} | FileCheck %s
// RUN: %{variants} %t.O2.ll | %{list} | FileCheck %s

// It only loads and then stores, so it does not matter whether the buffers overlap.
// CHECK: add: usual-size; any-launch{{$}}
kernel void add(global int *c, global int *a) { c[get_global_id(0)] = a[get_global_id(0)] + 1; }

// CHECK: walk: usual-size disjoint; any-launch; usual-size disjoint narrow; usual-size{{$}}
kernel void walk(global int *c, global int *a, int n) {
#pragma nounroll
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) c[i] = a[i];
}

// CHECK: scale: usual-size; any-launch; usual-size unit-stride{{$}}
kernel void scale(global int *x, int offset, int step) { x[offset + get_global_id(0) * step] *= 2; }

// CHECK: padded: usual-size; any-launch; 32x8x1{{$}}
kernel void padded(global int *out) {
  local int tile[8][33];
  tile[get_local_id(1)][get_local_id(0)] = out[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[0][0];
}

// CHECK: indexed: usual-size; any-launch; 16x1x1{{$}}
kernel void indexed(global int *out) { out[get_group_id(0) * 64 + get_local_id(0) * 4] = 1; }

// CHECK: hinted: usual-size; any-launch; 24x2x1{{$}}
__attribute__((work_group_size_hint(24, 2, 1))) kernel void hinted(global int *out) { out[get_local_id(0)] = 1; }

// The runtime hands out enough items for the vectors of whichever variant runs.
// RUN: %avx512-ir %s | opt -passes=internalize,globaldce -internalize-public-api-list=spaced \
// RUN:   | %weft-opt -S -passes=weft-cpu | FileCheck %s --check-prefix=STEP
// STEP: @weft_kernel_spaced = {{.*}} [3 x i32] [i32 {{16|32|64|128|256}}, i32 0, i32 0]
kernel void spaced(global double *a, uint step) { a[get_global_id(0) * step] += 1; }
