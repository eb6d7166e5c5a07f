/* Makers of the structs that describe pitched memory. */

#ifndef WEFT_CUDA_DRIVER_FUNCTIONS_H
#define WEFT_CUDA_DRIVER_FUNCTIONS_H

#include "driver_types.h"

static __inline__ struct cudaPitchedPtr
make_cudaPitchedPtr(void *__ptr, size_t __pitch, size_t __x, size_t __y) {
  struct cudaPitchedPtr __result = {__ptr, __pitch, __x, __y};
  return __result;
}

static __inline__ struct cudaPos make_cudaPos(size_t __x, size_t __y,
                                              size_t __z) {
  struct cudaPos __result = {__x, __y, __z};
  return __result;
}

static __inline__ struct cudaExtent make_cudaExtent(size_t __x, size_t __y,
                                                    size_t __z) {
  struct cudaExtent __result = {__x, __y, __z};
  return __result;
}

#endif /* WEFT_CUDA_DRIVER_FUNCTIONS_H */
