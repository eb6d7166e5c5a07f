kernel void crc32_records(global uint *crc, global const uchar *records, constant uint *table, int length) {
  global const uchar *record = records + get_global_id(0) * length;
  uint c = ~0u;
  for (int i = 0; i < length; ++i)
    c = table[(c ^ record[i]) & 255] ^ c >> 8;
  crc[get_global_id(0)] = ~c;
}

kernel void hash_64(global ulong *out, global const ulong *in, int rounds) {
  ulong h = in[get_global_id(0)];
  for (int i = 0; i < rounds; ++i) {
    h += 0x9e3779b97f4a7c15;
    h = (h ^ h >> 30) * 0xbf58476d1ce4e5b9;
    h = (h ^ h >> 27) * 0x94d049bb133111eb;
    h ^= h >> 31;
  }
  out[get_global_id(0)] = h;
}

kernel void find_pattern(global uint *matches, global const uchar *text, constant uchar *pattern, int length) {
  int start = get_global_id(0), i = 0;
  while (i < length && text[start + i] == pattern[i])
    ++i;
  if (i == length)
    atomic_inc(matches);
}
