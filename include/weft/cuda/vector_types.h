/* CUDA's vector types, with its sizes and alignments. */

#ifndef WEFT_CUDA_VECTOR_TYPES_H
#define WEFT_CUDA_VECTOR_TYPES_H

#define __VECTOR_TYPES_H__

#include "host_defines.h"

#define WEFT_CUDA_FOR_EACH_ELEMENT(X)                                          \
  X(char, signed char)                                                         \
  X(uchar, unsigned char)                                                      \
  X(short, short)                                                              \
  X(ushort, unsigned short)                                                    \
  X(int, int)                                                                  \
  X(uint, unsigned int)                                                        \
  X(long, long)                                                                \
  X(ulong, unsigned long)                                                      \
  X(longlong, long long)                                                       \
  X(ulonglong, unsigned long long)                                             \
  X(float, float)                                                              \
  X(double, double)

#define WEFT_CUDA_VECTOR_TYPES(name, T)                                        \
  typedef struct name##1 { T x; }                                              \
  name##1;                                                                     \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; }                  \
  name##2;                                                                     \
  typedef struct name##3 { T x, y, z; }                                        \
  name##3;                                                                     \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {       \
    T x, y, z, w;                                                              \
  }                                                                            \
  name##4;
WEFT_CUDA_FOR_EACH_ELEMENT(WEFT_CUDA_VECTOR_TYPES)
#undef WEFT_CUDA_VECTOR_TYPES

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
#if __cplusplus >= 201103L
#define WEFT_CUDA_CONSTEXPR constexpr
#else
#define WEFT_CUDA_CONSTEXPR
#endif
  __host__ __device__ WEFT_CUDA_CONSTEXPR dim3(unsigned int __x = 1,
                                               unsigned int __y = 1,
                                               unsigned int __z = 1)
      : x(__x), y(__y), z(__z) {}
  __host__ __device__ WEFT_CUDA_CONSTEXPR dim3(uint3 __v)
      : x(__v.x), y(__v.y), z(__v.z) {}
  __host__ __device__ operator uint3() const {
    uint3 __v = {x, y, z};
    return __v;
  }
#undef WEFT_CUDA_CONSTEXPR
#endif
} dim3;

#endif /* WEFT_CUDA_VECTOR_TYPES_H */
