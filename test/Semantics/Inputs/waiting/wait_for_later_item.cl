// A turn goes from the last item of a group to the first, three times. Counters and a private array outlive each wait.
// options: -cl-std=CL3.0
// launch: global=128 local=64 crc=b819d7b3
// launch: global=111 local=37 crc=1837ee3f
// launch: global=512 local=256 crc=7183ca3d
kernel void test(global uint *out, global const uint *in, uint n) {
  local atomic_uint turn, total;
  uint l = get_local_id(0), s = get_local_size(0), x = in[get_global_id(0)], own[4], seen = 0;
  if (l == 0) {
    atomic_init(&turn, 0);
    atomic_init(&total, 0);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = 0; i < 4; ++i) own[i] = x + i;
  for (uint round = 0; round < 3; ++round) {
    while (atomic_load(&turn) != round * s + (s - 1 - l)) {
    }
    uint next = atomic_load(&total) * 31 + own[(x + round) % 4];
    atomic_store(&total, next);
    seen += next;
    atomic_fetch_add(&turn, 1);
  }
  out[get_global_id(0)] = seen;
}
