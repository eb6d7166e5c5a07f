// RUN: %run_hidden --width 1 | %finishes
// RUN: %run_hidden --width 16 | %finishes
// RUN: %if avx2 %{ env WEFT_CPU=x86-64-v3 %run_hidden --width 8 | %finishes %}
// RUN: %folds_nothing

#include "hidden.h"

kernel void test(global const long *zeros) {
  EXPECT(CALL(isless, 1.0f, 2.0f) == 1);
  EXPECT(CALL(isnotequal, NAN, NAN) == 1);
  EXPECT_ALL(CALL(isnan, (double2)(NAN, 1)) == (long2)(-1, 0));
  EXPECT(CALL(signbit, -0.0f));
  EXPECT(!CALL(isnormal, 0x1p-140f));
  EXPECT(!CALL(islessgreater, NAN, 1.0f));
  EXPECT(CALL(any, (char3)(1, 2, -1)));
  EXPECT(!CALL(any, 1));
  EXPECT(!CALL(all, (int2)(-1, 1)));
  // A scalar condition is tested for zero, and a vector's for its sign.
  EXPECT(CALL(select, 1, 2, 1) == 2);
  EXPECT_ALL(CALL(select, (float2)1, (float2)2, (uint2)(1, ~0u)) ==
             (float2)(1, 2));
  EXPECT(CALL(bitselect, 2.0f, -1.0f, -0.0f) == -2);

  EXPECT_ALL(CALL(shuffle, (int2)(5, 6), (uint4)(1, 0, 3, 2)) ==
             (int4)(6, 5, 6, 5));
  EXPECT_ALL(CALL(shuffle2, (int2)(5, 6), (int2)(7, 8), (uint2)(3, 4)) ==
             (int2)(8, 5));
  int words[7] = {0};
  vstore3(HIDE((int3)(1, 2, 3)), HIDE(1), words);
  EXPECT_ALL(vload4(HIDE(0), words + 3) == (int4)(1, 2, 3, 0));

  EXPECT(CALL(mix, 2.0f, 4.0f, 0.25f) == 2.5f);
  EXPECT(CALL(smoothstep, 1.0, 3.0, 2.0) == 0.5);
  EXPECT_ALL(CALL(step, 1.0f, (float2)(0.5f, 1)) == (float2)(0, 1));
  EXPECT(CALL(sign, -3.0f) == -1);
  EXPECT(CALL(sign, NAN) == 0);
  EXPECT(signbit(CALL(sign, -0.0f)));
  EXPECT(CALL(fmax, NAN, 1.0f) == 1);
  EXPECT(CALL(clamp, NAN, 2.0f, 3.0f) == 2);
  EXPECT(CALL(nextafter, 0.0f, -1.0f) == -0x1p-149f);
  EXPECT(CALL(maxmag, -3.0, 2.0) == -3);
  float4 whole;
  EXPECT_ALL(fract(HIDE((float4)(1.5f, -1.25f, 2, 0)), &whole) ==
             (float4)(0.5f, 0.75f, 0, 0));
  EXPECT_ALL(whole == (float4)(1, -2, 2, 0));

  EXPECT(CALL(dot, (float3)(1, 2, 3), (float3)(4, 5, 6)) == 32);
  EXPECT_ALL(CALL(cross, (float4)(1, 0, 0, 9), (float4)(0, 1, 0, 9)) ==
             (float4)(0, 0, 1, 0));
  EXPECT(CALL(length, (float2)(0x3p100f, 0x4p100f)) == 0x5p100f);
  EXPECT(CALL(distance, (double2)(0x3p-1070, 0), (double2)(0, 0x4p-1070)) ==
         0x5p-1070);
  EXPECT_ALL(CALL(normalize, (float3)0) == 0);
  EXPECT_ALL(CALL(normalize, (double2)(-INFINITY, 5)) == (double2)(-1, 0));
  EXPECT_ALL(CALL(normalize, (double2)(0x1p-1070, 0)) == (double2)(1, 0));
  EXPECT_ALL(CALL(normalize, (double2)(0x1p600, 0x1p-470)) ==
             (double2)(1, 0x1p-1070));
  FINISH;
}
