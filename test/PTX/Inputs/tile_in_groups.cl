// A thread has several items of a group, which exchange values at barriers.
// launch: global=32,32 local=16,16 n=3 crc=be9fb4a8
// launch: global=24,16 local=12,8 n=2 crc=5601ca38
// launch: global=512,2 local=256,1 n=5 crc=ea49a358
kernel void test(global uint *out, global const uint *in, uint n) {
  local uint tile[256];
  uint x = get_local_id(0), y = get_local_id(1), w = get_local_size(0), h = get_local_size(1);
  uint i = get_global_id(1) * get_global_size(0) + get_global_id(0), sum = y * w + x;
  for (uint round = 0; round < n; ++round) {
    tile[y * w + x] = in[i] * (round + 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += tile[(y + round + 1) % h * w + (x + round) % w];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = sum;
}
