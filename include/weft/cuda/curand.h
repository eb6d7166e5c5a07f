/* cuRAND's pseudorandom generators for the host. The numbers are cuRAND's. */

#ifndef WEFT_CUDA_CURAND_H
#define WEFT_CUDA_CURAND_H

#include "cuda_runtime.h"

/* Programs test for this name before they use curandStatus_t. */
#define CURAND_H_

typedef enum curandStatus {
  CURAND_STATUS_SUCCESS = 0,
  CURAND_STATUS_NOT_INITIALIZED = 101,
  CURAND_STATUS_TYPE_ERROR = 103,
  CURAND_STATUS_OUT_OF_RANGE = 104,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE = 105,
  CURAND_STATUS_PREEXISTING_FAILURE = 202
} curandStatus_t;

typedef enum curandRngType {
  CURAND_RNG_PSEUDO_DEFAULT = 100,
  CURAND_RNG_PSEUDO_XORWOW = 101,
  CURAND_RNG_PSEUDO_MRG32K3A = 121,
#if defined(__clang__) || __GNUC__ >= 12
  /* Its parameters are tables of NVIDIA's. */
  CURAND_RNG_PSEUDO_MTGP32
  __attribute__((unavailable("Weft does not support MTGP32"))) = 141,
#endif
  CURAND_RNG_PSEUDO_MT19937 = 142,
  CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161
} curandRngType_t;

typedef struct curandGenerator_st *curandGenerator_t;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

curandStatus_t curandCreateGenerator(curandGenerator_t *generator,
                                     curandRngType_t type);
curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator,
                                         curandRngType_t type);
curandStatus_t curandDestroyGenerator(curandGenerator_t generator);
curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed);
curandStatus_t curandSetStream(curandGenerator_t generator,
                               cudaStream_t stream);

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned int *out,
                              size_t count);
/* In (0, 1]. */
curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out,
                                     size_t count);
curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator,
                                           double *out, size_t count);
curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *out,
                                    size_t count, float mean, float deviation);
curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator,
                                          double *out, size_t count,
                                          double mean, double deviation);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* WEFT_CUDA_CURAND_H */
