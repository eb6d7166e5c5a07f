// A sub-group barrier orders accesses within a sub-group, and no others.
// DEFINE: %{run} = weft run %s --check --width 8 --global 32 --local 32 out=zeros:32
// RUN: %{run} distance=7
// RUN: not %{run} distance=8 2>&1 | FileCheck %s
// CHECK: data race

kernel void exchange(global int *out, int distance) {
  local int tile[32];
  int l = get_local_id(0);
  tile[l] = l;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[l] = tile[l ^ distance];
}
