/* threadIdx and its kin. Unlike Clang's, they may be copied, and named in a
 * function that is also the host's. */

#ifndef WEFT_CUDA_INDICES_H
#define WEFT_CUDA_INDICES_H

#ifdef __CUDA_ARCH__
#define WEFT_CUDA_READ(name) __nvvm_read_ptx_sreg_##name()
#else
#define WEFT_CUDA_READ(name) 0
#endif

#define WEFT_CUDA_AXIS(reg, axis)                                              \
  __declspec(property(get = __get_##axis)) unsigned axis;                      \
  static __host__ __device__ __forceinline__ unsigned __get_##axis() {         \
    return WEFT_CUDA_READ(reg##_##axis);                                       \
  }
#define WEFT_CUDA_INDEX(name, reg)                                             \
  struct __weft_##name {                                                       \
    WEFT_CUDA_AXIS(reg, x)                                                     \
    WEFT_CUDA_AXIS(reg, y)                                                     \
    WEFT_CUDA_AXIS(reg, z)                                                     \
    __host__ __device__ operator dim3() const { return dim3(x, y, z); }        \
    __host__ __device__ operator uint3() const { return make_uint3(x, y, z); } \
  };                                                                           \
  extern const __device__ __attribute__((weak)) __weft_##name name;
WEFT_CUDA_INDEX(threadIdx, tid)
WEFT_CUDA_INDEX(blockIdx, ctaid)
WEFT_CUDA_INDEX(blockDim, ntid)
WEFT_CUDA_INDEX(gridDim, nctaid)
#undef WEFT_CUDA_INDEX
#undef WEFT_CUDA_AXIS
#undef WEFT_CUDA_READ

__device__ const int warpSize = 32;

#endif /* WEFT_CUDA_INDICES_H */
