/* NVIDIA's profilers cannot attach to Weft, so there is nothing to switch. */

#ifndef WEFT_CUDA_PROFILER_API_H
#define WEFT_CUDA_PROFILER_API_H

#include "driver_types.h"

static __inline__ cudaError_t cudaProfilerStart(void) { return cudaSuccess; }
static __inline__ cudaError_t cudaProfilerStop(void) { return cudaSuccess; }

#endif /* WEFT_CUDA_PROFILER_API_H */
