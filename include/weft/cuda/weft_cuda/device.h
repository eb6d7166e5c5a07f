/* What device code may use. Clang's own headers spell the math library as calls
 * of libdevice, which Weft knows. */

#ifndef WEFT_CUDA_DEVICE_H
#define WEFT_CUDA_DEVICE_H

#pragma clang system_header

/* Clang always compiles for its one choice of GPU. Programs see their own. */
#ifdef __CUDA_ARCH__
#undef __CUDA_ARCH__
#ifdef __WEFT_CUDA_ARCH__
#define __CUDA_ARCH__ __WEFT_CUDA_ARCH__
#else
#define __CUDA_ARCH__ 750
#endif
#endif

/* These must precede <cmath>, whose constexpr functions would otherwise count
 * as the device's too. */
#include <__clang_cuda_math_forward_declares.h>

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __NVCC__ 1

/* These find the lambdas whose type nvcc hides from the host. Here none is. */
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

#include "../cuda.h"
#include <assert.h>
#include <cmath>
#include <cstdlib>
#include <ctype.h>
#if __cplusplus >= 201103L
#include <initializer_list>
#endif
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <utility>

/* Errors, reports and debuggers should name the program's lines, not these. */
#pragma clang attribute push(__attribute__((nodebug)),                         \
                             apply_to = hasType(functionType))

/* The order matters. */
#include "indices.h"

/* For this one release, Clang calls libdevice where it would use inline PTX. */
#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION 9000
#include <__clang_cuda_libdevice_declares.h>

/* Names that Weft defines otherwise, or that CUDA leaves to programs. */
#define __trap __weft_unused_trap
#include <__clang_cuda_device_functions.h>
#undef __trap
#pragma pop_macro("CUDA_VERSION")

#define min __weft_unused_min
#define max __weft_unused_max
#define nextafterf __weft_unused_nextafterf
#define powi __weft_unused_powi
#include <__clang_cuda_math.h>
#undef min
#undef max
#undef nextafterf

#include "libdevice.h"
#include "math_overloads.h"

#include <__clang_cuda_cmath.h>
#undef powi

#include <__clang_cuda_complex_builtins.h>

#include "atomics.h"
#include "bessel.h"
#include "cache_hints.h"
#include "intrinsics.h"
#include "packed.h"
#include "repairs.h"
#include "warps.h"

extern "C" {

__device__ int printf(const char *, ...);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));

/* The 16 bytes that the running workset of a subgrid schedule was given. */
__device__ const void *
cudaSubgridWorksetData() __asm__("_Z17weft_workset_datav");

/* Ends the kernel with an error, which the next wait returns. */
#if defined(__WEFT_NVCC__) && defined(__CUDA_ARCH__)
__device__ void weft_cuda_fail(cudaError_t, const char *, const char *,
                               unsigned, const char *);
#endif

__device__ __attribute__((noreturn)) static inline void
__weft_fail(cudaError_t __error, const char *__condition, const char *__file,
            unsigned __line, const char *__function) {
#if defined(__WEFT_NVCC__) && defined(__CUDA_ARCH__)
  weft_cuda_fail(__error, __condition, __file, __line, __function);
  __nvvm_exit();
  __builtin_unreachable();
#else
  __builtin_trap();
#endif
}

__device__ __attribute__((noreturn)) static inline void __trap() {
  __weft_fail(cudaErrorLaunchFailure, 0, 0, 0, 0);
}

__device__ __attribute__((noreturn)) static inline void
__assert_fail(const char *__condition, const char *__file, unsigned __line,
              const char *__function) {
#ifndef __WEFT_NVCC__
  printf("%s:%u: %s: Assertion `%s` failed.\n", __file, __line, __function,
         __condition);
#endif
  __weft_fail(cudaErrorAssert, __condition, __file, __line, __function);
}

/* Thrust 1 names these in its code for dynamic parallelism, which is an error
 * only if a kernel reaches it. */
__host__ __device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance();
__device__ void *cudaGetParameterBuffer(size_t, size_t);
__device__ cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned,
                                        cudaStream_t);

__device__ inline void __cxa_pure_virtual() { __builtin_trap(); }

/* Clang calls this for a `<<<>>>`. Passing the block as plain numbers lets
 * weft-nvcc see which sizes to compile the kernel for. */
static __forceinline__ unsigned
__cudaPushCallConfiguration(dim3 __grid, dim3 __block, size_t __shared = 0,
                            cudaStream_t __stream = 0) {
  __attribute__((nomerge)) weft_cuda_push_configuration(
      __block.x, __block.y, __block.z, __grid, __shared, __stream);
  return 0;
}

} /* extern "C" */

#pragma clang attribute pop

namespace std {
using ::free;
using ::malloc;
} // namespace std

#include <new>

#endif /* WEFT_CUDA_DEVICE_H */
