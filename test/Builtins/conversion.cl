// RUN: %run_hidden --width 1 | %finishes
// RUN: %run_hidden --width 16 | %finishes
// RUN: %if avx2 %{ env WEFT_CPU=x86-64-v3 %run_hidden --width 8 | %finishes %}
// RUN: %folds_nothing

#include "hidden.h"

kernel void test(global const long *zeros) {
  EXPECT(CALL(convert_uchar_sat, -1) == 0);
  EXPECT(CALL(convert_uchar_sat, 256) == 255);
  EXPECT(CALL(convert_char_sat, 200u) == 127);
  EXPECT(CALL(convert_char_sat, -200L) == -128);
  EXPECT(CALL(convert_int_sat, UINT_MAX) == INT_MAX);
  EXPECT(CALL(convert_ulong_sat, -1) == 0);
  EXPECT(CALL(convert_long_sat, UINT_MAX) == UINT_MAX);
  EXPECT(CALL(convert_ulong, -1) == ~0UL);

  EXPECT(CALL(convert_int, -2.7f) == -2);
  EXPECT(CALL(convert_int_rtn, -2.2f) == -3);
  EXPECT(CALL(convert_int_rte, 2.5) == 2);
  EXPECT(CALL(convert_int_rtp, 2.1) == 3);
  EXPECT_ALL(CALL(convert_int4_sat, (float4)(NAN, 0x1p31f, -INFINITY, -7.5f)) ==
             (int4)(0, INT_MAX, INT_MIN, -7));
  EXPECT_ALL(CALL(convert_uchar3_sat_rte, (float3)(NAN, 254.5f, 300)) ==
             (uchar3)(0, 254, 255));
  EXPECT(CALL(convert_ulong_sat, 0x1p64) == ULONG_MAX);

  EXPECT(CALL(convert_float, 0x1000001) == 0x1p24f);
  EXPECT(CALL(convert_float_rtp, 0x1000001) == 0x1.000002p24f);
  EXPECT(CALL(convert_float_rtn, -0x1000001) == -0x1.000002p24f);
  EXPECT(CALL(convert_float_rtz, INT_MAX) == 0x1.fffffep30f);
  EXPECT(CALL(convert_double_rtn, ULONG_MAX) == 0x1.fffffffffffffp63);
  EXPECT(CALL(convert_float_rtz, 1e300) == FLT_MAX);
  EXPECT(CALL(convert_float_rtp, -1e300) == -FLT_MAX);
  EXPECT(CALL(convert_float_rtp, 1e-300) == 0x1p-149f);
  EXPECT(CALL(convert_float_rtn, -1e-300) == -0x1p-149f);

  ushort bits[8] = {0};
  half *halves = (half *)bits;
  // Rounding to a float first would make this a tie, and lose the last bit.
  vstore_half(HIDE(1 + 0x1p-11 + 0x1p-40), 0, halves);
  vstore_half_rtz(HIDE(1e6f), 1, halves);
  vstore_half_rtn(HIDE(-1e-20), 2, halves);
  vstorea_half3(HIDE((float3)(1, -2, INFINITY)), 1, halves);
  EXPECT_ALL(vload8(0, bits) ==
             (ushort8)(0x3C01, 0x7BFF, 0x8001, 0, 0x3C00, 0xC000, 0x7C00, 0));
  EXPECT_ALL(vload_half3(1, halves) == (float3)(0, 1, -2));
  FINISH;
}
