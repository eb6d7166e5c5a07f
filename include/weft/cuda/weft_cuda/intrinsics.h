/* CUDA's intrinsics for memory and bits, where Clang's would use inline PTX. */

#ifndef WEFT_CUDA_INTRINSICS_H
#define WEFT_CUDA_INTRINSICS_H

/* --- Address spaces ------------------------------------------------------ */

__device__ inline unsigned __isGlobal(const void *__p) {
  return __nvvm_isspacep_global(__p);
}
__device__ inline unsigned __isShared(const void *__p) {
  return __nvvm_isspacep_shared(__p);
}
__device__ inline unsigned __isLocal(const void *__p) {
  return __nvvm_isspacep_local(__p);
}
/* Each block is a cluster of its own. */
__device__ inline unsigned __isCtaShared(const void *__p) {
  return __isShared(__p);
}
__device__ inline unsigned __isClusterShared(const void *__p) {
  return __isShared(__p);
}

/* An address in any space is the generic one. Of a shared address, a program
 * may keep only the low 32 bits. */
#define WEFT_CUDA_SPACE(space, ...)                                            \
  __device__ inline size_t __cvta_generic_to_##space(const void *__p) {        \
    return (size_t)__p;                                                        \
  }                                                                            \
  __device__ inline void *__cvta_##space##_to_generic(size_t __address) {      \
    __VA_ARGS__;                                                               \
    return (void *)__address;                                                  \
  }
WEFT_CUDA_SPACE(global, )
WEFT_CUDA_SPACE(constant, )
WEFT_CUDA_SPACE(local, )
WEFT_CUDA_SPACE(shared, __asm__("cvta.shared.u64 %0, %0;" : "+l"(__address)))
#undef WEFT_CUDA_SPACE

/* A policy is only advice to a GPU's cache. */
extern "C" __device__ inline void *
__nv_associate_access_property(const void *__p, unsigned long long) {
  return (void *)__p;
}

/* --- Waiting ------------------------------------------------------------- */

__device__ inline void __nanosleep(unsigned __ns) { __nvvm_nanosleep(__ns); }

/* No kernel starts early here, so none has to wait for the one before. */
__device__ inline void cudaGridDependencySynchronize() {}
__device__ inline void cudaTriggerProgrammaticLaunchCompletion() {}

/* --- Bits ---------------------------------------------------------------- */

__device__ inline unsigned __funnelshift_l(unsigned __low, unsigned __high,
                                           unsigned __shift) {
  return __builtin_elementwise_fshl(__high, __low, __shift);
}
__device__ inline unsigned __funnelshift_r(unsigned __low, unsigned __high,
                                           unsigned __shift) {
  return __builtin_elementwise_fshr(__high, __low, __shift);
}
__device__ inline unsigned __funnelshift_lc(unsigned __low, unsigned __high,
                                            unsigned __shift) {
  return __shift < 32 ? __funnelshift_l(__low, __high, __shift) : __low;
}
__device__ inline unsigned __funnelshift_rc(unsigned __low, unsigned __high,
                                            unsigned __shift) {
  return __shift < 32 ? __funnelshift_r(__low, __high, __shift) : __high;
}

#define WEFT_CUDA_DOT(T, Vector)                                               \
  __device__ inline T __dp4a(Vector __a, Vector __b, T __c) {                  \
    return (unsigned)__c + __a.x * __b.x + __a.y * __b.y + __a.z * __b.z +     \
           __a.w * __b.w;                                                      \
  }                                                                            \
  __device__ inline T __dp4a(T __a, T __b, T __c) {                            \
    return __dp4a(__builtin_bit_cast(Vector, __a),                             \
                  __builtin_bit_cast(Vector, __b), __c);                       \
  }
WEFT_CUDA_DOT(int, char4)
WEFT_CUDA_DOT(unsigned, uchar4)
#undef WEFT_CUDA_DOT

#define WEFT_CUDA_DOT(name, T, Halves, Bytes, first, second)                   \
  __device__ inline T name(Halves __a, Bytes __b, T __c) {                     \
    return (unsigned)__c + __a.x * __b.first + __a.y * __b.second;             \
  }                                                                            \
  __device__ inline T name(T __a, T __b, T __c) {                              \
    return name(__builtin_bit_cast(Halves, __a),                               \
                __builtin_bit_cast(Bytes, __b), __c);                          \
  }
WEFT_CUDA_DOT(__dp2a_lo, int, short2, char4, x, y)
WEFT_CUDA_DOT(__dp2a_hi, int, short2, char4, z, w)
WEFT_CUDA_DOT(__dp2a_lo, unsigned, ushort2, uchar4, x, y)
WEFT_CUDA_DOT(__dp2a_hi, unsigned, ushort2, uchar4, z, w)
#undef WEFT_CUDA_DOT

/* The place of the set bit that is __count from __base, upwards or downwards.
 */
__device__ inline unsigned __fns(unsigned __mask, unsigned __base,
                                 int __count) {
  if (__count == 0)
    return __mask >> __base & 1 ? __base : ~0u;
  int __step = __count > 0 ? 1 : -1;
  for (unsigned __at = __base; __at < 32; __at += __step)
    if (__mask >> __at & 1 && (__count -= __step) == 0)
      return __at;
  return ~0u;
}

/* --- Numbered barriers --------------------------------------------------- */

/* They are as far supported as their instruction is. */
__device__ inline void __barrier_sync(unsigned __id) {
  __asm__ volatile("barrier.sync %0;" : : "r"(__id) : "memory");
}
__device__ inline void __barrier_sync_count(unsigned __id, unsigned __count) {
  __asm__ volatile("barrier.sync %0, %1;"
                   :
                   : "r"(__id), "r"(__count)
                   : "memory");
}

/* Inline functions may call these. A kernel that reaches one is refused. */
__device__ inline void __cluster_barrier_arrive() {
  __asm__ volatile("barrier.cluster.arrive;");
}
__device__ inline void __cluster_barrier_arrive_relaxed() {
  __asm__ volatile("barrier.cluster.arrive.relaxed;");
}
__device__ inline void __cluster_barrier_wait() {
  __asm__ volatile("barrier.cluster.wait;");
}

/* --- Names from before CUDA 12 ------------------------------------------- */

/* As templates, they give way to a program's own. */
template <int = 0> __device__ void syncthreads() { __syncthreads(); }
template <int = 0> __device__ int syncthreads_count(bool __vote) {
  return __syncthreads_count(__vote);
}
template <int = 0> __device__ bool syncthreads_and(bool __vote) {
  return __syncthreads_and(__vote);
}
template <int = 0> __device__ bool syncthreads_or(bool __vote) {
  return __syncthreads_or(__vote);
}
template <int = 0> __device__ float int_as_float(int __a) {
  return __int_as_float(__a);
}
template <int = 0> __device__ int float_as_int(float __a) {
  return __float_as_int(__a);
}
template <int = 0> __device__ int mul24(int __a, int __b) {
  return __mul24(__a, __b);
}
template <int = 0> __device__ unsigned umul24(unsigned __a, unsigned __b) {
  return __umul24(__a, __b);
}

#endif /* WEFT_CUDA_INTRINSICS_H */
