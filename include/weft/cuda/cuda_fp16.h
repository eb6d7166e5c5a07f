/* Half precision. */

#ifndef WEFT_CUDA_FP16_H
#define WEFT_CUDA_FP16_H

#include "cuda_runtime.h"

#ifdef __cplusplus
#pragma GCC system_header

#include "weft_cuda/narrow_conversions.h"

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

struct __align__(2) __half_raw {
  unsigned short x;
};
struct __align__(4) __half2_raw {
  unsigned short x, y;
};

struct __nv_bfloat16;

struct __align__(2) __half {
  __half() = default;
  __host__ __device__ constexpr __half(__half_raw __raw) : __x(__raw.x) {}
  template <class _Tp, class = decltype(_Float16(*(_Tp *)0)),
            class = char[__is_class(_Tp) ? -1 : 1]>
  __host__ __device__ __half(_Tp __number)
      : __x(__builtin_bit_cast(unsigned short, _Float16(__number))) {}
  __host__ __device__ explicit inline __half(const __nv_bfloat16 &__number);
  __host__ __device__ operator float() const {
    return __builtin_bit_cast(_Float16, __x);
  }
  WEFT_CUDA_FROM_OBJECTS(__half)
  WEFT_CUDA_TO_INTEGERS
  WEFT_CUDA_VOLATILE_COPIES(__half)

  /* libcu++ knows this name. */
  unsigned short __x;
};

#ifdef __CUDA__
__device__ inline __half atomicAdd(__half *__p, __half __v) {
  return __atomic_fetch_add((_Float16 *)__p, __builtin_bit_cast(_Float16, __v),
                            __ATOMIC_RELAXED);
}
#endif

#define WEFT_CUDA_DOUBLED __half2half2
#define WEFT_CUDA_IS_WIDE 0
#define WEFT_CUDA_ONE __half
#define WEFT_CUDA_TWO __half2
#define WEFT_CUDA_TWO_RAW __half2_raw
#define WEFT_CUDA_NAME(before, after) before##half##after
#include "weft_cuda/narrow_floats.h"

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif /* __cplusplus */
#endif /* WEFT_CUDA_FP16_H */
