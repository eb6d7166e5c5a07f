/* CUDA's atomic functions. They are templates only so that they give way to the
 * versions that programs for older GPUs define for themselves. */

#ifndef WEFT_CUDA_ATOMICS_H
#define WEFT_CUDA_ATOMICS_H

/* These return their argument. An atomic operation on it has their scope. */
extern "C" {
__device__ void *__weft_scope_cta(void *);
__device__ void *__weft_scope_gl(void *);
}

#define WEFT_CUDA_ATOMIC(DEFINE, name, T, ...)                                 \
  DEFINE(name, T, (T *)__weft_scope_gl(__p), __VA_ARGS__)                      \
  DEFINE(name##_block, T, (T *)__weft_scope_cta(__p), __VA_ARGS__)             \
  DEFINE(name##_system, T, __p, __VA_ARGS__)

#define WEFT_CUDA_FETCH(name, T, address, operation)                           \
  template <int = 0> __device__ T name(T *__p, T __v) {                        \
    return __atomic_fetch_##operation(address, __v, __ATOMIC_RELAXED);         \
  }
#define WEFT_CUDA_SWAP(name, T, address, ...)                                  \
  template <int = 0> __device__ T name(T *__p, T __v) {                        \
    __atomic_exchange(address, &__v, &__v, __ATOMIC_RELAXED);                  \
    return __v;                                                                \
  }
#define WEFT_CUDA_SWAP_IF(name, T, address, ...)                               \
  template <int = 0> __device__ T name(T *__p, T __old, T __v) {               \
    __atomic_compare_exchange_n(address, &__old, __v, false, __ATOMIC_RELAXED, \
                                __ATOMIC_RELAXED);                             \
    return __old;                                                              \
  }
#define WEFT_CUDA_COUNT(name, T, address, operation)                           \
  template <int = 0> __device__ T name(T *__p, T __limit) {                    \
    return __nvvm_atom_sys_##operation##_gen_ui(address, __limit);             \
  }

#define WEFT_CUDA_UPDATE(name, T, operation)                                   \
  WEFT_CUDA_ATOMIC(WEFT_CUDA_FETCH, name, T, operation)
#define WEFT_CUDA_EXCHANGE(T) WEFT_CUDA_ATOMIC(WEFT_CUDA_SWAP, atomicExch, T, )
#define WEFT_CUDA_COMPARE(T) WEFT_CUDA_ATOMIC(WEFT_CUDA_SWAP_IF, atomicCAS, T, )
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
WEFT_CUDA_ATOMIC(WEFT_CUDA_COUNT, atomicInc, unsigned, inc)
WEFT_CUDA_ATOMIC(WEFT_CUDA_COUNT, atomicDec, unsigned, dec)

/* On a GPU too, each component is atomic only by itself. */
#define WEFT_CUDA_VECTOR_SUMS(name)                                            \
  template <int = 0> __device__ float2 name(float2 *__p, float2 __v) {         \
    return make_float2(name(&__p->x, __v.x), name(&__p->y, __v.y));            \
  }                                                                            \
  template <int = 0> __device__ float4 name(float4 *__p, float4 __v) {         \
    return make_float4(name(&__p->x, __v.x), name(&__p->y, __v.y),             \
                       name(&__p->z, __v.z), name(&__p->w, __v.w));            \
  }
WEFT_CUDA_VECTOR_SUMS(atomicAdd)
WEFT_CUDA_VECTOR_SUMS(atomicAdd_block)
WEFT_CUDA_VECTOR_SUMS(atomicAdd_system)

#undef WEFT_CUDA_VECTOR_SUMS
#undef WEFT_CUDA_INTEGER
#undef WEFT_CUDA_COMPARE
#undef WEFT_CUDA_EXCHANGE
#undef WEFT_CUDA_UPDATE
#undef WEFT_CUDA_COUNT
#undef WEFT_CUDA_SWAP_IF
#undef WEFT_CUDA_SWAP
#undef WEFT_CUDA_FETCH
#undef WEFT_CUDA_ATOMIC

#endif /* WEFT_CUDA_ATOMICS_H */
