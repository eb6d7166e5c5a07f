// The first item waits for the last in a helper, two calls deep.
// launch: global=128 local=64 crc=ac330179
// launch: global=21 local=7 crc=6cccfc97
uint peek(global uint *flag) { return atomic_or(flag, 0); }

void await(global uint *flag) {
  while (!peek(flag)) {
  }
}

uint sum_once_set(global uint *flag, uint x) {
  await(flag);
  return x + peek(flag);
}

kernel void test(global uint *out, global const uint *in, uint n) {
  global uint *flag = out + get_group_id(0);
  if (get_local_id(0) == 0) out[64 + get_group_id(0)] = sum_once_set(flag, in[get_global_id(0)]);
  if (get_local_id(0) == get_local_size(0) - 1) atomic_xchg(flag, 1);
}
