/* cuRAND's generators for the host. The numbers are cuRAND's. */

#ifndef WEFT_CUDA_CURAND_H
#define WEFT_CUDA_CURAND_H

#include "cuda_runtime.h"

/* Programs test for this name before they use curandStatus_t. */
#define CURAND_H_

typedef enum curandStatus {
  CURAND_STATUS_SUCCESS = 0,
  CURAND_STATUS_VERSION_MISMATCH = 100,
  CURAND_STATUS_NOT_INITIALIZED = 101,
  CURAND_STATUS_ALLOCATION_FAILED = 102,
  CURAND_STATUS_TYPE_ERROR = 103,
  CURAND_STATUS_OUT_OF_RANGE = 104,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE = 105,
  CURAND_STATUS_DOUBLE_PRECISION_REQUIRED = 106,
  CURAND_STATUS_LAUNCH_FAILURE = 201,
  CURAND_STATUS_PREEXISTING_FAILURE = 202,
  CURAND_STATUS_INITIALIZATION_FAILED = 203,
  CURAND_STATUS_ARCH_MISMATCH = 204,
  CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;

#define WEFT_CUDA_FEATURE "scrambled Sobol sequences"
typedef enum curandRngType {
  CURAND_RNG_PSEUDO_DEFAULT = 100,
  CURAND_RNG_PSEUDO_XORWOW = 101,
  CURAND_RNG_PSEUDO_MRG32K3A = 121,
  /* Its parameters are tables of NVIDIA's. */
  CURAND_RNG_PSEUDO_MTGP32 WEFT_CUDA_LACKS("MTGP32") = 141,
  CURAND_RNG_PSEUDO_MT19937 = 142,
  CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
  CURAND_RNG_QUASI_DEFAULT = 200,
  CURAND_RNG_QUASI_SOBOL32 = 201,
  CURAND_RNG_QUASI_SOBOL64 = 203,
  /* The scrambled directions are tables of NVIDIA's. */
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 WEFT_CUDA_LACKS(WEFT_CUDA_FEATURE) = 202,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL64 WEFT_CUDA_LACKS(WEFT_CUDA_FEATURE) = 204
} curandRngType_t;

typedef enum curandDirectionVectorSet {
  CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6 WEFT_CUDA_LACKS(
      WEFT_CUDA_FEATURE),
  CURAND_DIRECTION_VECTORS_64_JOEKUO6,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6 WEFT_CUDA_LACKS(
      WEFT_CUDA_FEATURE)
} curandDirectionVectorSet_t;

WEFT_CUDA_NO_TYPE(curandStateScrambledSobol32)
WEFT_CUDA_NO_TYPE(curandStateScrambledSobol32_t)
WEFT_CUDA_NO_TYPE(curandStateScrambledSobol64)
WEFT_CUDA_NO_TYPE(curandStateScrambledSobol64_t)
#undef WEFT_CUDA_FEATURE

#define WEFT_CUDA_FEATURE "cuRAND's other orderings"
typedef enum curandOrdering {
  CURAND_ORDERING_PSEUDO_BEST = 100,
  CURAND_ORDERING_PSEUDO_DEFAULT,
  CURAND_ORDERING_PSEUDO_SEEDED WEFT_CUDA_LACKS(WEFT_CUDA_FEATURE),
  CURAND_ORDERING_PSEUDO_LEGACY WEFT_CUDA_LACKS(WEFT_CUDA_FEATURE),
  CURAND_ORDERING_PSEUDO_DYNAMIC WEFT_CUDA_LACKS(WEFT_CUDA_FEATURE),
  CURAND_ORDERING_QUASI_DEFAULT = 201
} curandOrdering_t;
#undef WEFT_CUDA_FEATURE

typedef unsigned int curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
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
curandStatus_t
curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                        unsigned int dimensions);
curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator,
                                        unsigned long long offset);
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator,
                                          curandOrdering_t order);
curandStatus_t curandGenerateSeeds(curandGenerator_t generator);
curandStatus_t curandSetStream(curandGenerator_t generator,
                               cudaStream_t stream);

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned int *out,
                              size_t count);
curandStatus_t curandGenerateLongLong(curandGenerator_t generator,
                                      unsigned long long *out, size_t count);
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
curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *out,
                                       size_t count, float mean,
                                       float deviation);
curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator,
                                             double *out, size_t count,
                                             double mean, double deviation);

/* One for each of 20,000 dimensions. */
curandStatus_t
curandGetDirectionVectors32(curandDirectionVectors32_t *vectors[],
                            curandDirectionVectorSet_t set);
curandStatus_t
curandGetDirectionVectors64(curandDirectionVectors64_t *vectors[],
                            curandDirectionVectorSet_t set);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* WEFT_CUDA_CURAND_H */
