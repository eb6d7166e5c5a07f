/* cuRAND's generators for kernels. */

#ifndef WEFT_CUDA_CURAND_KERNEL_H
#define WEFT_CUDA_CURAND_KERNEL_H

#include "curand.h"

#ifdef __CUDA__
#pragma clang system_header
#pragma clang attribute push(__attribute__((nodebug)),                         \
                             apply_to = hasType(functionType))
#endif

#include "weft_cuda/generators.h"
#include "weft_cuda/sobol.h"

namespace __weft {

enum { __no_spare, __spare_normal, __spare_log_normal };

/* Normal numbers come in pairs, and the second waits here for the next call. */
template <class _Gen> struct __random_state {
  _Gen __generator;
  short __kind, __kind_double;
  float __spare;
  double __spare_double;
};

} // namespace __weft

typedef struct curandStateXORWOW : __weft::__random_state<__weft::__xorwow> {
} curandStateXORWOW_t, curandState_t, curandState;
typedef struct curandStatePhilox4_32_10
    : __weft::__random_state<__weft::__philox> {
} curandStatePhilox4_32_10_t;
typedef struct curandStateMRG32k3a
    : __weft::__random_state<__weft::__mrg32k3a> {
} curandStateMRG32k3a_t;
typedef struct curandStateSobol32 : __weft::__sobol<unsigned> {
} curandStateSobol32_t;
typedef struct curandStateSobol64 : __weft::__sobol<unsigned long long> {
} curandStateSobol64_t;

#ifdef __CUDA__

#define WEFT_CUDA_ANY template <class _Gen> __device__ inline
#define WEFT_CUDA_STATE __weft::__random_state<_Gen> *__s

WEFT_CUDA_ANY void curand_init(unsigned long long __seed,
                               unsigned long long __subsequence,
                               unsigned long long __offset, WEFT_CUDA_STATE) {
  __weft::__random_state<_Gen> __fresh = {};
  __fresh.__generator.__seed(__seed);
  __fresh.__generator.__skip_subsequences(__subsequence);
  __fresh.__generator.__skip(__offset);
  *__s = __fresh;
}
WEFT_CUDA_ANY void skipahead(unsigned long long __by, WEFT_CUDA_STATE) {
  __s->__generator.__skip(__by);
}
WEFT_CUDA_ANY void skipahead_sequence(unsigned long long __by,
                                      WEFT_CUDA_STATE) {
  __s->__generator.__skip_subsequences(__by);
}
/* Only this generator has sequences, of 2^51 subsequences each. */
__device__ inline void skipahead_sequence(unsigned long long __by,
                                          curandStateMRG32k3a *__s) {
  __s->__generator.__skip_subsequences(__by, 51);
}
__device__ inline void skipahead_subsequence(unsigned long long __by,
                                             curandStateMRG32k3a *__s) {
  __s->__generator.__skip_subsequences(__by);
}

WEFT_CUDA_ANY unsigned curand(WEFT_CUDA_STATE) {
  return __s->__generator.__word();
}

#define WEFT_CUDA_DISTRIBUTIONS(T, suffix)                                     \
  WEFT_CUDA_ANY T curand_uniform##suffix(WEFT_CUDA_STATE) {                    \
    T __x;                                                                     \
    __s->__generator.__draw(__x);                                              \
    return __x;                                                                \
  }                                                                            \
  WEFT_CUDA_ANY T##2 curand_normal2##suffix(WEFT_CUDA_STATE) {                 \
    T##2 __pair;                                                               \
    __weft::__draw_normals(__s->__generator, __pair.x, __pair.y);              \
    return __pair;                                                             \
  }                                                                            \
  WEFT_CUDA_ANY T##2 curand_log_normal2##suffix(WEFT_CUDA_STATE, T __mean,     \
                                                T __deviation) {               \
    T##2 __pair = curand_normal2##suffix(__s);                                 \
    return make_##T##2(exp(__mean + __deviation * __pair.x),                   \
                       exp(__mean + __deviation * __pair.y));                  \
  }                                                                            \
  WEFT_CUDA_ANY T curand_normal##suffix(WEFT_CUDA_STATE){WEFT_CUDA_ONE_OF(     \
      T, suffix, __spare_normal, curand_normal2##suffix(__s))} WEFT_CUDA_ANY T \
      curand_log_normal##suffix(WEFT_CUDA_STATE, T __mean, T __deviation) {    \
    WEFT_CUDA_ONE_OF(T, suffix, __spare_log_normal,                            \
                     curand_log_normal2##suffix(__s, __mean, __deviation))     \
  }
