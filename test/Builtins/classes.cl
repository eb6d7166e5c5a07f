// LLVM merges these into tests of a number's class, which Weft then expands.
// RUN: %expect --global 32 --width 1 | %finishes
// RUN: %expect --global 32 --width 16 | %finishes

#include "expect.h"

#define QUIET __builtin_nanf("")

constant float values[16] = {
    QUIET,      -INFINITY, -FLT_MAX, -FLT_MIN,  -0x1.fffffcp-127f,
    -0x1p-149f, -0.f,      0,        0x1p-149f, 0x1.fffffcp-127f,
    FLT_MIN,    FLT_MAX,   INFINITY, -QUIET,    -1,
    1};

// The result for each of the values is a character of `expected`.
#define CLASS(test, expected) EXPECT((test) == (expected[i] == '1'))

kernel void test(void) {
  int i = get_global_id(0) % 16;
  float x = values[i];
  CLASS(x > 0 && x < INFINITY, "0000000011110001");
  CLASS(!(x >= FLT_MIN && x < INFINITY), "1111111111001110");
  CLASS(x == 0 || isinf(x), "0100001100001000");
  CLASS((x < 0 && x != -INFINITY) || x == INFINITY, "0011110000001010");
  CLASS(isnormal(x), "0011000000110011");
  CLASS(isnormal(x) && x < 0, "0011000000000010");
  CLASS(!isfinite(x), "1100000000001100");
  FINISH;
}
