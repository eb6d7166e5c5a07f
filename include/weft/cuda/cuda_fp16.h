/* Half precision. Each operation is done in a wider type and rounded once. */

#ifndef WEFT_CUDA_FP16_H
#define WEFT_CUDA_FP16_H

#include "cuda_runtime.h"

#ifdef __cplusplus
#pragma GCC system_header

#define __CUDA_FP16_TYPES_EXIST__
#define WEFT_CUDA_HALF static inline __host__ __device__

struct __half_raw {
  unsigned short x;
};

struct __align__(2) __half {
  __half() = default;
  __host__ __device__ __half(__half_raw __raw) {
    __builtin_memcpy(&__value, &__raw, 2);
  }
  template <class _Tp, class = decltype(_Float16(*(_Tp *)0))>
  __host__ __device__ __half(_Tp __number) : __value(__number) {}
  __host__ __device__ operator float() const { return __value; }
  __host__ __device__ operator __half_raw() const {
    return __builtin_bit_cast(__half_raw, __value);
  }

  _Float16 __value;
};

struct __align__(4) __half2 {
  __half2() = default;
  __host__ __device__ __half2(__half __x, __half __y) : x(__x), y(__y) {}

  __half x, y;
};

typedef __half half;
typedef __half2 half2;

/* --- Conversions --------------------------------------------------------- */

#define WEFT_CUDA_CONVERT(To, name, From, ...)                                 \
  WEFT_CUDA_HALF To name(From __a) { return __VA_ARGS__; }
WEFT_CUDA_CONVERT(__half, __float2half, float, __a)
WEFT_CUDA_CONVERT(__half, __float2half_rn, float, __a)
WEFT_CUDA_CONVERT(__half, __double2half, double, __a)
WEFT_CUDA_CONVERT(__half, __int2half_rn, int, __a)
WEFT_CUDA_CONVERT(__half, __uint2half_rn, unsigned, __a)
WEFT_CUDA_CONVERT(float, __half2float, __half, __a)
WEFT_CUDA_CONVERT(int, __half2int_rz, __half, float(__a))
WEFT_CUDA_CONVERT(int, __half2int_rn, __half, __builtin_rintf(__a))
WEFT_CUDA_CONVERT(unsigned short, __half_as_ushort, __half,
                  __builtin_bit_cast(unsigned short, __a))
WEFT_CUDA_CONVERT(short, __half_as_short, __half,
                  __builtin_bit_cast(short, __a))
WEFT_CUDA_CONVERT(__half, __ushort_as_half, unsigned short,
                  __builtin_bit_cast(__half, __a))
WEFT_CUDA_CONVERT(__half, __short_as_half, short,
                  __builtin_bit_cast(__half, __a))
WEFT_CUDA_CONVERT(__half2, __half2half2, __half, {__a, __a})
WEFT_CUDA_CONVERT(__half2, __float2half2_rn, float, {__a, __a})
WEFT_CUDA_CONVERT(__half2, __float22half2_rn, float2, {__a.x, __a.y})
WEFT_CUDA_CONVERT(float2, __half22float2, __half2, {__a.x, __a.y})
WEFT_CUDA_CONVERT(__half, __low2half, __half2, __a.x)
WEFT_CUDA_CONVERT(__half, __high2half, __half2, __a.y)
WEFT_CUDA_CONVERT(float, __low2float, __half2, __a.x)
WEFT_CUDA_CONVERT(float, __high2float, __half2, __a.y)
WEFT_CUDA_CONVERT(__half2, __low2half2, __half2, {__a.x, __a.x})
WEFT_CUDA_CONVERT(__half2, __high2half2, __half2, {__a.y, __a.y})
WEFT_CUDA_CONVERT(__half2, __lowhigh2highlow, __half2, {__a.y, __a.x})
WEFT_CUDA_CONVERT(bool, __hisnan, __half, __builtin_isnan(float(__a)))
WEFT_CUDA_CONVERT(int, __hisinf, __half, __builtin_isinf_sign(float(__a)))
#undef WEFT_CUDA_CONVERT

WEFT_CUDA_HALF __half2 make_half2(__half __x, __half __y) { return {__x, __y}; }
WEFT_CUDA_HALF __half2 __halves2half2(__half __x, __half __y) {
  return {__x, __y};
}
WEFT_CUDA_HALF __half2 __floats2half2_rn(float __x, float __y) {
  return {__x, __y};
}

/* --- Arithmetic ---------------------------------------------------------- */

#define WEFT_CUDA_UNARY(one, two, function)                                    \
  WEFT_CUDA_HALF __half one(__half __a) { return function(float(__a)); }       \
  WEFT_CUDA_HALF __half2 two(__half2 __a) { return {one(__a.x), one(__a.y)}; }
WEFT_CUDA_UNARY(__hneg, __hneg2, -)
WEFT_CUDA_UNARY(operator-, operator-, -)
WEFT_CUDA_UNARY(__habs, __habs2, __builtin_fabsf)
WEFT_CUDA_UNARY(hceil, h2ceil, __builtin_ceilf)
WEFT_CUDA_UNARY(hfloor, h2floor, __builtin_floorf)
WEFT_CUDA_UNARY(htrunc, h2trunc, __builtin_truncf)
WEFT_CUDA_UNARY(hrint, h2rint, __builtin_rintf)
WEFT_CUDA_UNARY(hsqrt, h2sqrt, __builtin_sqrtf)
WEFT_CUDA_UNARY(hrsqrt, h2rsqrt, 1 / __builtin_sqrtf)
WEFT_CUDA_UNARY(hrcp, h2rcp, 1 /)
WEFT_CUDA_UNARY(hsin, h2sin, __builtin_sinf)
WEFT_CUDA_UNARY(hcos, h2cos, __builtin_cosf)
WEFT_CUDA_UNARY(hexp, h2exp, __builtin_expf)
WEFT_CUDA_UNARY(hexp2, h2exp2, __builtin_exp2f)
WEFT_CUDA_UNARY(hlog, h2log, __builtin_logf)
WEFT_CUDA_UNARY(hlog2, h2log2, __builtin_log2f)
WEFT_CUDA_UNARY(hlog10, h2log10, __builtin_log10f)
#undef WEFT_CUDA_UNARY

