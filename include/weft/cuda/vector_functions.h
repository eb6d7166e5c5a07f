/* make_float4 and its kin. */

#ifndef WEFT_CUDA_VECTOR_FUNCTIONS_H
#define WEFT_CUDA_VECTOR_FUNCTIONS_H

#include "vector_types.h"

#define WEFT_CUDA_MAKER(type, params, ...)                                     \
  static __inline__ __host__ __device__ type make_##type params {              \
    type __v = {__VA_ARGS__};                                                  \
    return __v;                                                                \
  }
#define WEFT_CUDA_MAKERS(name, T)                                              \
  WEFT_CUDA_MAKER(name##1, (T __x), __x)                                       \
  WEFT_CUDA_MAKER(name##2, (T __x, T __y), __x, __y)                           \
  WEFT_CUDA_MAKER(name##3, (T __x, T __y, T __z), __x, __y, __z)               \
  WEFT_CUDA_MAKER(name##4, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)
WEFT_CUDA_FOR_EACH_ELEMENT(WEFT_CUDA_MAKERS)
#undef WEFT_CUDA_MAKERS
#undef WEFT_CUDA_MAKER

#endif /* WEFT_CUDA_VECTOR_FUNCTIONS_H */
