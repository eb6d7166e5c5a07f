/* The math that CUDA adds to C++'s, where Clang's headers leave it out. */

#ifndef WEFT_CUDA_MATH_OVERLOADS_H
#define WEFT_CUDA_MATH_OVERLOADS_H

#define WEFT_CUDA_ON_DEVICE static __device__ __forceinline__
#define WEFT_CUDA_ON_BOTH static __host__ __device__ __forceinline__

/* --- min and max --------------------------------------------------------- */

/* As templates, they give way to a program's own, and still win over std's. */
#define WEFT_CUDA_MIN_MAX(Result, A, B)                                        \
  template <int = 0> __host__ __device__ Result min(A __a, B __b) {            \
    return __builtin_elementwise_min((Result)__a, (Result)__b);                \
  }                                                                            \
  template <int = 0> __host__ __device__ Result max(A __a, B __b) {            \
    return __builtin_elementwise_max((Result)__a, (Result)__b);                \
  }
#define WEFT_CUDA_MIXED_MIN_MAX(Result, Other)                                 \
  WEFT_CUDA_MIN_MAX(Result, Result, Result)                                    \
  WEFT_CUDA_MIN_MAX(Result, Result, Other)                                     \
  WEFT_CUDA_MIN_MAX(Result, Other, Result)
WEFT_CUDA_MIN_MAX(int, int, int)
WEFT_CUDA_MIN_MAX(long, long, long)
WEFT_CUDA_MIN_MAX(long long, long long, long long)
WEFT_CUDA_MIN_MAX(float, float, float)
WEFT_CUDA_MIXED_MIN_MAX(unsigned, int)
WEFT_CUDA_MIXED_MIN_MAX(unsigned long, long)
WEFT_CUDA_MIXED_MIN_MAX(unsigned long long, long long)
WEFT_CUDA_MIXED_MIN_MAX(double, float)
#undef WEFT_CUDA_MIXED_MIN_MAX
#undef WEFT_CUDA_MIN_MAX

/* --- The device's functions for `float` under their `double` names ------- */

