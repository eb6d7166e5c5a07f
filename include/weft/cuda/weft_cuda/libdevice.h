/* The functions of libdevice that are combinations of others. Weft's compiler
 * knows the rest by name. */

#ifndef WEFT_CUDA_LIBDEVICE_H
#define WEFT_CUDA_LIBDEVICE_H

#define WEFT_CUDA_DEFINE extern "C" __device__ inline

/* --- Integers ------------------------------------------------------------ */

WEFT_CUDA_DEFINE int __nv_ffs(int __a) { return __builtin_ffs(__a); }
WEFT_CUDA_DEFINE int __nv_ffsll(long long __a) { return __builtin_ffsll(__a); }
WEFT_CUDA_DEFINE int __nv_mul24(int __a, int __b) {
  return (unsigned)((int)((unsigned)__a << 8) >> 8) *
         (unsigned)((int)((unsigned)__b << 8) >> 8);
}
WEFT_CUDA_DEFINE unsigned __nv_umul24(unsigned __a, unsigned __b) {
  return (__a & 0xffffff) * (__b & 0xffffff);
}
WEFT_CUDA_DEFINE int __nv_mulhi(int __a, int __b) {
  return (long long)__a * __b >> 32;
}
WEFT_CUDA_DEFINE unsigned __nv_umulhi(unsigned __a, unsigned __b) {
  return (unsigned long long)__a * __b >> 32;
}
/* In halves, because vectors have no 128-bit lanes. */
WEFT_CUDA_DEFINE unsigned long long __nv_umul64hi(unsigned long long __a,
                                                  unsigned long long __b) {
  unsigned long long __a0 = (unsigned)__a, __a1 = __a >> 32;
  unsigned long long __b0 = (unsigned)__b, __b1 = __b >> 32;
  unsigned long long __cross = __a1 * __b0 + (__a0 * __b0 >> 32);
  return __a1 * __b1 + (__cross >> 32) +
         ((__a0 * __b1 + (unsigned)__cross) >> 32);
}
WEFT_CUDA_DEFINE long long __nv_mul64hi(long long __a, long long __b) {
  return __nv_umul64hi(__a, __b) - (__a < 0 ? __b : 0) - (__b < 0 ? __a : 0);
}
WEFT_CUDA_DEFINE int __nv_hadd(int __a, int __b) {
  return (__a & __b) + ((__a ^ __b) >> 1);
}
WEFT_CUDA_DEFINE int __nv_rhadd(int __a, int __b) {
  return (__a | __b) - ((__a ^ __b) >> 1);
}
WEFT_CUDA_DEFINE int __nv_uhadd(unsigned __a, unsigned __b) {
  return (__a & __b) + ((__a ^ __b) >> 1);
}
WEFT_CUDA_DEFINE unsigned __nv_urhadd(unsigned __a, unsigned __b) {
  return (__a | __b) - ((__a ^ __b) >> 1);
}
WEFT_CUDA_DEFINE int __nv_sad(int __a, int __b, int __c) {
  return (__a < __b ? (unsigned)__b - __a : (unsigned)__a - __b) + __c;
}
WEFT_CUDA_DEFINE unsigned __nv_usad(unsigned __a, unsigned __b, unsigned __c) {
  return (__a < __b ? __b - __a : __a - __b) + __c;
}
WEFT_CUDA_DEFINE int __nv_byte_perm(int __a, int __b, int __selector) {
  unsigned __result = 0;
#pragma unroll
  for (int __i = 0; __i < 4; ++__i) {
    unsigned __which = (unsigned)__selector >> 4 * __i;
    unsigned __word = __which & 4 ? __b : __a;
    __result |= (__word >> 8 * (__which & 3) & 0xff) << 8 * __i;
  }
  return __result;
}

/* --- The bits of floating-point numbers ---------------------------------- */

WEFT_CUDA_DEFINE int __nv_double2hiint(double __a) {
  return __nv_double_as_longlong(__a) >> 32;
}
WEFT_CUDA_DEFINE int __nv_double2loint(double __a) {
  return __nv_double_as_longlong(__a);
}
WEFT_CUDA_DEFINE double __nv_hiloint2double(int __high, int __low) {
  return __nv_longlong_as_double((unsigned long long)__high << 32 |
                                 (unsigned)__low);
}
WEFT_CUDA_DEFINE int __nv_signbitf(float __a) { return __builtin_signbit(__a); }
WEFT_CUDA_DEFINE int __nv_signbitd(double __a) {
  return __builtin_signbit(__a);
}
WEFT_CUDA_DEFINE float __nv_saturatef(float __a) {
  return __a > 0 ? (__a < 1 ? __a : 1) : 0;
}

