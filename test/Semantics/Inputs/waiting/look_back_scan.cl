// A prefix sum in one launch: each group waits until the one before it has published its total.
// options: -cl-std=CL3.0
// launch: global=256 local=64 crc=1185a3b8
// launch: global=111 local=37 crc=90f98812
// launch: global=8192 local=16 crc=57ebdd65
kernel void test(global uint *out, global const uint *in, uint n) {
  local uint sums[64], before;
  global uint *totals = out + 8192;
  global atomic_uint *ready = (global atomic_uint *)out + 12288;
  uint l = get_local_id(0), s = get_local_size(0), w = get_group_id(0);
  sums[l] = in[get_global_id(0)];
  for (uint d = 1; d < s; d *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint left = l >= d ? sums[l - d] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[l] += left;
  }
  if (l == s - 1) {
    while (w > 0 && !atomic_load(ready + w - 1)) {
    }
    before = w > 0 ? totals[w - 1] : 0;
    totals[w] = before + sums[l];
    atomic_store(ready + w, 1);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = before + sums[l];
}
