/* libdevice's Bessel functions, all computed in `double` or better. */

#ifndef WEFT_CUDA_BESSEL_H
#define WEFT_CUDA_BESSEL_H

namespace __weft {

/* A number with twice the digits of a double, as an unevaluated sum. */
struct __wide {
  __device__ __wide(double __a, double __b = 0)
      : __high(__a + __b), __low(__b - (__high - __a)) {}

  double __high, __low;
};

__device__ inline __wide operator+(__wide __a, __wide __b) {
#pragma clang fp contract(off)
  double __sum = __a.__high + __b.__high, __part = __sum - __a.__high;
  return __wide(__sum, (__a.__high - (__sum - __part)) + (__b.__high - __part) +
                           __a.__low + __b.__low);
}
__device__ inline __wide operator*(__wide __a, __wide __b) {
#pragma clang fp contract(off)
  double __product = __a.__high * __b.__high;
  return __wide(__product, __builtin_fma(__a.__high, __b.__high, -__product) +
                               __a.__high * __b.__low + __a.__low * __b.__high);
}
__device__ inline __wide operator/(__wide __a, __wide __b) {
#pragma clang fp contract(off)
  double __quotient = __a.__high / __b.__high;
  return __wide(__quotient, (__a + __b * -__quotient).__high / __b.__high);
}

/* By the series of atanh. Needs a finite x above 0. */
__device__ inline __wide __logarithm(double __x) {
  int __exponent;
  __wide __rest = frexp(__x, &__exponent), __sum = 0;
  __wide __ratio = (__rest + -1) / (__rest + 1);
  for (int __k = 67; __k > 0; __k -= 2)
    __sum = __sum * __ratio * __ratio + __wide(2) / __k;
  return __sum * __ratio + __wide(M_LN2, 2.3190468138462996e-17) * __exponent;
}

/* The functions of the first and second kind, of one order. */
struct __bessel {
  double __j, __y;
};

/* Hankel's expansion for orders 0 and 1. From 25 on, 20 terms are enough. */
__device__ inline __bessel __expand(int __order, double __x) {
  double __p = 1, __q = 0, __term = 1;
  for (int __k = 1; __k <= 20; ++__k) {
    __term *= (4 * __order - (2 * __k - 1) * (2 * __k - 1)) / (8 * __k * __x);
    (__k % 2 ? __q : __p) += __k & 2 ? -__term : __term;
  }
  /* Of the phase, which is x - pi/4 - order * pi/2, and times the root of 2. */
  double __sum = sin(__x) + cos(__x), __difference = sin(__x) - cos(__x);
  double __cos = __order ? __difference : __sum;
  double __sin = __order ? -__sum : __difference;
  double __scale = rsqrt(M_PI) * rsqrt(__x);
  __bessel __result = {__scale * (__p * __cos - __q * __sin),
                       __scale * (__p * __sin + __q * __cos)};
  return __result;
}

/* The power series of order 0 or 1: J's for a sign of -1, and I's for 1. In
 * __weighted, each term is multiplied by the harmonic numbers that Y needs. */
struct __series {
  __device__ __series(int __order, double __x, int __sign)
      : __sum(0), __weighted(0) {
    __wide __term = __order ? __x / 2 : 1, __harmonic = __order;
    __wide __factor = __wide(__x / 2) * (__sign * __x / 2);
    for (int __k = 1; fabs(__term.__high) > 1e-34 * fabs(__sum.__high); ++__k) {
      __sum = __sum + __term;
      __weighted = __weighted + __term * __harmonic;
      __harmonic =
          __harmonic + __wide(2 * __k + __order) / (__k * (__k + __order));
      __term = __term * (__factor / (__k * (__k + __order)));
    }
  }

