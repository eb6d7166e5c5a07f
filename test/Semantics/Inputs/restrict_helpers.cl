// `restrict` on a helper's parameters holds within one call, and says nothing of the next or of its caller.
// launch: global=64 local=32 n=32 crc=bd086dc1
// launch: global=37 local=37 n=9 crc=52e54f29
void add(global uint *restrict sum, global const uint *restrict term) { *sum += *term; }

void copy(global uint *restrict to, global const uint *restrict from) { *to = *from; }

kernel void test(global uint *out, global const uint *in, uint n) {
  global uint *row = out + 40 * get_global_id(0);
  for (uint t = 0; t < 40; t++) row[t] = (40 * get_global_id(0) + t) * 2654435761u;
  for (uint t = 1; t < n; t++) add(row + t, row + t - 1);
  copy(row + 33 + (n & 1), row + 32);
  row[36] = row[33] + row[34];
  copy(row + 37, row + 36);
  copy(row + 36, row + 38);
  row[39] = row[37] + row[36];
}
