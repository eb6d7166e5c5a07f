// Items take a lock in global memory, and then one in local memory, so each may wait for another of its vector.
// options: -cl-std=CL3.0
// launch: global=128 local=64 crc=5d4a8636
// launch: global=111 local=37 crc=750997b4
// launch: global=2048 local=16 crc=54426dce
kernel void test(global uint *out, global const uint *in, uint n) {
  local uint held, total;
  uint x = in[get_global_id(0)];
  if (get_local_id(0) == 0) held = total = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  global atomic_uint *lock = (global atomic_uint *)out;
  while (atomic_exchange(lock, 1)) {
  }
  out[1 + x % 3] += x;
  atomic_store(lock, 0);

  while (atomic_cmpxchg(&held, 0, 1)) {
  }
  atomic_xchg(&total, atomic_or(&total, 0) + x);
  atomic_xchg(&held, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) out[8 + get_group_id(0)] = total;
}
