// A barrier made by hand: one item of each sub-group waits until all sub-groups have added their sums.
// options: -cl-std=CL3.0
// launch: global=128 local=64 crc=1c7525a9
// launch: global=111 local=37 crc=90518250
// launch: global=512 local=256 crc=8ae67d06
kernel void test(global uint *out, global const uint *in, uint n) {
  local atomic_uint arrived, total;
  if (get_local_id(0) == 0) {
    atomic_init(&arrived, 0);
    atomic_init(&total, 0);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint x = in[get_global_id(0)], sum = sub_group_reduce_add(x);
  if (get_sub_group_local_id() == 0) {
    atomic_fetch_add(&total, sum);
    atomic_fetch_add(&arrived, 1);
    while (atomic_load(&arrived) != get_num_sub_groups()) {
    }
    sum = atomic_load(&total);
  }
  out[get_global_id(0)] = sub_group_broadcast(sum, 0) ^ x;
}
