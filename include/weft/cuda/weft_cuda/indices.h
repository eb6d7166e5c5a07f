/* threadIdx and its kin are ordinary objects. Weft's compiler knows them by
 * their symbols, and gives each thread its own. */

#ifndef WEFT_CUDA_INDICES_H
#define WEFT_CUDA_INDICES_H

#ifdef __CUDA_ARCH__
#define WEFT_CUDA_INDEX(T, name, reg)                                          \
  extern const __device__ T name __asm__("__weft_" #reg);
#else
/* A function that is also the host's may name them. Being weak, they are no
 * constants that Clang would warn of dividing by. */
#define WEFT_CUDA_INDEX(T, name, reg)                                          \
  __attribute__((weak, visibility("hidden"))) extern const T name __asm__(     \
      "__weft_host_" #reg) = {0, 0, 0};
#endif
WEFT_CUDA_INDEX(uint3, threadIdx, tid)
WEFT_CUDA_INDEX(uint3, blockIdx, ctaid)
WEFT_CUDA_INDEX(dim3, blockDim, ntid)
WEFT_CUDA_INDEX(dim3, gridDim, nctaid)
#undef WEFT_CUDA_INDEX

__device__ const int warpSize = 32;

#endif /* WEFT_CUDA_INDICES_H */
