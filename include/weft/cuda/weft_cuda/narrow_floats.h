/* All that half precision and bfloat16 share, included once for each. Each
 * operation is done in a wider type and rounded once.
 *
 * WEFT_CUDA_ONE is the type, WEFT_CUDA_TWO names its pairs, WEFT_CUDA_TWO_RAW
 * their bits, WEFT_CUDA_DOUBLED the function that makes one into a pair, and
 * WEFT_CUDA_NAME any other function that has the type in its name.
 * WEFT_CUDA_IS_WIDE says that the type has the range of `float`, subnormal
 * numbers included. */

#pragma GCC system_header

#include <math.h>

#define WEFT_CUDA_HALF static inline __host__ __device__
#if WEFT_CUDA_IS_WIDE
#define WEFT_CUDA_UNFLUSHED WEFT_CUDA_KEEP_SUBNORMALS
#else
#define WEFT_CUDA_UNFLUSHED (void)0
#endif

struct __align__(4) WEFT_CUDA_TWO {
  WEFT_CUDA_TWO() = default;
  __host__ __device__ constexpr WEFT_CUDA_TWO(WEFT_CUDA_ONE __x,
                                              WEFT_CUDA_ONE __y)
      : x(__x), y(__y) {}
  __host__ __device__ WEFT_CUDA_TWO(WEFT_CUDA_TWO_RAW __raw) {
    x.__x = __raw.x, y.__x = __raw.y;
  }
  __host__ __device__ operator WEFT_CUDA_TWO_RAW() const {
    return {x.__x, y.__x};
  }

  WEFT_CUDA_ONE x, y;
};

/* --- Conversions --------------------------------------------------------- */

#define WEFT_CUDA_CONVERT(To, name, From, ...)                                 \
  WEFT_CUDA_HALF To name(From __a) { return __VA_ARGS__; }
WEFT_CUDA_CONVERT(WEFT_CUDA_ONE, WEFT_CUDA_NAME(__float2, ), float, __a)
WEFT_CUDA_CONVERT(WEFT_CUDA_ONE, WEFT_CUDA_NAME(__float2, _rn), float, __a)
WEFT_CUDA_CONVERT(WEFT_CUDA_ONE, WEFT_CUDA_NAME(__double2, ), double, __a)
WEFT_CUDA_CONVERT(float, WEFT_CUDA_NAME(__, 2float), WEFT_CUDA_ONE, __a)
WEFT_CUDA_CONVERT(signed char, WEFT_CUDA_NAME(__, 2char_rz), WEFT_CUDA_ONE, __a)
WEFT_CUDA_CONVERT(unsigned char, WEFT_CUDA_NAME(__, 2uchar_rz), WEFT_CUDA_ONE,
                  __a)
WEFT_CUDA_CONVERT(unsigned short, WEFT_CUDA_NAME(__, _as_ushort), WEFT_CUDA_ONE,
                  __builtin_bit_cast(unsigned short, __a))
WEFT_CUDA_CONVERT(short, WEFT_CUDA_NAME(__, _as_short), WEFT_CUDA_ONE,
                  __builtin_bit_cast(short, __a))
WEFT_CUDA_CONVERT(WEFT_CUDA_ONE, WEFT_CUDA_NAME(__ushort_as_, ), unsigned short,
                  __builtin_bit_cast(WEFT_CUDA_ONE, __a))
WEFT_CUDA_CONVERT(WEFT_CUDA_ONE, WEFT_CUDA_NAME(__short_as_, ), short,
                  __builtin_bit_cast(WEFT_CUDA_ONE, __a))
WEFT_CUDA_CONVERT(WEFT_CUDA_TWO, WEFT_CUDA_DOUBLED, WEFT_CUDA_ONE, {__a, __a})
WEFT_CUDA_CONVERT(WEFT_CUDA_TWO, WEFT_CUDA_NAME(__float2, 2_rn), float,
                  {__a, __a})
WEFT_CUDA_CONVERT(WEFT_CUDA_TWO, WEFT_CUDA_NAME(__float22, 2_rn), float2,
                  {__a.x, __a.y})
WEFT_CUDA_CONVERT(float2, WEFT_CUDA_NAME(__, 22float2), WEFT_CUDA_TWO,
                  {__a.x, __a.y})
