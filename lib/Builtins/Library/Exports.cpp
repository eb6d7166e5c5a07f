//===- Exports.cpp - The math library's entry points ----------------------===//
//
// MathLibrary finds a function by its name here: __weft_<builtin>_f<bits>.
//
//===----------------------------------------------------------------------===//

#include "Decomposition.h"
#include "Power.h"
#include "Special.h"

using namespace weft;

#define EXPORT_FOR(Type, Width, Name, Params, Value)                           \
  namespace f##Width {                                                         \
    using T = Type;                                                            \
    extern "C" [[gnu::always_inline]] auto __weft_##Name##_f##Width Params {   \
      return Value;                                                            \
    }                                                                          \
  }
#define EXPORT_AS(Name, Params, Value)                                         \
  EXPORT_FOR(float, 32, Name, Params, Value)                                   \
  EXPORT_FOR(double, 64, Name, Params, Value)
#define EXPORT(Name, Params, Args) EXPORT_AS(Name, Params, Name Args)

#define UNARY(Name) EXPORT(Name, (T X), (X))
#define BINARY(Name, Second) EXPORT(Name, (T X, Second Y), (X, Y))
#define NATIVE(Name)                                                           \
  EXPORT_FOR(float, 32, native_##Name, (T X), native_##Name(X))

// clang-format off
UNARY(acos)   UNARY(acosh)  UNARY(acospi)
UNARY(asin)   UNARY(asinh)  UNARY(asinpi)
UNARY(atan)   UNARY(atanh)  UNARY(atanpi)
UNARY(cos)    UNARY(cosh)   UNARY(cospi)
UNARY(sin)    UNARY(sinh)   UNARY(sinpi)
UNARY(tan)    UNARY(tanh)   UNARY(tanpi)
UNARY(exp)    UNARY(exp2)   UNARY(exp10)  UNARY(expm1)
UNARY(log)    UNARY(log2)   UNARY(log10)  UNARY(log1p)
UNARY(erf)    UNARY(erfc)   UNARY(tgamma)
UNARY(cbrt)   UNARY(ilogb)  UNARY(logb)

BINARY(atan2, T)    BINARY(atan2pi, T)    BINARY(sincos, T *)
BINARY(pow, T)      BINARY(powr, T)       BINARY(pown, int)
BINARY(rootn, int)  BINARY(ldexp, int)    BINARY(frexp, int *)
BINARY(fmod, T)     BINARY(remainder, T)  BINARY(fract, T *)
EXPORT(remquo, (T X, T Y, int *Quotient), (X, Y, Quotient))

// Only CUDA has these.
UNARY(erfcx)    UNARY(erfinv)      UNARY(erfcinv)
UNARY(normcdf)  UNARY(normcdfinv)  UNARY(rcbrt)  BINARY(rhypot, T)
EXPORT(norm3d, (T A, T B, T C), (A, B, C))
EXPORT(rnorm3d, (T A, T B, T C), (A, B, C))
EXPORT(norm4d, (T A, T B, T C, T D), (A, B, C, D))
EXPORT(rnorm4d, (T A, T B, T C, T D), (A, B, C, D))

// The other native_ functions would be no faster than the full ones.
NATIVE(cos)  NATIVE(sin)  NATIVE(tan)  NATIVE(log2)  NATIVE(log10)
EXPORT_FOR(float, 32, native_powr, (T X, T Y), native_powr(X, Y))

// These come from libclc. C++ mangles the declarations as OpenCL C does.
#define DECLARE_LIBCLC(T, Code)                                                \
  T fdim(T, T), lgamma(T), lgamma_r(T, int *), maxmag(T, T), minmag(T, T),     \
      modf(T, T *), nan(Code), nextafter(T, T);
DECLARE_LIBCLC(float, unsigned)
DECLARE_LIBCLC(double, unsigned long)

BINARY(fdim, T)  BINARY(maxmag, T)     BINARY(minmag, T)
BINARY(modf, T *)  BINARY(nextafter, T)
EXPORT_AS(lgamma, (T X), mendLogGamma(X, lgamma(X)))
EXPORT_AS(lgamma_r, (T X, int *Sign), mendLogGamma(X, lgamma_r(X, Sign)))
EXPORT(nan, (Bits<T> Code), (Code))
    // clang-format on
