// Items return before a barrier, and their threads have later groups to run.
// options: -cl-std=CL3.0
// launch: global=640 local=64 n=30 crc=5b6bbd4c
// launch: global=333 local=37 n=1 crc=6f8e58bb
// launch: global=100 local=16 n=9 crc=ef893612
kernel void test(global uint *out, global const uint *in, uint n) {
  local uint tile[64];
  uint l = get_local_id(0), live = min(get_local_size(0), n + get_group_id(0));
  if (l >= live)
    return;
  tile[l] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[live - 1 - l];
}