/* --- Functions with a `float` and a `double` form ------------------------ */

#define WEFT_CUDA_BOTH_FORMS(T, f)                                             \
  WEFT_CUDA_DEFINE long long __nv_llrint##f(T __a) {                           \
    return __nv_##T##2ll_rn(__a);                                              \
  }                                                                            \
  WEFT_CUDA_DEFINE long long __nv_llround##f(T __a) {                          \
    return __nv_##T##2ll_rz(__nv_round##f(__a));                               \
  }                                                                            \
  WEFT_CUDA_DEFINE T __nv_norm##f(int __count, const T *__values) {            \
    T __length = 0;                                                            \
    for (int __i = 0; __i < __count; ++__i)                                    \
      __length = __nv_hypot##f(__length, __values[__i]);                       \
    return __length;                                                           \
  }                                                                            \
  WEFT_CUDA_DEFINE T __nv_rnorm##f(int __count, const T *__values) {           \
    return 1 / __nv_norm##f(__count, __values);                                \
  }
WEFT_CUDA_BOTH_FORMS(float, f)
WEFT_CUDA_BOTH_FORMS(double, )
#undef WEFT_CUDA_BOTH_FORMS

WEFT_CUDA_DEFINE float __nv_frsqrt_rn(float __a) { return 1 / __nv_sqrt(__a); }

/* Only under -ftz can a step away from zero give zero. The next number is then
 * the least normal one. */
static __device__ inline float nextafterf(float __a, float __b) {
  float __next = __nv_nextafterf(__a, __b);
  return __a == 0 && __b != 0 && __next == 0
             ? __builtin_copysignf(__FLT_MIN__, __b)
             : __next;
}

/* --- Arithmetic that names its rounding ---------------------------------- */

/* Each operation rounds to nearest and finds the sign of its error. A directed
 * mode then takes one step if need be. The error itself could underflow, so it
 * is worked out on the operands' fractions. */
namespace __weft {

enum __rounding { __rn, __rz, __ru, __rd };

#define WEFT_CUDA_PARTS(T, f)                                                  \
  __device__ inline T __next(T __a, T __b) {                                   \
    return __nv_nextafter##f(__a, __b);                                        \
  }                                                                            \
  __device__ inline T __fraction(T __a, int &__exponent) {                     \
    return __nv_frexp##f(__a, &__exponent);                                    \
  }                                                                            \
  __device__ inline T __scale(T __a, int __exponent) {                         \
    return __nv_ldexp##f(__a, __exponent);                                     \
  }
WEFT_CUDA_PARTS(float, f)
WEFT_CUDA_PARTS(double, )
#undef WEFT_CUDA_PARTS

/* __error has the sign of the exact result minus __nearest. */
template <__rounding _Mode, class _Tp>
__device__ _Tp __round(_Tp __nearest, _Tp __error) {
  bool __up = _Mode == __ru || (_Mode == __rz && __nearest < 0);
  bool __down = _Mode == __rd || (_Mode == __rz && __nearest > 0);
  if ((__up && __error > 0) || (__down && __error < 0))
    return __next(__nearest, __error * (_Tp)__builtin_inf());
  return __nearest;
}

template <__rounding _Mode, class _Tp> __device__ _Tp __add(_Tp __a, _Tp __b) {
#pragma clang fp contract(off)
  _Tp __sum = __a + __b;
  if (_Mode == __rn)
    return __sum;
  if (_Mode == __rd && __a == -__b && __sum == 0)
    return -(-__a - __b);
  bool __is_first =
      __builtin_elementwise_abs(__a) > __builtin_elementwise_abs(__b);
  _Tp __small = __is_first ? __b : __a;
  _Tp __added = __sum - (__is_first ? __a : __b);
  return __round<_Mode>(__sum,
                        (_Tp)((__small > __added) - (__small < __added)));
}
template <__rounding _Mode, class _Tp> __device__ _Tp __mul(_Tp __a, _Tp __b) {
#pragma clang fp contract(off)
  _Tp __product = __a * __b;
  if (_Mode == __rn)
    return __product;
  int __m, __n;
  __a = __fraction(__a, __m), __b = __fraction(__b, __n);
  return __round<_Mode>(
      __product,
      __builtin_elementwise_fma(__a, __b, -__scale(__product, -__m - __n)));
}
template <__rounding _Mode, class _Tp> __device__ _Tp __div(_Tp __a, _Tp __b) {
#pragma clang fp reciprocal(off)
  _Tp __quotient = __a / __b;
  if (_Mode == __rn)
    return __quotient;
  int __m, __n;
  __a = __fraction(__a, __m), __b = __fraction(__b, __n);
  _Tp __rest =
      __builtin_elementwise_fma(-__scale(__quotient, __n - __m), __b, __a);
  return __round<_Mode>(__quotient, __b < 0 ? -__rest : __rest);
}
template <__rounding _Mode, class _Tp> __device__ _Tp __sqrt(_Tp __a) {
  _Tp __root = __builtin_elementwise_sqrt(__a);
  if (_Mode == __rn)
    return __root;
  const _Tp __large = 1ull << 60;
  _Tp __factor = __a < 1 ? __large : 1, __scaled = __root * __factor;
  return __round<_Mode>(__root,
                        __builtin_elementwise_fma(-__scaled, __scaled,
                                                  __a * (__factor * __factor)));
}

} // namespace __weft