#define WEFT_CUDA_BINARY(one, two, ...)                                        \
  WEFT_CUDA_HALF __half one(__half __x, __half __y) {                          \
    float __a = __x, __b = __y;                                                \
    return __VA_ARGS__;                                                        \
  }                                                                            \
  WEFT_CUDA_HALF __half2 two(__half2 __a, __half2 __b) {                       \
    return {one(__a.x, __b.x), one(__a.y, __b.y)};                             \
  }
#define WEFT_CUDA_OPERATOR(one, two, op)                                       \
  WEFT_CUDA_BINARY(one, two, __a op __b)                                       \
  WEFT_CUDA_BINARY(operator op, operator op, __a op __b)                       \
  WEFT_CUDA_HALF __half &operator op## = (__half & __a, __half __b) {          \
    return __a = one(__a, __b);                                                \
  }                                                                            \
  WEFT_CUDA_HALF __half2 &operator op## = (__half2 & __a, __half2 __b) {       \
    return __a = two(__a, __b);                                                \
  }
WEFT_CUDA_OPERATOR(__hadd, __hadd2, +)
WEFT_CUDA_OPERATOR(__hsub, __hsub2, -)
WEFT_CUDA_OPERATOR(__hmul, __hmul2, *)
WEFT_CUDA_OPERATOR(__hdiv, __h2div, /)
WEFT_CUDA_BINARY(__hmin, __hmin2, __builtin_fminf(__a, __b))
WEFT_CUDA_BINARY(__hmax, __hmax2, __builtin_fmaxf(__a, __b))
#undef WEFT_CUDA_OPERATOR
#undef WEFT_CUDA_BINARY

WEFT_CUDA_HALF __half __hfma(__half __a, __half __b, __half __c) {
  return double(__a) * double(__b) + double(__c);
}
WEFT_CUDA_HALF __half2 __hfma2(__half2 __a, __half2 __b, __half2 __c) {
  return {__hfma(__a.x, __b.x, __c.x), __hfma(__a.y, __b.y, __c.y)};
}

#define WEFT_CUDA_COMPARISON(name, op)                                         \
  WEFT_CUDA_HALF bool operator op(__half __a, __half __b) {                    \
    return float(__a) op float(__b);                                           \
  }                                                                            \
  WEFT_CUDA_HALF bool __h##name(__half __a, __half __b) {                      \
    return __a op __b && !__hisnan(__a) && !__hisnan(__b);                     \
  }                                                                            \
  WEFT_CUDA_HALF __half2 __h##name##2(__half2 __a, __half2 __b) {              \
    return {__h##name(__a.x, __b.x), __h##name(__a.y, __b.y)};                 \
  }                                                                            \
  WEFT_CUDA_HALF bool __hb##name##2(__half2 __a, __half2 __b) {                \
    return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y);                 \
  }
WEFT_CUDA_COMPARISON(eq, ==)
WEFT_CUDA_COMPARISON(ne, !=)
WEFT_CUDA_COMPARISON(lt, <)
WEFT_CUDA_COMPARISON(le, <=)
WEFT_CUDA_COMPARISON(gt, >)
WEFT_CUDA_COMPARISON(ge, >=)
#undef WEFT_CUDA_COMPARISON
#undef WEFT_CUDA_HALF

/* --- Warps and atomics --------------------------------------------------- */

#ifdef __CUDA__
#define WEFT_CUDA_SHUFFLE(T, name, mode)                                       \
  __device__ inline T name(unsigned __mask, T __value, int __lane,             \
                           int __width = 32) {                                 \
    return __weft::__shuffle<__weft::__move_##mode>(__mask, __value, __lane,   \
                                                    __width);                  \
  }
#define WEFT_CUDA_SHUFFLES(T)                                                  \
  WEFT_CUDA_SHUFFLE(T, __shfl_sync, idx)                                       \
  WEFT_CUDA_SHUFFLE(T, __shfl_up_sync, up)                                     \
  WEFT_CUDA_SHUFFLE(T, __shfl_down_sync, down)                                 \
  WEFT_CUDA_SHUFFLE(T, __shfl_xor_sync, bfly)
WEFT_CUDA_SHUFFLES(__half)
WEFT_CUDA_SHUFFLES(__half2)
#undef WEFT_CUDA_SHUFFLES
#undef WEFT_CUDA_SHUFFLE

__device__ inline __half atomicAdd(__half *__p, __half __v) {
  return __atomic_fetch_add(&__p->__value, __v.__value, __ATOMIC_RELAXED);
}
__device__ inline __half2 atomicAdd(__half2 *__p, __half2 __v) {
  return {atomicAdd(&__p->x, __v.x), atomicAdd(&__p->y, __v.y)};
}
#endif

#endif /* __cplusplus */
#endif /* WEFT_CUDA_FP16_H */
