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
__device__ inline void __nanosleep(unsigned __ns) { __nvvm_nanosleep(__ns); }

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

/* --- Names from before CUDA 12 ------------------------------------------- */

/* As templates, they give way to a program's own. */
template <int = 0> __device__ void syncthreads() { __syncthreads(); }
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