WEFT_CUDA_CONVERT(WEFT_CUDA_ONE, WEFT_CUDA_NAME(__low2, ), WEFT_CUDA_TWO, __a.x)
WEFT_CUDA_CONVERT(WEFT_CUDA_ONE, WEFT_CUDA_NAME(__high2, ), WEFT_CUDA_TWO,
                  __a.y)
WEFT_CUDA_CONVERT(float, __low2float, WEFT_CUDA_TWO, __a.x)
WEFT_CUDA_CONVERT(float, __high2float, WEFT_CUDA_TWO, __a.y)
WEFT_CUDA_CONVERT(WEFT_CUDA_TWO, WEFT_CUDA_NAME(__low2, 2), WEFT_CUDA_TWO,
                  {__a.x, __a.x})
WEFT_CUDA_CONVERT(WEFT_CUDA_TWO, WEFT_CUDA_NAME(__high2, 2), WEFT_CUDA_TWO,
                  {__a.y, __a.y})
WEFT_CUDA_CONVERT(WEFT_CUDA_TWO, __lowhigh2highlow, WEFT_CUDA_TWO,
                  {__a.y, __a.x})
WEFT_CUDA_CONVERT(bool, __hisnan, WEFT_CUDA_ONE, __builtin_isnan(float(__a)))
WEFT_CUDA_CONVERT(int, __hisinf, WEFT_CUDA_ONE,
                  __builtin_isinf_sign(float(__a)))
WEFT_CUDA_CONVERT(WEFT_CUDA_TWO, __hisnan2, WEFT_CUDA_TWO,
                  {__hisnan(__a.x), __hisnan(__a.y)})
#undef WEFT_CUDA_CONVERT

/* From the nearest value, a step towards or away from zero if need be. */
#define WEFT_CUDA_DIRECTED(name, away)                                         \
  WEFT_CUDA_HALF WEFT_CUDA_ONE name(float __a) {                               \
    WEFT_CUDA_KEEP_SUBNORMALS;                                                 \
    WEFT_CUDA_ONE __near = __a;                                                \
    float __size = __builtin_fabsf(__a), __got = __builtin_fabsf(__near);      \
    int __step = (away) ? __got < __size : -(__got > __size);                  \
    return WEFT_CUDA_NAME(__ushort_as_, )(                                     \
        WEFT_CUDA_NAME(__, _as_ushort)(__near) + __step);                      \
  }
WEFT_CUDA_DIRECTED(WEFT_CUDA_NAME(__float2, _rz), false)
WEFT_CUDA_DIRECTED(WEFT_CUDA_NAME(__float2, _ru), __a > 0)
WEFT_CUDA_DIRECTED(WEFT_CUDA_NAME(__float2, _rd), __a < 0)
#undef WEFT_CUDA_DIRECTED

#define WEFT_CUDA_ROUNDED(T, name, mode, round)                                \
  WEFT_CUDA_HALF T WEFT_CUDA_NAME(__, 2##name##mode)(WEFT_CUDA_ONE __a) {      \
    WEFT_CUDA_UNFLUSHED;                                                       \
    return __weft::__saturate<T>(round(__a));                                  \
  }                                                                            \
  WEFT_CUDA_HALF WEFT_CUDA_ONE WEFT_CUDA_NAME(__##name##2, mode)(T __a) {      \
    return WEFT_CUDA_NAME(__float2, mode)(__weft::__keep_for_rounding(__a));   \
  }
#define WEFT_CUDA_INTEGER(T, name)                                             \
  WEFT_CUDA_ROUNDED(T, name, _rn, __builtin_rintf)                             \
  WEFT_CUDA_ROUNDED(T, name, _rz, float)                                       \
  WEFT_CUDA_ROUNDED(T, name, _ru, __builtin_ceilf)                             \
  WEFT_CUDA_ROUNDED(T, name, _rd, __builtin_floorf)
WEFT_CUDA_INTEGER(short, short)
WEFT_CUDA_INTEGER(unsigned short, ushort)
WEFT_CUDA_INTEGER(int, int)
WEFT_CUDA_INTEGER(unsigned, uint)
WEFT_CUDA_INTEGER(long long, ll)
WEFT_CUDA_INTEGER(unsigned long long, ull)
#undef WEFT_CUDA_INTEGER
#undef WEFT_CUDA_ROUNDED

