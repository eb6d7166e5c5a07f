/* NVIDIA's header of this name computes the occupancy of its GPUs from their
 * register files. Thrust includes it and uses nothing of it. */

#ifndef WEFT_CUDA_OCCUPANCY_H
#define WEFT_CUDA_OCCUPANCY_H

#include "cuda_runtime.h"

#ifdef __cplusplus
#define WEFT_CUDA_CALCULATOR                                                   \
  WEFT_CUDA_LACKS("the occupancy calculator; use cudaOccupancyMax*")
struct WEFT_CUDA_CALCULATOR cudaOccDeviceProp;
struct WEFT_CUDA_CALCULATOR cudaOccDeviceState;
struct WEFT_CUDA_CALCULATOR cudaOccFuncAttributes;
struct WEFT_CUDA_CALCULATOR cudaOccResult;
#undef WEFT_CUDA_CALCULATOR
#endif

#endif /* WEFT_CUDA_OCCUPANCY_H */
