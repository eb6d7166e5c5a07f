// RUN: %expect --global 1 | %finishes

#include "expect.h"

kernel void test(void) {
  EXPECT(isless(1.0f, 2.0f) == 1 && isnotequal(NAN, NAN) == 1);
  EXPECT_ALL(isnan((double2)(NAN, 1)) == (long2)(-1, 0));
  EXPECT(signbit(-0.0f) && !isnormal(0x1p-140f) && !islessgreater(NAN, 1.0f));
  EXPECT(any((char3)(1, 2, -1)) && !any(1) && !all((int2)(-1, 1)));
  // A scalar condition is tested for zero, and a vector's for its sign.
  EXPECT(select(1, 2, 1) == 2);
  EXPECT_ALL(select((float2)1, (float2)2, (uint2)(1, ~0u)) == (float2)(1, 2));
  EXPECT(bitselect(2.0f, -1.0f, -0.0f) == -2);

  EXPECT_ALL(shuffle((int2)(5, 6), (uint4)(1, 0, 3, 2)) == (int4)(6, 5, 6, 5));
  EXPECT_ALL(shuffle2((int2)(5, 6), (int2)(7, 8), (uint2)(3, 4)) ==
             (int2)(8, 5));
  int words[7] = {0};
  vstore3((int3)(1, 2, 3), 1, words);
  EXPECT_ALL(vload4(0, words + 3) == (int4)(1, 2, 3, 0));

  EXPECT(mix(2.0f, 4.0f, 0.25f) == 2.5f && smoothstep(1.0, 3.0, 2.0) == 0.5);
  EXPECT_ALL(step(1.0f, (float2)(0.5f, 1)) == (float2)(0, 1));
  EXPECT(sign(-3.0f) == -1 && sign(NAN) == 0 && signbit(sign(-0.0f)));
  EXPECT(fmax(NAN, 1.0f) == 1 && clamp(NAN, 2.0f, 3.0f) == 2);
  EXPECT(nextafter(0.0f, -1.0f) == -0x1p-149f && maxmag(-3.0, 2.0) == -3);
  float4 whole;
  EXPECT_ALL(fract((float4)(1.5f, -1.25f, 2, 0), &whole) ==
             (float4)(0.5f, 0.75f, 0, 0));
  EXPECT_ALL(whole == (float4)(1, -2, 2, 0));

  EXPECT(dot((float3)(1, 2, 3), (float3)(4, 5, 6)) == 32);
  EXPECT_ALL(cross((float4)(1, 0, 0, 9), (float4)(0, 1, 0, 9)) ==
             (float4)(0, 0, 1, 0));
  EXPECT(length((float2)(0x3p100f, 0x4p100f)) == 0x5p100f);
  EXPECT(distance((double2)(0x3p-1070, 0), (double2)(0, 0x4p-1070)) ==
         0x5p-1070);
  EXPECT_ALL(normalize((float3)0) == 0);
  EXPECT_ALL(normalize((double2)(-INFINITY, 5)) == (double2)(-1, 0));
  EXPECT_ALL(normalize((double2)(0x1p-1070, 0)) == (double2)(1, 0));
  EXPECT_ALL(normalize((double2)(0x1p600, 0x1p-470)) == (double2)(1, 0x1p-1070));
  FINISH;
}