WEFT_CUDA_HALF WEFT_CUDA_TWO WEFT_CUDA_NAME(make_, 2)(WEFT_CUDA_ONE __x,
                                                      WEFT_CUDA_ONE __y) {
  return {__x, __y};
}
WEFT_CUDA_HALF WEFT_CUDA_TWO WEFT_CUDA_NAME(__halves2, 2)(WEFT_CUDA_ONE __x,
                                                          WEFT_CUDA_ONE __y) {
  return {__x, __y};
}
WEFT_CUDA_HALF WEFT_CUDA_TWO WEFT_CUDA_NAME(__lows2, 2)(WEFT_CUDA_TWO __a,
                                                        WEFT_CUDA_TWO __b) {
  return {__a.x, __b.x};
}
WEFT_CUDA_HALF WEFT_CUDA_TWO WEFT_CUDA_NAME(__highs2, 2)(WEFT_CUDA_TWO __a,
                                                         WEFT_CUDA_TWO __b) {
  return {__a.y, __b.y};
}
WEFT_CUDA_HALF WEFT_CUDA_TWO WEFT_CUDA_NAME(__floats2, 2_rn)(float __x,
                                                             float __y) {
  return {__x, __y};
}

/* --- Arithmetic ---------------------------------------------------------- */

#define WEFT_CUDA_UNARY(one, two, function)                                    \
  WEFT_CUDA_HALF WEFT_CUDA_ONE one(WEFT_CUDA_ONE __a) {                        \
    WEFT_CUDA_UNFLUSHED;                                                       \
    return function(float(__a));                                               \
  }                                                                            \
  WEFT_CUDA_HALF WEFT_CUDA_TWO two(WEFT_CUDA_TWO __a) {                        \
    return {one(__a.x), one(__a.y)};                                           \
  }
WEFT_CUDA_UNARY(__hneg, __hneg2, -)
WEFT_CUDA_UNARY(operator-, operator-, -)
WEFT_CUDA_UNARY(operator+, operator+, +)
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
WEFT_CUDA_UNARY(hexp10, h2exp10, exp10f)
WEFT_CUDA_UNARY(htanh, h2tanh, __builtin_tanhf)
WEFT_CUDA_UNARY(htanh_approx, h2tanh_approx, __builtin_tanhf)
WEFT_CUDA_UNARY(hlog, h2log, __builtin_logf)
WEFT_CUDA_UNARY(hlog2, h2log2, __builtin_log2f)
WEFT_CUDA_UNARY(hlog10, h2log10, __builtin_log10f)
#undef WEFT_CUDA_UNARY

#define WEFT_CUDA_BINARY(one, two, ...)                                        \
  WEFT_CUDA_HALF WEFT_CUDA_ONE one(WEFT_CUDA_ONE __x, WEFT_CUDA_ONE __y) {     \
    WEFT_CUDA_UNFLUSHED;                                                       \
    float __a = __x, __b = __y;                                                \
    return __VA_ARGS__;                                                        \
  }                                                                            \
  WEFT_CUDA_HALF WEFT_CUDA_TWO two(WEFT_CUDA_TWO __a, WEFT_CUDA_TWO __b) {     \
    return {one(__a.x, __b.x), one(__a.y, __b.y)};                             \
  }
