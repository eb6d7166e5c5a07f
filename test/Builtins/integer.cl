// RUN: %expect --global 1 | %finishes

#include "expect.h"

kernel void test(void) {
  EXPECT(abs((char)-128) == 128 && abs(-5L) == 5 && abs(UINT_MAX) == UINT_MAX);
  EXPECT(abs_diff(INT_MIN, INT_MAX) == UINT_MAX && abs_diff(3u, 10u) == 7);
  EXPECT(add_sat((char)100, (char)100) == 127 && sub_sat(1u, 2u) == 0);
  EXPECT(hadd(INT_MAX, INT_MAX - 1) == INT_MAX - 1 && hadd(-1, -2) == -2);
  EXPECT(rhadd(UINT_MAX, UINT_MAX - 1) == UINT_MAX && rhadd(-1, -2) == -1);
  EXPECT_ALL(clamp((int3)(-9, 2, 9), -1, 4) == (int3)(-1, 2, 4));
  EXPECT(max(-1, 1) == 1 && max(UINT_MAX, 1u) == UINT_MAX);
  EXPECT(clz((ushort)0) == 16 && clz(1L) == 63 && ctz(0) == 32 && ctz(8) == 3);
  EXPECT(mul_hi(-1L, 5L) == -1 && mul_hi(ULONG_MAX, 5UL) == 4);
  EXPECT(mad_hi(1u << 31, 6u, 1u) == 4 && mad24(-3, 4, 5) == -7);
  EXPECT(mad_sat(LONG_MAX, -2L, 1L) == LONG_MIN);
  EXPECT(mad_sat(LONG_MAX, 2L, -LONG_MAX) == LONG_MAX);
  EXPECT(mad_sat((uchar)16, (uchar)16, (uchar)0) == 255);
  EXPECT(rotate((uchar)0x81, (uchar)9) == 3 && rotate(1, -1) == INT_MIN);
  EXPECT(upsample((char)-1, (uchar)0x80) == -128);
  EXPECT(upsample(1, 0x80000000u) == 0x180000000L && popcount(-1) == 32);

  EXPECT(bitfield_insert(0xFFFFu, 0x12u, 4, 4) == 0xFF2F);
  EXPECT(bitfield_insert(7, 1, 32, 0) == 7 && bitfield_insert(7, 1, 0, 32) == 1);
  EXPECT(bitfield_extract_signed(0xF0u, 4, 4) == -1);
  EXPECT(bitfield_extract_unsigned(-1, 28, 4) == 15);
  EXPECT(bit_reverse((uchar)3) == 0xC0);
  FINISH;
}