#define WEFT_CUDA_ROUNDED(T, f, mode)                                          \
  WEFT_CUDA_DEFINE T __nv_##f##add_##mode(T __a, T __b) {                      \
    return __weft::__add<__weft::__##mode>(__a, __b);                          \
  }                                                                            \
  WEFT_CUDA_DEFINE T __nv_##f##sub_##mode(T __a, T __b) {                      \
    return __weft::__add<__weft::__##mode>(__a, -__b);                         \
  }                                                                            \
  WEFT_CUDA_DEFINE T __nv_##f##mul_##mode(T __a, T __b) {                      \
    return __weft::__mul<__weft::__##mode>(__a, __b);                          \
  }                                                                            \
  WEFT_CUDA_DEFINE T __nv_##f##div_##mode(T __a, T __b) {                      \
    return __weft::__div<__weft::__##mode>(__a, __b);                          \
  }                                                                            \
  WEFT_CUDA_DEFINE T __nv_##f##rcp_##mode(T __a) {                             \
    return __weft::__div<__weft::__##mode>((T)1, __a);                         \
  }                                                                            \
  WEFT_CUDA_DEFINE T __nv_##f##sqrt_##mode(T __a) {                            \
    return __weft::__sqrt<__weft::__##mode>(__a);                              \
  }
#define WEFT_CUDA_MODE(mode)                                                   \
  WEFT_CUDA_ROUNDED(float, f, mode) WEFT_CUDA_ROUNDED(double, d, mode)
WEFT_CUDA_MODE(rn)
WEFT_CUDA_MODE(rz)
WEFT_CUDA_MODE(ru)
WEFT_CUDA_MODE(rd)
#undef WEFT_CUDA_MODE
#undef WEFT_CUDA_ROUNDED

WEFT_CUDA_DEFINE float __nv_fmaf_rn(float __a, float __b, float __c) {
  return __nv_fmaf(__a, __b, __c);
}
WEFT_CUDA_DEFINE float __nv_fmaf_ieee_rn(float __a, float __b, float __c) {
  return __nv_fmaf(__a, __b, __c);
}
WEFT_CUDA_DEFINE double __nv_fma_rn(double __a, double __b, double __c) {
  return __nv_fma(__a, __b, __c);
}
/* The product is exact as a double, and both roundings go the same way. */
#define WEFT_CUDA_MODE(mode)                                                   \
  WEFT_CUDA_DEFINE float __nv_fmaf_##mode(float __a, float __b, float __c) {   \
    return __nv_double2float_##mode(__nv_dadd_##mode((double)__a * __b, __c)); \
  }                                                                            \
  WEFT_CUDA_DEFINE float __nv_fmaf_ieee_##mode(float __a, float __b,           \
                                               float __c) {                    \
    return __nv_fmaf_##mode(__a, __b, __c);                                    \
  }
WEFT_CUDA_MODE(rz)
WEFT_CUDA_MODE(ru)
WEFT_CUDA_MODE(rd)
#undef WEFT_CUDA_MODE

#undef WEFT_CUDA_DEFINE

#endif /* WEFT_CUDA_LIBDEVICE_H */