#define WEFT_CUDA_UNARY(Result, name)                                          \
  WEFT_CUDA_ON_DEVICE Result name(float __a) { return name##f(__a); }
#define WEFT_CUDA_BINARY(name, Second)                                         \
  WEFT_CUDA_ON_DEVICE float name(float __a, Second __b) {                      \
    return name##f(__a, __b);                                                  \
  }
WEFT_CUDA_UNARY(float, acosh)
WEFT_CUDA_UNARY(float, asinh)
WEFT_CUDA_UNARY(float, atanh)
WEFT_CUDA_UNARY(float, cbrt)
WEFT_CUDA_UNARY(float, cospi)
WEFT_CUDA_UNARY(float, erf)
WEFT_CUDA_UNARY(float, erfc)
WEFT_CUDA_UNARY(float, erfcinv)
WEFT_CUDA_UNARY(float, erfcx)
WEFT_CUDA_UNARY(float, erfinv)
WEFT_CUDA_UNARY(float, exp10)
WEFT_CUDA_UNARY(float, exp2)
WEFT_CUDA_UNARY(float, expm1)
WEFT_CUDA_UNARY(float, lgamma)
WEFT_CUDA_UNARY(float, log1p)
WEFT_CUDA_UNARY(float, log2)
WEFT_CUDA_UNARY(float, logb)
WEFT_CUDA_UNARY(float, nearbyint)
WEFT_CUDA_UNARY(float, normcdf)
WEFT_CUDA_UNARY(float, normcdfinv)
WEFT_CUDA_UNARY(float, rcbrt)
WEFT_CUDA_UNARY(float, rint)
WEFT_CUDA_UNARY(float, round)
WEFT_CUDA_UNARY(float, rsqrt)
WEFT_CUDA_UNARY(float, sinpi)
WEFT_CUDA_UNARY(float, tgamma)
WEFT_CUDA_UNARY(float, trunc)
WEFT_CUDA_UNARY(int, ilogb)
WEFT_CUDA_UNARY(long, lrint)
WEFT_CUDA_UNARY(long, lround)
WEFT_CUDA_UNARY(long long, llrint)
WEFT_CUDA_UNARY(long long, llround)
WEFT_CUDA_BINARY(copysign, float)
WEFT_CUDA_BINARY(fdim, float)
WEFT_CUDA_BINARY(fmax, float)
WEFT_CUDA_BINARY(fmin, float)
WEFT_CUDA_BINARY(hypot, float)
WEFT_CUDA_BINARY(nextafter, float)
WEFT_CUDA_BINARY(remainder, float)
WEFT_CUDA_BINARY(scalbln, long)
WEFT_CUDA_BINARY(scalbn, int)
#undef WEFT_CUDA_BINARY
#undef WEFT_CUDA_UNARY

WEFT_CUDA_ON_DEVICE float fma(float __a, float __b, float __c) {
  return fmaf(__a, __b, __c);
}
WEFT_CUDA_ON_DEVICE float remquo(float __a, float __b, int *__quotient) {
  return remquof(__a, __b, __quotient);
}
WEFT_CUDA_ON_BOTH void sincos(float __a, float *__sin, float *__cos) {
  sincosf(__a, __sin, __cos);
}
WEFT_CUDA_ON_DEVICE void sincospi(float __a, float *__sin, float *__cos) {
  sincospif(__a, __sin, __cos);
}
template <int = 0> __device__ float saturate(float __a) {
  return __saturatef(__a);
}
WEFT_CUDA_ON_DEVICE float __tanhf(float __a) { return tanhf(__a); }
WEFT_CUDA_ON_DEVICE float nanf(const char *) { return __builtin_nanf(""); }
WEFT_CUDA_ON_DEVICE double nan(const char *) { return __builtin_nan(""); }

/* --- What the host's C library may lack ---------------------------------- */

namespace __weft {

/* Newton's method on the logarithm of erfc, which is concave. */
inline double __erfcinv(double __a) {
  if (__a > 1)
    return -__erfcinv(2 - __a);
  double __x = sqrt(-log(__a));
  for (int __i = 0; __i < 8 && erfc(__x) > 0; ++__i)
    __x += log(erfc(__x) / __a) * erfc(__x) / exp(-__x * __x) / M_2_SQRTPI;
  return __x;
}
/* One more step recovers the digits that `1 - __a` loses near 0. */
inline double __erfinv(double __a) {
  double __x = copysign(__erfcinv(1 - fabs(__a)), __a);
  return fabs(__a) < 0.5 ? __x - (erf(__x) - __a) * exp(__x * __x) / M_2_SQRTPI
                         : __x;
}

} // namespace __weft

/* As templates, they give way to the C library's or the program's own. */
#define WEFT_CUDA_FALLBACK(name, formula)                                      \
  template <int = 0> double name(double __a) { return formula; }               \
  template <int = 0> float name##f(float __a) { return name((double)__a); }
WEFT_CUDA_FALLBACK(rsqrt, 1 / sqrt(__a))
WEFT_CUDA_FALLBACK(rcbrt, 1 / cbrt(__a))
WEFT_CUDA_FALLBACK(sinpi, sin(fmod(__a, 2.0) * M_PI))
WEFT_CUDA_FALLBACK(cospi, cos(fmod(__a, 2.0) * M_PI))
WEFT_CUDA_FALLBACK(normcdf, erfc(-__a *M_SQRT1_2) / 2)
WEFT_CUDA_FALLBACK(erfcinv, __weft::__erfcinv(__a))
WEFT_CUDA_FALLBACK(erfinv, __weft::__erfinv(__a))
WEFT_CUDA_FALLBACK(normcdfinv, -M_SQRT2 *__weft::__erfcinv(2 * __a))
#undef WEFT_CUDA_FALLBACK

#define WEFT_CUDA_NAMED_MIN_MAX(prefix, T)                                     \
  template <int = 0> T prefix##min(T __a, T __b) { return min(__a, __b); }     \
  template <int = 0> T prefix##max(T __a, T __b) { return max(__a, __b); }
WEFT_CUDA_NAMED_MIN_MAX(u, unsigned)
WEFT_CUDA_NAMED_MIN_MAX(ll, long long)
WEFT_CUDA_NAMED_MIN_MAX(ull, unsigned long long)
#undef WEFT_CUDA_NAMED_MIN_MAX

#undef WEFT_CUDA_ON_BOTH
#undef WEFT_CUDA_ON_DEVICE

#endif /* WEFT_CUDA_MATH_OVERLOADS_H */