#define WEFT_CUDA_OPERATOR(one, two, op)                                       \
  WEFT_CUDA_BINARY(one, two, __a op __b)                                       \
  WEFT_CUDA_BINARY(one##_rn, two##_rn, __a op __b)                             \
  WEFT_CUDA_BINARY(one##_sat, two##_sat,                                       \
                   __builtin_fminf(__builtin_fmaxf(__a op __b, 0), 1))         \
  WEFT_CUDA_BINARY(operator op, operator op, __a op __b)                       \
  WEFT_CUDA_HALF WEFT_CUDA_ONE &operator op## =                                \
      (WEFT_CUDA_ONE & __a, WEFT_CUDA_ONE __b) {                               \
    return __a = one(__a, __b);                                                \
  }                                                                            \
  WEFT_CUDA_HALF WEFT_CUDA_TWO &operator op## =                                \
      (WEFT_CUDA_TWO & __a, WEFT_CUDA_TWO __b) {                               \
    return __a = two(__a, __b);                                                \
  }
WEFT_CUDA_OPERATOR(__hadd, __hadd2, +)
WEFT_CUDA_OPERATOR(__hsub, __hsub2, -)
WEFT_CUDA_OPERATOR(__hmul, __hmul2, *)
WEFT_CUDA_OPERATOR(__hdiv, __h2div, /)
/* The zeros are equal, but -0 counts as the smaller. */
#define WEFT_CUDA_NAN WEFT_CUDA_NAME(__ushort_as_, )(0x7fff)
#define WEFT_CUDA_EXTREME(name, op, if_negative, if_positive)                  \
  WEFT_CUDA_BINARY(name, name##2,                                              \
                   __a == __b                                                  \
                       ? (__builtin_signbit(__a) ? if_negative : if_positive)  \
                   : __b != __b ? (__a != __a ? WEFT_CUDA_NAN : __x)           \
                   : __a op __b ? __x                                          \
                                : __y)                                         \
  WEFT_CUDA_BINARY(name##_nan, name##2_nan,                                    \
                   __builtin_isunordered(__a, __b) ? WEFT_CUDA_NAN             \
                                                   : name(__x, __y))
WEFT_CUDA_EXTREME(__hmin, <, __x, __y)
WEFT_CUDA_EXTREME(__hmax, >, __y, __x)
#undef WEFT_CUDA_EXTREME
#undef WEFT_CUDA_NAN
#undef WEFT_CUDA_OPERATOR
#undef WEFT_CUDA_BINARY

WEFT_CUDA_HALF WEFT_CUDA_ONE __hfma(WEFT_CUDA_ONE __a, WEFT_CUDA_ONE __b,
                                    WEFT_CUDA_ONE __c) {
  WEFT_CUDA_UNFLUSHED;
  double __product = double(__a) * double(__b), __sum = __product + double(__c);
  /* Even a term that is too small for a double to see breaks a tie. */
  if (WEFT_CUDA_IS_WIDE && __sum == __product && float(__c) != 0 &&
      __builtin_isfinite(__sum))
    __sum += __builtin_copysign(__product / (1ull << 40), double(__c));
  return __sum;
}
WEFT_CUDA_HALF WEFT_CUDA_ONE __hfma_relu(WEFT_CUDA_ONE __a, WEFT_CUDA_ONE __b,
                                         WEFT_CUDA_ONE __c) {
  return __hmax_nan(__hfma(__a, __b, __c), WEFT_CUDA_ONE(0));
}
WEFT_CUDA_HALF WEFT_CUDA_ONE __hfma_sat(WEFT_CUDA_ONE __a, WEFT_CUDA_ONE __b,
                                        WEFT_CUDA_ONE __c) {
  return __hmin(__hmax(__hfma(__a, __b, __c), WEFT_CUDA_ONE(0)),
                WEFT_CUDA_ONE(1));
}
#define WEFT_CUDA_TERNARY(one, two)                                            \
  WEFT_CUDA_HALF WEFT_CUDA_TWO two(WEFT_CUDA_TWO __a, WEFT_CUDA_TWO __b,       \
                                   WEFT_CUDA_TWO __c) {                        \
    return {one(__a.x, __b.x, __c.x), one(__a.y, __b.y, __c.y)};               \
  }
WEFT_CUDA_TERNARY(__hfma, __hfma2)
WEFT_CUDA_TERNARY(__hfma_relu, __hfma2_relu)
WEFT_CUDA_TERNARY(__hfma_sat, __hfma2_sat)
#undef WEFT_CUDA_TERNARY

/* Each pair is a complex number. */
WEFT_CUDA_HALF WEFT_CUDA_TWO __hcmadd(WEFT_CUDA_TWO __a, WEFT_CUDA_TWO __b,
                                      WEFT_CUDA_TWO __c) {
  return {__hfma(-__a.y, __b.y, __hfma(__a.x, __b.x, __c.x)),
          __hfma(__a.y, __b.x, __hfma(__a.x, __b.y, __c.y))};
}

#define WEFT_CUDA_STEP(T, op, ...)                                             \
  WEFT_CUDA_HALF T &operator op(T &__a) { return __a += T(__VA_ARGS__); }      \
  WEFT_CUDA_HALF T operator op(T &__a, int) {                                  \
    T __old = __a;                                                             \
    op __a;                                                                    \
    return __old;                                                              \
  }
WEFT_CUDA_STEP(WEFT_CUDA_ONE, ++, 1)
WEFT_CUDA_STEP(WEFT_CUDA_ONE, --, -1)
WEFT_CUDA_STEP(WEFT_CUDA_TWO, ++, 1, 1)
WEFT_CUDA_STEP(WEFT_CUDA_TWO, --, -1, -1)
#undef WEFT_CUDA_STEP

#define WEFT_CUDA_TEST(name, ...)                                              \
  WEFT_CUDA_HALF bool __h##name(WEFT_CUDA_ONE __a, WEFT_CUDA_ONE __b) {        \
    return __VA_ARGS__;                                                        \
  }                                                                            \
  WEFT_CUDA_HALF WEFT_CUDA_TWO __h##name##2(WEFT_CUDA_TWO __a,                 \
                                            WEFT_CUDA_TWO __b) {               \
    return {__h##name(__a.x, __b.x), __h##name(__a.y, __b.y)};                 \
  }                                                                            \
  WEFT_CUDA_HALF unsigned __h##name##2_mask(WEFT_CUDA_TWO __a,                 \
                                            WEFT_CUDA_TWO __b) {               \
    return __h##name(__a.x, __b.x) * 0xffffu |                                 \
           __h##name(__a.y, __b.y) * 0xffff0000u;                              \
  }                                                                            \
  WEFT_CUDA_HALF bool __hb##name##2(WEFT_CUDA_TWO __a, WEFT_CUDA_TWO __b) {    \
    return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y);                 \
  }