#define WEFT_CUDA_ONE_OF(T, suffix, kind, pair)                                \
  if (__s->__kind##suffix == __weft::kind) {                                   \
    __s->__kind##suffix = __weft::__no_spare;                                  \
    return __s->__spare##suffix;                                               \
  }                                                                            \
  T##2 __both = pair;                                                          \
  __s->__kind##suffix = __weft::kind;                                          \
  __s->__spare##suffix = __both.y;                                             \
  return __both.x;
WEFT_CUDA_DISTRIBUTIONS(float, )
WEFT_CUDA_DISTRIBUTIONS(double, _double)

/* This one has only 32 bits. */
__device__ inline double curand_uniform_double(curandStatePhilox4_32_10 *__s) {
  return (curand(__s) + 1.0) / 4294967296.0;
}

WEFT_CUDA_ANY uint4 curand4(WEFT_CUDA_STATE) {
  uint4 __v = {curand(__s), curand(__s), curand(__s), curand(__s)};
  return __v;
}
WEFT_CUDA_ANY float4 curand_uniform4(WEFT_CUDA_STATE) {
  float4 __v = {curand_uniform(__s), curand_uniform(__s), curand_uniform(__s),
                curand_uniform(__s)};
  return __v;
}
WEFT_CUDA_ANY float4 curand_normal4(WEFT_CUDA_STATE) {
  float2 __a = curand_normal2(__s), __b = curand_normal2(__s);
  return make_float4(__a.x, __a.y, __b.x, __b.y);
}

#define WEFT_CUDA_QUASI(T, suffix, State)                                      \
  __device__ inline T curand_uniform##suffix(State *__s) {                     \
    T __x;                                                                     \
    __s->__draw(__x);                                                          \
    return __x;                                                                \
  }                                                                            \
  __device__ inline T curand_normal##suffix(State *__s) {                      \
    bool __is_upper;                                                           \
    T __x = normcdfinv(__s->__draw_tail<T>(__is_upper));                       \
    return __is_upper ? -__x : __x;                                            \
  }                                                                            \
  __device__ inline T curand_log_normal##suffix(State *__s, T __mean,          \
                                                T __deviation) {               \
    return exp(__mean + __deviation * curand_normal##suffix(__s));             \
  }
#define WEFT_CUDA_SOBOL(Word, State)                                           \
  __device__ inline void curand_init(const Word *__directions, Word __offset,  \
                                     State *__s) {                             \
    __s->__start(__directions, __offset);                                      \
  }                                                                            \
  template <class = State *>                                                   \
  __device__ inline void skipahead(Word __by, State *__s) {                    \
    __s->__skip(__by);                                                         \
  }                                                                            \
  __device__ inline Word curand(State *__s) { return __s->__word(); }          \
  WEFT_CUDA_QUASI(float, , State) WEFT_CUDA_QUASI(double, _double, State)
WEFT_CUDA_SOBOL(unsigned, curandStateSobol32)
WEFT_CUDA_SOBOL(unsigned long long, curandStateSobol64)

#undef WEFT_CUDA_SOBOL
#undef WEFT_CUDA_QUASI
#undef WEFT_CUDA_ONE_OF
#undef WEFT_CUDA_DISTRIBUTIONS
#undef WEFT_CUDA_STATE
#undef WEFT_CUDA_ANY

#pragma clang attribute pop
#endif

#endif /* WEFT_CUDA_CURAND_KERNEL_H */
