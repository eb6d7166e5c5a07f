/* Between integers and the floats that half precision and bfloat16 pass
 * through. The host gets the GPU's results too. */

#ifndef WEFT_CUDA_NARROW_CONVERSIONS_H
#define WEFT_CUDA_NARROW_CONVERSIONS_H

#pragma GCC system_header

/* As a statement, exempts its function from -ftz, which is for `float` alone.
 */
#ifdef __CUDA_ARCH__
extern "C" __device__ void __weft_keep_subnormals();
#define WEFT_CUDA_KEEP_SUBNORMALS __weft_keep_subnormals()
#else
#define WEFT_CUDA_KEEP_SUBNORMALS (void)0
#endif

namespace __weft {

/* Towards zero, and then to the nearest value of the type. A NaN gives 0, or
 * for a 64-bit type only the top bit. */
template <class _Int> __host__ __device__ inline _Int __saturate(float __a) {
  const bool __has_sign = _Int(-1) < 0;
  const unsigned long long __top = 1ull << (8 * sizeof(_Int) - 1);
  const float __limit = __has_sign ? __top : 2.0f * __top;
  const _Int __least = __has_sign ? _Int(__top) : 0;
  if (__a != __a)
    return sizeof(_Int) == 8 ? _Int(__top) : 0;
  return __a >= __limit ? _Int(~__least) : __a <= __least ? __least : _Int(__a);
}

/* A float that rounds to a narrow type as the integer would, in every mode: the
 * last of its bits says whether any later one was set. */
template <class _Int>
__host__ __device__ inline float __keep_for_rounding(_Int __a) {
  if (sizeof(_Int) <= 2)
    return __a;
  unsigned long long __size = __a < 0 ? -(unsigned long long)__a : __a;
  unsigned long long __lost = (~0ull >> __builtin_clzll(__size | 1)) >> 24;
  float __kept = (__size | ((__size & __lost) + __lost)) & ~__lost;
  return __a < 0 ? -__kept : __kept;
}

} // namespace __weft

/* The conversion operators of a narrow type that has one to `float`. */
#define WEFT_CUDA_TO_INTEGER(T)                                                \
  __host__ __device__ operator T() const {                                     \
    return __weft::__saturate<T>(operator float());                            \
  }
#define WEFT_CUDA_TO_INTEGERS                                                  \
  __host__ __device__ operator bool() const {                                  \
    return __builtin_bit_cast(unsigned, operator float()) << 1;                \
  }                                                                            \
  WEFT_CUDA_TO_INTEGER(char)                                                   \
  WEFT_CUDA_TO_INTEGER(signed char)                                            \
  WEFT_CUDA_TO_INTEGER(unsigned char)                                          \
  WEFT_CUDA_TO_INTEGER(short)                                                  \
  WEFT_CUDA_TO_INTEGER(unsigned short)                                         \
  WEFT_CUDA_TO_INTEGER(int)                                                    \
  WEFT_CUDA_TO_INTEGER(unsigned)                                               \
  WEFT_CUDA_TO_INTEGER(long)                                                   \
  WEFT_CUDA_TO_INTEGER(unsigned long)                                          \
  WEFT_CUDA_TO_INTEGER(long long)                                              \
  WEFT_CUDA_TO_INTEGER(unsigned long long)

/* An object that gives a number, such as Thrust's reference, does not convert
 * to T by itself. If it did, the sum of any two would be ambiguous. */
#define WEFT_CUDA_IF_OBJECT(T)                                                 \
  template <class _Tp, class = decltype(double(*(_Tp *)0)),                    \
            char (*)[__is_class(_Tp) && !__is_base_of(T, _Tp) ? 1 : -1] =      \
                nullptr>
#define WEFT_CUDA_FROM_OBJECTS(T)                                              \
  WEFT_CUDA_IF_OBJECT(T)                                                       \
  __host__ __device__ explicit T(_Tp __object) : T(double(__object)) {}        \
  WEFT_CUDA_IF_OBJECT(T)                                                       \
  __host__ __device__ T &operator=(_Tp __object) { return *this = T(__object); }

/* Copies to and from `volatile` memory. As templates they are not the type's
 * copy functions, which stay trivial. */
#define WEFT_CUDA_VOLATILE_COPIES(T)                                           \
  template <int = 0>                                                           \
  __host__ __device__ T(const volatile T &__from) : __x(__from.__x) {}         \
  template <int = 0>                                                           \
  __host__ __device__ volatile T &operator=(T __from) volatile {               \
    __x = __from.__x;                                                          \
    return *this;                                                              \
  }                                                                            \
  template <int = 0>                                                           \
  __host__ __device__ T &operator=(const volatile T &__from) {                 \
    __x = __from.__x;                                                          \
    return *this;                                                              \
  }                                                                            \
  __host__ __device__ operator T##_raw() const volatile { return {__x}; }

#endif /* WEFT_CUDA_NARROW_CONVERSIONS_H */
