// RUN: %run_hidden --width 1 | %finishes
// RUN: %run_hidden --width 16 | %finishes
// RUN: %if avx2 %{ env WEFT_CPU=x86-64-v3 %run_hidden --width 8 | %finishes %}
// RUN: %if x86_64 %{ env WEFT_CPU=x86-64 %run_hidden | %finishes %}
// RUN: weft compile %s -cl-std=CL3.0 -I %S/Inputs --target ptx --arch sm_75 -o %t.ptx
// RUN: %if ptxas %{ ptxas -O0 -arch sm_75 %t.ptx -o /dev/null %}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#include "hidden.h"

DEFINE_HIDES(half, short)

kernel void test(global const long *zeros) {
  EXPECT(HIDE(2048.0h) + 1.0h + 1.0h == 2048.0h);
  EXPECT(HIDE(1.0h) / 3.0h == 0x1.554p-2h);
  // As a float the sum is a tie, which a second rounding would get wrong.
  EXPECT(CALL(fma, 0x1.8p0h, 0x1.00cp0h, 0x1p-24h) == 0x1.814p0h);
  EXPECT((half)HIDE(0x1.0020000001p0) == 0x1.004p0h);

  EXPECT(CALL(exp, 1.0h) == 0x1.5cp1h);
  EXPECT(CALL(hypot, 48000.0h, 36000.0h) == 60000.0h);
  EXPECT(CALL(length, (half2)(0x3p-24h, 0x4p-24h)) == 0x5p-24h);
  EXPECT(CALL(ilogb, 0x1p-24h) == -24);
  EXPECT_ALL(CALL(nextafter, (half4)(0, -1, HALF_MAX, 2), (half4)(-1, 0, INFINITY, 2)) ==
             (half4)(-0x1p-24h, -0x1.ffcp-1h, INFINITY, 2));
  EXPECT(isnan(CALL(nan, (ushort)0)));
  half3 whole;
  EXPECT_ALL(fract(HIDE((half3)(-0x1p-20h, 2.5h, 0)), &whole) ==
             (half3)(0x1.ffcp-1h, 0.5h, 0));
  EXPECT_ALL(whole == (half3)(-1, 2, 0));
  EXPECT_ALL(CALL(isnormal, (half2)(0x1p-15h, 1)) == (short2)(0, -1));

  EXPECT(CALL(convert_half_rtz, INT_MIN) == -HALF_MAX);
  EXPECT(CALL(convert_half_rtp, 2049ul) == 2050.0h);
  EXPECT(CALL(convert_half_rtn, 1e9) == HALF_MAX);
  EXPECT(CALL(convert_int_sat, (half)-INFINITY) == INT_MIN);
  EXPECT(CALL(convert_uchar_sat_rte, 254.5h) == 254);

  half row[6] = {0};
  vstore2(HIDE((half2)(1, 2)), HIDE(1), row);
  EXPECT_ALL(vload3(HIDE(1), row) == (half3)(2, 0, 0));
  EXPECT(sub_group_reduce_add(HIDE(1.0h)) == get_sub_group_size());
  EXPECT(work_group_reduce_max(HIDE(-3.0h)) == -3.0h);
  FINISH;
}