  __wide __sum, __weighted;
};

/* Orders 0 and 1, up to 25. The extra digits outlast the cancellation near a
 * zero. */
__device__ inline __bessel __add_up(int __order, double __x) {
  const __wide __euler_less_log_2(-0.11593151565841245,
                                  -3.7780767526472776e-19);
  const __wide __pi(M_PI, 1.2246467991473532e-16);
  __series __terms(__order, __x, -1);
  __wide __y = (__logarithm(__x) + __euler_less_log_2) * __terms.__sum * 2 +
               __terms.__weighted * -1 + __wide(-2 * __order) / __x;
  __bessel __result = {__terms.__sum.__high, (__y / __pi).__high};
  return __result;
}

/* Miller's downward recurrence for J, of an order above x. */
__device__ inline double __descend(int __order, double __x) {
  double __above = 0, __at = 1, __wanted = 0, __norm = 0;
  for (int __k = __order + 16 + 8 * sqrt((double)__order); __k > 0; --__k) {
    double __below = 2 * __k / __x * __at - __above;
    if (__k == __order)
      __wanted = __at;
    if (__k % 2 == 0)
      __norm += 2 * __at;
    double __shrink = fabs(__below) > 1e100 ? 1 / fabs(__below) : 1;
    __above = __at * __shrink, __at = __below * __shrink;
    __wanted *= __shrink, __norm *= __shrink;
  }
  return __wanted / (__norm + __at);
}

/* Needs a finite x above 0. The upward recurrence suits Y, and J up to x. */
__device__ inline __bessel __ascend(int __order, double __x) {
  /* The first term of each series, where the recurrence would overflow. */
  __bessel __at = {1, M_2_PI * (log(__x) - 0.11593151565841245)};
  __bessel __above = {__x / 2, -M_2_PI / __x};
  if (__x > 1e-100) {
    __at = __x < 25 ? __add_up(0, __x) : __expand(0, __x);
    __above = __x < 25 ? __add_up(1, __x) : __expand(1, __x);
  }
  for (int __k = 1; __k <= __order; ++__k) {
    __bessel __next = {2 * __k / __x * __above.__j - __at.__j,
                       2 * __k / __x * __above.__y - __at.__y};
    if (__builtin_isinf(__above.__y))
      __next.__y = __above.__y;
    __at = __above, __above = __next;
  }
  return __at;
}

/* The modified function of order 0 or 1. */
__device__ inline double __modified(int __order, double __x) {
  double __sum = fabs(__x) < 714 ? __series(__order, __x, 1).__sum.__high : NAN;
  /* An overflow leaves a NaN. */
  if (__sum != __sum && __x == __x)
    __sum = INFINITY;
  return __order ? copysign(__sum, __x) : __sum;
}

} // namespace __weft

extern "C" {

__device__ inline double __nv_jn(int __order, double __x) {
  double __size = fabs(__x), __sign = __x < 0 && __order % 2 ? -1 : 1;
  if (__order < 0 || __x != __x)
    return __builtin_nan("");
  if (__builtin_isinf(__x))
    return 0;
  if (__size <= 1e-100)
    return pow(__x / 2, (double)__order) / tgamma(__order + 1.0);
  return __sign * (__order > 1 && __order > __size
                       ? __weft::__descend(__order, __size)
                       : __weft::__ascend(__order, __size).__j);
}

__device__ inline double __nv_yn(int __order, double __x) {
  if (__order < 0 || !(__x >= 0))
    return __builtin_nan("");
  if (__x == 0 || __builtin_isinf(__x))
    return __x == 0 ? -__builtin_inf() : 0;
  return __weft::__ascend(__order, __x).__y;
}

__device__ inline float __nv_jnf(int __order, float __x) {
  return __nv_jn(__order, __x);
}
__device__ inline float __nv_ynf(int __order, float __x) {
  return __nv_yn(__order, __x);
}

#define WEFT_CUDA_ORDER(T, name, general, order)                               \
  __device__ inline T __nv_##name(T __x) { return general(order, __x); }
#define WEFT_CUDA_ORDERS(name, general)                                        \
  WEFT_CUDA_ORDER(double, name##0, general, 0)                                 \
  WEFT_CUDA_ORDER(double, name##1, general, 1)                                 \
  WEFT_CUDA_ORDER(float, name##0f, general, 0)                                 \
  WEFT_CUDA_ORDER(float, name##1f, general, 1)
WEFT_CUDA_ORDERS(j, __nv_jn)
WEFT_CUDA_ORDERS(y, __nv_yn)
WEFT_CUDA_ORDERS(cyl_bessel_i, __weft::__modified)
#undef WEFT_CUDA_ORDERS
#undef WEFT_CUDA_ORDER

} /* extern "C" */

#endif /* WEFT_CUDA_BESSEL_H */
