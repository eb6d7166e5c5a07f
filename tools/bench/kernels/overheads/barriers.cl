// STEPS is a row of these, each with two barriers under a uniform branch.
#define STEP(k) \
  if (n >> (k % 32) & 1) { \
    tile[l] = x; \
    barrier(CLK_LOCAL_MEM_FENCE); \
    x = x * 3 + tile[(l + k) % s]; \
    barrier(CLK_LOCAL_MEM_FENCE); \
  } \
  x ^= x >> 11;

kernel void conditional_barriers(global uint *out, global const uint *in, uint n) {
  local uint tile[32];
  uint l = get_local_id(0), s = get_local_size(0), g = get_global_id(0);
  uint x = in[g];
  STEPS
  out[g] = x;
}
