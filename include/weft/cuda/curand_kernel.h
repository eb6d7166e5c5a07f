/* cuRAND's generators for kernels. Every kind of state is Philox 4x32-10
 * (Salmon et al., SC 2011), which skips ahead at no cost. The distributions are
 * cuRAND's, but the numbers are not. */

#ifndef WEFT_CUDA_CURAND_KERNEL_H
#define WEFT_CUDA_CURAND_KERNEL_H

#include "curand.h"

struct curandStatePhilox4_32_10 {
  unsigned long long __seed, __sequence;
  /* The number of words that have been drawn. */
  unsigned long long __position;
  /* The rest of the block of four that __position lies in. */
  uint4 __words;
};

typedef struct curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;
typedef curandStatePhilox4_32_10_t curandState, curandState_t;
typedef curandStatePhilox4_32_10_t curandStateXORWOW, curandStateXORWOW_t;
typedef curandStatePhilox4_32_10_t curandStateMRG32k3a, curandStateMRG32k3a_t;

#ifdef __CUDA__
#pragma clang system_header
#pragma clang attribute push(__attribute__((nodebug)),                         \
                             apply_to = hasType(functionType))

namespace __weft {

__device__ inline uint4 __philox(const curandState *__s) {
  unsigned long long __block = __s->__position / 4;
  uint4 __c = make_uint4(__block, __block >> 32, __s->__sequence,
                         __s->__sequence >> 32);
  uint2 __key = make_uint2(__s->__seed, __s->__seed >> 32);
#pragma unroll
  for (int __round = 0; __round < 10; ++__round) {
    unsigned long long __p = 0xd2511f53ull * __c.x, __q = 0xcd9e8d57ull * __c.z;
    __c = make_uint4(__q >> 32 ^ __c.y ^ __key.x, __q,
                     __p >> 32 ^ __c.w ^ __key.y, __p);
    __key = make_uint2(__key.x + 0x9e3779b9, __key.y + 0xbb67ae85);
  }
  return __c;
}

} // namespace __weft

__device__ inline void curand_init(unsigned long long __seed,
                                   unsigned long long __sequence,
                                   unsigned long long __offset,
                                   curandState *__s) {
  __s->__seed = __seed;
  __s->__sequence = __sequence;
  __s->__position = __offset;
  __s->__words = __weft::__philox(__s);
}
__device__ inline void skipahead(unsigned long long __by, curandState *__s) {
  curand_init(__s->__seed, __s->__sequence, __s->__position + __by, __s);
}
__device__ inline void skipahead_sequence(unsigned long long __by,
                                          curandState *__s) {
  curand_init(__s->__seed, __s->__sequence + __by, __s->__position, __s);
}

__device__ inline unsigned curand(curandState *__s) {
  uint4 __w = __s->__words;
  unsigned __at = __s->__position++ % 4;
  if (__at == 3)
    __s->__words = __weft::__philox(__s);
  return __at == 0 ? __w.x : __at == 1 ? __w.y : __at == 2 ? __w.z : __w.w;
}

/* In (0, 1]. */
__device__ inline float curand_uniform(curandState *__s) {
  return ((curand(__s) >> 8) + 1) / 16777216.0f;
}
__device__ inline double curand_uniform_double(curandState *__s) {
  unsigned long long __high = curand(__s);
  return ((__high << 21 | curand(__s) >> 11) + 1) / 9007199254740992.0;
}

/* By the Box-Muller transform. */
#define WEFT_CUDA_NORMAL(T, suffix)                                            \
  __device__ inline T##2 curand_normal2##suffix(curandState *__s) {            \
    T __radius = sqrt(-2 * log(curand_uniform##suffix(__s)));                  \
    T __turn = 2 * curand_uniform##suffix(__s);                                \
    return make_##T##2(__radius * sinpi(__turn), __radius * cospi(__turn));    \
  }                                                                            \
  __device__ inline T curand_normal##suffix(curandState *__s) {                \
    return curand_normal2##suffix(__s).x;                                      \
  }                                                                            \
  __device__ inline T curand_log_normal##suffix(curandState *__s, T __mean,    \
                                                T __deviation) {               \
    return exp(__mean + __deviation * curand_normal##suffix(__s));             \
  }
WEFT_CUDA_NORMAL(float, )
WEFT_CUDA_NORMAL(double, _double)
#undef WEFT_CUDA_NORMAL

#define WEFT_CUDA_FOUR(Vector, name)                                           \
  __device__ inline Vector name##4(curandState * __s) {                        \
    Vector __v = {name(__s), name(__s), name(__s), name(__s)};                 \
    return __v;                                                                \
  }
WEFT_CUDA_FOUR(uint4, curand)
WEFT_CUDA_FOUR(float4, curand_uniform)
WEFT_CUDA_FOUR(float4, curand_normal)
#undef WEFT_CUDA_FOUR

#pragma clang attribute pop
#endif

#endif /* WEFT_CUDA_CURAND_KERNEL_H */
