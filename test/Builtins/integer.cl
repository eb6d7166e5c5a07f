// RUN: %run_hidden --width 1 | %finishes
// RUN: %run_hidden --width 16 | %finishes
// RUN: %if avx2 %{ env WEFT_CPU=x86-64-v3 %run_hidden --width 8 | %finishes %}
// RUN: %folds_nothing

#include "hidden.h"

kernel void test(global const long *zeros) {
  EXPECT(CALL(abs, (char)-128) == 128);
  EXPECT(CALL(abs, -5L) == 5);
  EXPECT(CALL(abs, UINT_MAX) == UINT_MAX);
  EXPECT(CALL(abs_diff, INT_MIN, INT_MAX) == UINT_MAX);
  EXPECT(CALL(abs_diff, 3u, 10u) == 7);
  EXPECT(CALL(add_sat, (char)100, (char)100) == 127);
  EXPECT(CALL(sub_sat, 1u, 2u) == 0);
  EXPECT(CALL(hadd, INT_MAX, INT_MAX - 1) == INT_MAX - 1);
  EXPECT(CALL(hadd, -1, -2) == -2);
  EXPECT(CALL(rhadd, UINT_MAX, UINT_MAX - 1) == UINT_MAX);
  EXPECT(CALL(rhadd, -1, -2) == -1);
  EXPECT_ALL(CALL(clamp, (int3)(-9, 2, 9), -1, 4) == (int3)(-1, 2, 4));
  EXPECT(CALL(max, -1, 1) == 1);
  EXPECT(CALL(max, UINT_MAX, 1u) == UINT_MAX);
  EXPECT(CALL(clz, (ushort)0) == 16);
  EXPECT(CALL(clz, 1L) == 63);
  EXPECT(CALL(ctz, 0) == 32);
  EXPECT(CALL(ctz, 8) == 3);
  EXPECT(CALL(mul_hi, -1L, 5L) == -1);
  EXPECT(CALL(mul_hi, ULONG_MAX, 5UL) == 4);
  EXPECT(CALL(mad_hi, 1u << 31, 6u, 1u) == 4);
  EXPECT(CALL(mad24, -3, 4, 5) == -7);
  EXPECT(CALL(mad_sat, LONG_MAX, -2L, 1L) == LONG_MIN);
  EXPECT(CALL(mad_sat, LONG_MAX, 2L, -LONG_MAX) == LONG_MAX);
  EXPECT(CALL(mad_sat, (uchar)16, (uchar)16, (uchar)0) == 255);
  EXPECT(CALL(rotate, (uchar)0x81, (uchar)9) == 3);
  EXPECT(CALL(rotate, 1, -1) == INT_MIN);
  EXPECT(CALL(upsample, (char)-1, (uchar)0x80) == -128);
  EXPECT(CALL(upsample, 1, 0x80000000u) == 0x180000000L);
  EXPECT(CALL(popcount, -1) == 32);

  EXPECT(CALL(bitfield_insert, 0xFFFFu, 0x12u, 4, 4) == 0xFF2F);
  EXPECT(CALL(bitfield_insert, 7, 1, 32, 0) == 7);
  EXPECT(CALL(bitfield_insert, 7, 1, 0, 32) == 1);
  EXPECT(CALL(bitfield_extract_signed, 0xF0u, 4, 4) == -1);
  EXPECT(CALL(bitfield_extract_unsigned, -1, 28, 4) == 15);
  EXPECT(CALL(bit_reverse, (uchar)3) == 0xC0);
  FINISH;
}
