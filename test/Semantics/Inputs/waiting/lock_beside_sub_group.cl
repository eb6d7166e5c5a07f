// The items of a sub-group contend for a lock, in a loop that also has an operation of all of them.
// options: -cl-std=CL3.0
// launch: global=128 local=64 n=3 crc=68a47242
// launch: global=111 local=37 n=5 crc=88674c16
// launch: global=512 local=256 n=2 crc=f19fb901
kernel void test(global uint *out, global const uint *in, uint n) {
  local atomic_uint lock, total;
  if (get_local_id(0) == 0) {
    atomic_init(&lock, 0);
    atomic_init(&total, 0);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint x = in[get_global_id(0)], missing = 0;
  for (uint round = 0; round < n; ++round) {
    missing += get_sub_group_size() * (round + 1) - sub_group_reduce_add(round + 1);
    if (x >> round & 1) {
      while (atomic_exchange(&lock, 1)) {
      }
      atomic_store(&total, atomic_load(&total) + x + round);
      atomic_store(&lock, 0);
    }
  }
  missing += get_sub_group_size() - sub_group_reduce_add(1);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = (atomic_load(&total) ^ x) + missing;
}
