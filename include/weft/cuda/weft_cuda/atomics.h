/* CUDA's atomic functions. They are templates only so that they give way to the
 * versions that programs for older GPUs define for themselves. */

#ifndef WEFT_CUDA_ATOMICS_H
#define WEFT_CUDA_ATOMICS_H

#define WEFT_CUDA_ATOMIC(name, T, params, ...)                                 \
  template <int = 0> __device__ T name params { __VA_ARGS__; }                 \
  template <int = 0> __device__ T name##_block params { __VA_ARGS__; }         \
  template <int = 0> __device__ T name##_system params { __VA_ARGS__; }

#define WEFT_CUDA_UPDATE(name, T, operation)                                   \
  WEFT_CUDA_ATOMIC(                                                            \
      name, T, (T * __p, T __v),                                               \
      return __atomic_fetch_##operation(__p, __v, __ATOMIC_RELAXED))
#define WEFT_CUDA_EXCHANGE(T)                                                  \
  WEFT_CUDA_ATOMIC(atomicExch, T, (T * __p, T __v),                            \
                   __atomic_exchange(__p, &__v, &__v, __ATOMIC_RELAXED);       \
                   return __v)
#define WEFT_CUDA_COMPARE(T)                                                   \
  WEFT_CUDA_ATOMIC(atomicCAS, T, (T * __p, T __old, T __v),                    \
                   __atomic_compare_exchange_n(__p, &__old, __v, false,        \
                                               __ATOMIC_RELAXED,               \
                                               __ATOMIC_RELAXED);              \
                   return __old)
#define WEFT_CUDA_INTEGER(T)                                                   \
  WEFT_CUDA_UPDATE(atomicAdd, T, add)                                          \
  WEFT_CUDA_UPDATE(atomicSub, T, sub)                                          \
  WEFT_CUDA_UPDATE(atomicMin, T, min)                                          \
  WEFT_CUDA_UPDATE(atomicMax, T, max)                                          \
  WEFT_CUDA_UPDATE(atomicAnd, T, and)                                          \
  WEFT_CUDA_UPDATE(atomicOr, T, or)                                            \
  WEFT_CUDA_UPDATE(atomicXor, T, xor)                                          \
  WEFT_CUDA_EXCHANGE(T)                                                        \
  WEFT_CUDA_COMPARE(T)

WEFT_CUDA_INTEGER(int)
WEFT_CUDA_INTEGER(unsigned)
WEFT_CUDA_INTEGER(long long)
WEFT_CUDA_INTEGER(unsigned long long)
WEFT_CUDA_COMPARE(unsigned short)
WEFT_CUDA_EXCHANGE(float)
WEFT_CUDA_UPDATE(atomicAdd, float, add)
WEFT_CUDA_UPDATE(atomicAdd, double, add)
WEFT_CUDA_ATOMIC(atomicInc, unsigned, (unsigned *__p, unsigned __limit),
                 return __nvvm_atom_sys_inc_gen_ui(__p, __limit))
WEFT_CUDA_ATOMIC(atomicDec, unsigned, (unsigned *__p, unsigned __limit),
                 return __nvvm_atom_sys_dec_gen_ui(__p, __limit))

#undef WEFT_CUDA_INTEGER
#undef WEFT_CUDA_COMPARE
#undef WEFT_CUDA_EXCHANGE
#undef WEFT_CUDA_UPDATE
#undef WEFT_CUDA_ATOMIC

#endif /* WEFT_CUDA_ATOMICS_H */
