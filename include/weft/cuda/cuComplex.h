/* Complex numbers as pairs. */

#ifndef WEFT_CUDA_COMPLEX_H
#define WEFT_CUDA_COMPLEX_H

#include "vector_functions.h"
#include <math.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define WEFT_CUDA_INLINE static __inline__ __host__ __device__
#define WEFT_CUDA_COMPLEX(Z, T, f)                                             \
  WEFT_CUDA_INLINE Z make_##Z(T __re, T __im) {                                \
    return make_##T##2(__re, __im);                                            \
  }                                                                            \
  WEFT_CUDA_INLINE T cuCreal##f(Z __a) { return __a.x; }                       \
  WEFT_CUDA_INLINE T cuCimag##f(Z __a) { return __a.y; }                       \
  WEFT_CUDA_INLINE T cuCabs##f(Z __a) { return hypot##f(__a.x, __a.y); }       \
  WEFT_CUDA_INLINE Z cuConj##f(Z __a) { return make_##Z(__a.x, -__a.y); }      \
  WEFT_CUDA_INLINE Z cuCadd##f(Z __a, Z __b) {                                 \
    return make_##Z(__a.x + __b.x, __a.y + __b.y);                             \
  }                                                                            \
  WEFT_CUDA_INLINE Z cuCsub##f(Z __a, Z __b) {                                 \
    return make_##Z(__a.x - __b.x, __a.y - __b.y);                             \
  }                                                                            \
  WEFT_CUDA_INLINE Z cuCmul##f(Z __a, Z __b) {                                 \
    return make_##Z(__a.x * __b.x - __a.y * __b.y,                             \
                    __a.x * __b.y + __a.y * __b.x);                            \
  }                                                                            \
  WEFT_CUDA_INLINE Z cuCfma##f(Z __a, Z __b, Z __c) {                          \
    return cuCadd##f(cuCmul##f(__a, __b), __c);                                \
  }                                                                            \
  /* By the unit divisor, so that no square overflows. */                      \
  WEFT_CUDA_INLINE Z cuCdiv##f(Z __a, Z __b) {                                 \
    T __length = cuCabs##f(__b);                                               \
    Z __turned =                                                               \
        cuCmul##f(__a, make_##Z(__b.x / __length, -__b.y / __length));         \
    return make_##Z(__turned.x / __length, __turned.y / __length);             \
  }
WEFT_CUDA_COMPLEX(cuFloatComplex, float, f)
WEFT_CUDA_COMPLEX(cuDoubleComplex, double, )
#undef WEFT_CUDA_COMPLEX

WEFT_CUDA_INLINE cuComplex make_cuComplex(float __re, float __im) {
  return make_float2(__re, __im);
}
WEFT_CUDA_INLINE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __a) {
  return make_double2(__a.x, __a.y);
}
WEFT_CUDA_INLINE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __a) {
  return make_float2((float)__a.x, (float)__a.y);
}
#undef WEFT_CUDA_INLINE

#endif /* WEFT_CUDA_COMPLEX_H */
