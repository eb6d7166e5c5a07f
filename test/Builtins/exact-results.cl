// OpenCL allows errors here, but programs truncate such results to integers.
// RUN: %expect --global 40,40 zeros=zeros:1600 --width 1 | %finishes
// RUN: %expect --global 40,40 zeros=zeros:1600 --width 16 | %finishes

#include "hidden.h"

kernel void test(global const long *zeros) {
  int base = get_global_id(0) + 1, exponent = get_global_id(1);
  double power = 1;
  for (int i = 0; i < exponent; ++i)
    power *= base;
  if (power < 0x1p24)
    EXPECT(pow((float)base, (float)exponent) == power);
  if (power < 0x1p53)
    EXPECT(pow((double)base, (double)exponent) == power);
  if (base == 2)
    EXPECT(log2((float)power) == exponent && exp2((float)exponent) == power);
  if (base == 10 && exponent <= 10)
    EXPECT(log10((float)power) == exponent && log10(power) == exponent);
  if (base == 10 && exponent <= 10)
    EXPECT(exp10((float)exponent) == power);
  if (exponent == 3)
    EXPECT(cbrt((float)power) == base && cbrt(power) == base);
  EXPECT(CALL(cos, 0.0f) == 1 && CALL(exp, 0.0f) == 1);
  FINISH;
}