/* The forms that end in `u` hold for a NaN, and the others do not. */
#define WEFT_CUDA_COMPARISON(name, op)                                         \
  WEFT_CUDA_HALF bool operator op(WEFT_CUDA_ONE __a, WEFT_CUDA_ONE __b) {      \
    WEFT_CUDA_UNFLUSHED;                                                       \
    return float(__a) op float(__b);                                           \
  }                                                                            \
  WEFT_CUDA_HALF bool operator op(WEFT_CUDA_TWO __a, WEFT_CUDA_TWO __b) {      \
    return __a.x op __b.x && __a.y op __b.y;                                   \
  }                                                                            \
  WEFT_CUDA_TEST(name, __a op __b && !__hisnan(__a) && !__hisnan(__b))         \
  WEFT_CUDA_TEST(name##u, __a op __b || __hisnan(__a) || __hisnan(__b))
WEFT_CUDA_COMPARISON(eq, ==)
WEFT_CUDA_COMPARISON(ne, !=)
WEFT_CUDA_COMPARISON(lt, <)
WEFT_CUDA_COMPARISON(le, <=)
WEFT_CUDA_COMPARISON(gt, >)
WEFT_CUDA_COMPARISON(ge, >=)
#undef WEFT_CUDA_COMPARISON
#undef WEFT_CUDA_TEST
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
WEFT_CUDA_SHUFFLES(WEFT_CUDA_ONE)
WEFT_CUDA_SHUFFLES(WEFT_CUDA_TWO)
#undef WEFT_CUDA_SHUFFLES
#undef WEFT_CUDA_SHUFFLE

__device__ inline WEFT_CUDA_TWO atomicAdd(WEFT_CUDA_TWO *__p,
                                          WEFT_CUDA_TWO __v) {
  return {atomicAdd(&__p->x, __v.x), atomicAdd(&__p->y, __v.y)};
}
#endif

#undef WEFT_CUDA_UNFLUSHED
#undef WEFT_CUDA_IS_WIDE
#undef WEFT_CUDA_NAME
#undef WEFT_CUDA_DOUBLED
#undef WEFT_CUDA_TWO_RAW
#undef WEFT_CUDA_TWO
#undef WEFT_CUDA_ONE
