// Where idle threads attend the barriers, a warp need not be in step after one,
// so its lanes must not be taken from those that happen to be active.
// RUN: %ptx %s --mapping chunked --local 64 | FileCheck %s --implicit-check-not activemask

// CHECK: redux.sync.max
kernel void k(global int *data) {
  int x = data[get_global_id(0)];
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[get_global_id(0)] = sub_group_reduce_max(x);
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[get_global_id(0)] += data[0];
}
