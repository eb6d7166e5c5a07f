/* CUDA's keywords. To any other compiler, those that place code mean nothing.
 */

#ifndef WEFT_CUDA_HOST_DEFINES_H
#define WEFT_CUDA_HOST_DEFINES_H

/* Libraries test the guards of NVIDIA's headers. */
#define __HOST_DEFINES_H__

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#endif

/* The host and the kernels share every device variable, so only the runtime
 * needs to know which are managed. */
#if defined(__WEFT_NVCC__) && !defined(__CUDA_ARCH__)
#define __managed__ __device__ __attribute__((annotate("weft.cuda.managed")))
#else
#define __managed__ __device__
#endif

/* Weft's other commands choose a kernel's blocks themselves. */
#ifdef __WEFT_NVCC__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __launch_bounds__(...)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__ __inline__
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#define __maxnreg__(n)
#define __grid_constant__
#define __device_builtin__
#define CUDARTAPI
#define CUDART_CB

#endif /* WEFT_CUDA_HOST_DEFINES_H */
