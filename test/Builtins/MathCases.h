//===- MathCases.h - What each math function must return --------*- C++ -*-===//

#ifndef WEFT_TEST_BUILTINS_MATHCASES_H
#define WEFT_TEST_BUILTINS_MATHCASES_H

#include <vector>

/// An expression of `T x, y` and `int n`, which may use `T t` and `int i` for a
/// second result.
struct MathCase {
  const char *Expression;
  /// OpenCL's bounds, in ULP. Negative if there is no such function.
  double FloatBound, DoubleBound;
  /// The C library's result, in more precision than a double has.
  long double (*Reference)(long double X, long double Y, int N);
  /// If set, x is drawn from this interval only, and the error is measured in
  /// ULP of at least 1.
  double Low = 0, High = 0;
};

const std::vector<MathCase> &getMathCases();

#endif // WEFT_TEST_BUILTINS_MATHCASES_H
