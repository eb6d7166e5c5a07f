/* bfloat16: the upper half of a `float`. */

#ifndef WEFT_CUDA_BF16_H
#define WEFT_CUDA_BF16_H

#include "cuda_fp16.h"

#ifdef __cplusplus
#pragma GCC system_header

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

struct __align__(2) __nv_bfloat16_raw {
  unsigned short x;
};
struct __align__(4) __nv_bfloat162_raw {
  unsigned short x, y;
};

struct __align__(2) __nv_bfloat16 {
  __nv_bfloat16() = default;
  __host__ __device__ constexpr __nv_bfloat16(__nv_bfloat16_raw __raw)
      : __x(__raw.x) {}
  template <class _Tp, class = decltype(double(*(_Tp *)0)),
            class = char[__is_class(_Tp) ? -1 : 1]>
  __host__ __device__ __nv_bfloat16(_Tp __number)
      : __x(__round(__widen(__number))) {}
  __host__ __device__ __nv_bfloat16(float __number) : __x(__round(__number)) {}
  __host__ __device__ operator float() const {
    return __builtin_bit_cast(float, unsigned(__x) << 16);
  }
  WEFT_CUDA_FROM_OBJECTS(__nv_bfloat16)
  WEFT_CUDA_TO_INTEGERS
  WEFT_CUDA_VOLATILE_COPIES(__nv_bfloat16)

  /* A double would round a 64-bit integer once too often. */
  template <class _Tp> static __host__ __device__ double __widen(_Tp __a) {
    return double(__a);
  }
#define WEFT_CUDA_WIDEN(T)                                                     \
  static __host__ __device__ float __widen(T __a) {                            \
    return __weft::__keep_for_rounding(__a);                                   \
  }
  WEFT_CUDA_WIDEN(long)
  WEFT_CUDA_WIDEN(unsigned long)
  WEFT_CUDA_WIDEN(long long)
  WEFT_CUDA_WIDEN(unsigned long long)
#undef WEFT_CUDA_WIDEN

  /* A tie goes to the even neighbor, unless __excess says that it is none. */
  static __host__ __device__ unsigned short __round(float __a,
                                                    int __excess = 0) {
    unsigned __bits = __builtin_bit_cast(unsigned, __a);
    unsigned __up = __excess ? __excess > 0 : __bits >> 16 & 1;
    return __a != __a ? 0x7fff : (__bits + 0x7fff + __up) >> 16;
  }
  static __host__ __device__ unsigned short __round(double __a) {
    WEFT_CUDA_KEEP_SUBNORMALS;
    double __size = __builtin_fabs(__a), __near = float(__size);
    return __round(float(__a), (__size > __near) - (__size < __near));
  }

  unsigned short __x;
};

__host__ __device__ inline __half::__half(const __nv_bfloat16 &__number)
    : __half(float(__number)) {}

#ifdef __CUDA__
__device__ inline __nv_bfloat16 atomicAdd(__nv_bfloat16 *__p,
                                          __nv_bfloat16 __v) {
  WEFT_CUDA_KEEP_SUBNORMALS;
  __nv_bfloat16_raw __old = {__atomic_load_n(&__p->__x, __ATOMIC_RELAXED)};
  while (!__atomic_compare_exchange_n(
      &__p->__x, &__old.x,
      __nv_bfloat16::__round(float(__nv_bfloat16(__old)) + float(__v)), false,
      __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    ;
  return __old;
}
#endif

#define WEFT_CUDA_DOUBLED __bfloat162bfloat162
#define WEFT_CUDA_IS_WIDE 1
#define WEFT_CUDA_ONE __nv_bfloat16
#define WEFT_CUDA_TWO __nv_bfloat162
#define WEFT_CUDA_TWO_RAW __nv_bfloat162_raw
#define WEFT_CUDA_NAME(before, after) before##bfloat16##after
#include "weft_cuda/narrow_floats.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif /* __cplusplus */
#endif /* WEFT_CUDA_BF16_H */
