// RUN: %ptx %s %usual --local 64 | FileCheck %s --implicit-check-not activemask

// CHECK-LABEL: .entry whole(
// CHECK-NOT: vote
// CHECK: redux.sync.add.s32
kernel void whole(global int *data) {
  data[get_global_id(0)] = sub_group_reduce_add(data[get_global_id(0)]);
}

// The lanes that are left come from a ballot, and not from which of them happen
// to have come out of the loop.
// CHECK-LABEL: .entry part(
// CHECK: vote.sync.ballot.b32 [[MASK:%r[0-9]+]], {{.*}}, -1;
// CHECK: redux.sync.max.s32 {{.*}}, [[MASK]];
kernel void part(global int *data) {
  int x = data[get_global_id(0)];
  if (x < 0)
    return;
  while (x > 100)
    x = data[x];
  data[get_global_id(0)] = sub_group_reduce_max(x);
}
