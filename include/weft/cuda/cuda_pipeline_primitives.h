/* A thread's copies into shared memory. They are made at once, so there is
 * nothing to wait for. */

#ifndef WEFT_CUDA_PIPELINE_PRIMITIVES_H
#define WEFT_CUDA_PIPELINE_PRIMITIVES_H

#include "cuda_runtime.h"

#ifdef __CUDA__
/* The last __zeros bytes are cleared and not read. */
__device__ inline void __pipeline_memcpy_async(void *__to, const void *__from,
                                               size_t __size,
                                               size_t __zeros = 0) {
  __builtin_memcpy(__to, __from, __size - __zeros);
  __builtin_memset((char *)__to + __size - __zeros, 0, __zeros);
}
__device__ inline void __pipeline_commit() {}
__device__ inline void __pipeline_wait_prior(size_t) {}
#endif

#endif /* WEFT_CUDA_PIPELINE_PRIMITIVES_H */
