//===- Random.cpp - cuRAND's generators for the host ----------------------===//

#include "curand.h"
#include <algorithm>
#include <random>

struct curandGenerator_st {
  std::mt19937_64 Engine;
  cudaStream_t Stream = nullptr;
};

curandStatus_t curandCreateGenerator(curandGenerator_t *Generator,
                                     curandRngType_t Type) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (Type < CURAND_RNG_PSEUDO_DEFAULT ||
      Type > CURAND_RNG_PSEUDO_PHILOX4_32_10)
    return CURAND_STATUS_TYPE_ERROR;
  *Generator = new curandGenerator_st;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *Generator,
                                         curandRngType_t Type) {
  return curandCreateGenerator(Generator, Type);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t Generator) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  delete Generator;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t Generator,
                                                  unsigned long long Seed) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  Generator->Engine.seed(Seed);
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t Generator,
                               cudaStream_t Stream) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  Generator->Stream = Stream;
  return CURAND_STATUS_SUCCESS;
}

/// Fills \p Out once the work that may still use it is done.
template <class T, class Distribution>
static curandStatus_t generate(curandGenerator_t Generator, T *Out,
                               size_t Count, Distribution Draw) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (!Out && Count)
    return CURAND_STATUS_OUT_OF_RANGE;
  if (Generator->Stream ? cudaStreamSynchronize(Generator->Stream)
                        : cudaDeviceSynchronize())
    return CURAND_STATUS_PREEXISTING_FAILURE;
  std::generate_n(Out, Count, [&] { return Draw(Generator->Engine); });
  return CURAND_STATUS_SUCCESS;
}

template <class T> static T drawUniform(std::mt19937_64 &Engine) {
  constexpr int Bits = std::numeric_limits<T>::digits;
  return T((Engine() >> (64 - Bits)) + 1) / T(1ULL << Bits);
}

curandStatus_t curandGenerate(curandGenerator_t Generator, unsigned *Out,
                              size_t Count) {
  return generate(Generator, Out, Count,
                  std::uniform_int_distribution<unsigned>());
}

curandStatus_t curandGenerateUniform(curandGenerator_t Generator, float *Out,
                                     size_t Count) {
  return generate(Generator, Out, Count, drawUniform<float>);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t Generator,
                                           double *Out, size_t Count) {
  return generate(Generator, Out, Count, drawUniform<double>);
}

curandStatus_t curandGenerateNormal(curandGenerator_t Generator, float *Out,
                                    size_t Count, float Mean, float Deviation) {
  return generate(Generator, Out, Count,
                  std::normal_distribution(Mean, Deviation));
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t Generator,
                                          double *Out, size_t Count,
                                          double Mean, double Deviation) {
  return generate(Generator, Out, Count,
                  std::normal_distribution(Mean, Deviation));
}
