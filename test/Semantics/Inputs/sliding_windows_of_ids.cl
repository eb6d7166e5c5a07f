// Guards in which the id is subtracted, or lies in a window that slides, also where the sum wraps.
// launch: global=128 local=64 n=0 crc=cb147741
// launch: global=111 local=37 n=21 crc=c3eb505f
// launch: global=200 local=100 offset=7 n=4294967290 crc=56c1032b
// launch: global=128 local=64 n=2147483640 crc=68269395
// launch: global=128 local=64 n=2147483660 crc=c8f4cbb6
#define WHERE(slot, condition)                        \
  if (condition) out[slot * 256 + g] += in[g] * step; \
  barrier(CLK_GLOBAL_MEM_FENCE);
kernel void test(global uint *out, global const uint *in, uint n) {
  int l = get_local_id(0), g = get_global_id(0);
  for (int step = -3; step < 90; step += 7) {
    uint at = n + step;
    WHERE(0, step - l >= 0 && step - l < 24)
    WHERE(1, at - l < 24)
    WHERE(2, l - at <= 9)
    WHERE(3, at + l < (in[0] & 63))
    WHERE(4, at + g < 50)
    WHERE(5, at - g < 50)
    WHERE(6, step - l > 5)
    WHERE(7, step - l == 11)
    WHERE(8, 40 - l <= step)
    WHERE(9, at + l < 0x80000010u)
  }
}
