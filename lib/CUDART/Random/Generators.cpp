//===- Generators.cpp - cuRAND's functions for the host -------------------===//

#include "Pseudorandom.h"
#include "Sobol.h"
#include "curand.h"
#include <cmath>
#include <numbers>
#include <variant>

using namespace weft::cuda;

using Sobol32 = Sobol<unsigned>;
using Sobol64 = Sobol<unsigned long long>;

struct curandGenerator_st {
  std::variant<Sobol32, Sobol64, Xorwow, MRG32k3a, Philox, MT19937> Numbers;
  uint64_t Seed = 0, Offset = 0;
  cudaStream_t Stream = nullptr;
};

template <typename T>
concept Quasirandom = std::same_as<T, Sobol32> || std::same_as<T, Sobol64>;

/// Calls \p Action with the generator's source of numbers.
static curandStatus_t withSource(curandGenerator_t Generator, auto Action) {
  return Generator ? std::visit(Action, Generator->Numbers)
                   : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *Generator,
                                     curandRngType_t Type) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  auto Create = [&](auto Numbers) {
    *Generator = new curandGenerator_st{std::move(Numbers)};
    return CURAND_STATUS_SUCCESS;
  };
  switch (Type) {
  case CURAND_RNG_PSEUDO_DEFAULT:
  case CURAND_RNG_PSEUDO_XORWOW:
    return Create(Xorwow(0, 0));
  case CURAND_RNG_PSEUDO_MRG32K3A:
    return Create(MRG32k3a(0, 0));
  case CURAND_RNG_PSEUDO_PHILOX4_32_10:
    return Create(Philox(0, 0));
  case CURAND_RNG_PSEUDO_MT19937:
    return Create(MT19937(0));
  case CURAND_RNG_QUASI_DEFAULT:
  case CURAND_RNG_QUASI_SOBOL32:
    return Create(Sobol32());
  case CURAND_RNG_QUASI_SOBOL64:
    return Create(Sobol64());
  default:
    return CURAND_STATUS_TYPE_ERROR;
  }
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
  return withSource(Generator, [&]<typename Source>(Source &Numbers) {
    if constexpr (Quasirandom<Source>)
      return CURAND_STATUS_TYPE_ERROR;
    else if constexpr (std::same_as<Source, MT19937>)
      Numbers = Source(Seed);
    else
      Numbers = Source(Seed, Generator->Offset);
    Generator->Seed = Seed;
    return CURAND_STATUS_SUCCESS;
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t Generator,
                                        unsigned long long Offset) {
  return withSource(Generator, [&]<typename Source>(Source &Numbers) {
    if constexpr (std::same_as<Source, MT19937>)
      return CURAND_STATUS_TYPE_ERROR;
    else if constexpr (Quasirandom<Source>)
      Numbers.NextPoint = Offset;
    else
      Numbers = Source(Generator->Seed, Offset);
    Generator->Offset = Offset;
    return CURAND_STATUS_SUCCESS;
  });
}

curandStatus_t
curandSetQuasiRandomGeneratorDimensions(curandGenerator_t Generator,
                                        unsigned Dimensions) {
  return withSource(Generator, [&]<typename Source>(Source &Numbers) {
    if constexpr (Quasirandom<Source>) {
      if (!Dimensions || Dimensions > MaxSobolDimensions)
        return CURAND_STATUS_OUT_OF_RANGE;
      Numbers.Dimensions = Dimensions;
      return CURAND_STATUS_SUCCESS;
    }
    return CURAND_STATUS_TYPE_ERROR;
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t Generator,
                                          curandOrdering_t Order) {
  return withSource(Generator, [&]<typename Source>(Source &) {
    bool IsDefault = Quasirandom<Source>
                         ? Order == CURAND_ORDERING_QUASI_DEFAULT
                         : Order == CURAND_ORDERING_PSEUDO_DEFAULT ||
                               (Order == CURAND_ORDERING_PSEUDO_BEST &&
                                !std::same_as<Source, MT19937>);
    return IsDefault ? CURAND_STATUS_SUCCESS : CURAND_STATUS_OUT_OF_RANGE;
  });
}

/// A subsequence begins when it is first needed.
curandStatus_t curandGenerateSeeds(curandGenerator_t Generator) {
  return Generator ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandSetStream(curandGenerator_t Generator,
                               cudaStream_t Stream) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  Generator->Stream = Stream;
  return CURAND_STATUS_SUCCESS;
}

/// Calls \p Fill with the source, once the work that may use \p Out is done.
static curandStatus_t generate(curandGenerator_t Generator, const void *Out,
                               size_t Count, auto Fill) {
  return withSource(Generator, [&]<typename Source>(Source &Numbers) {
    if (!Out && Count)
      return CURAND_STATUS_OUT_OF_RANGE;
    if constexpr (Quasirandom<Source>)
      if (Count % Numbers.Dimensions)
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    if (Generator->Stream ? cudaStreamSynchronize(Generator->Stream)
                          : cudaDeviceSynchronize())
      return CURAND_STATUS_PREEXISTING_FAILURE;
    return Fill(Numbers);
  });
}

/// Stores what \p Draw takes from the generator of each result.
template <typename Source, typename T>
static curandStatus_t drawEach(Source &Numbers, T *Out, size_t Count,
                               auto Draw) {
  if constexpr (Quasirandom<Source>)
    Numbers.fill(Out, Count, Draw);
  else
    for (size_t I = 0; I != Count; ++I)
      Out[I] = Draw(Numbers.next(sizeof(T) / 4));
  return CURAND_STATUS_SUCCESS;
}

template <typename T>
static curandStatus_t generateWords(curandGenerator_t Generator, T *Out,
                                    size_t Count) {
  return generate(Generator, Out, Count, [&]<typename Source>(Source &Numbers) {
    if constexpr (std::same_as<Source, Sobol64> != (sizeof(T) == 8))
      return CURAND_STATUS_TYPE_ERROR;
    else
      return drawEach(Numbers, Out, Count,
                      [](auto &From) { return From.__word(); });
  });
}

template <typename T>
static curandStatus_t generateUniform(curandGenerator_t Generator, T *Out,
                                      size_t Count) {
  return generate(Generator, Out, Count, [&](auto &Numbers) {
    return drawEach(Numbers, Out, Count, [](auto &From) {
      T Drawn;
      From.__draw(Drawn);
      return Drawn;
    });
  });
}

template <typename T>
static curandStatus_t drawNormals(auto &Numbers, T *Out, size_t Count) {
  if (Count % 2)
    return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  for (size_t I = 0; I != Count; I += 2)
    __weft::__draw_normals(Numbers.next(sizeof(T) / 4), Out[I], Out[I + 1]);
  return CURAND_STATUS_SUCCESS;
}

/// Here a call may begin and end in the middle of a pair.
template <typename T>
static curandStatus_t drawNormals(Philox &Numbers, T *Out, size_t Count) {
  T Pair[2] = {};
  for (size_t I = 0; I != Count; ++I) {
    auto [Generator, Half] = Numbers.nextOfPair(sizeof(T) / 4);
    if (Half == 0 || I == 0)
      __weft::__draw_normals(Generator, Pair[0], Pair[1]);
    Out[I] = Pair[Half];
  }
  return CURAND_STATUS_SUCCESS;
}

/// The inverse of the normal distribution function: formula 26.2.23 of
/// Abramowitz and Stegun, and then Halley's method.
static double findQuantile(double Chance) {
  using namespace std::numbers;
  double Tail = std::min(Chance, 1 - Chance);
  double T = std::sqrt(-2 * std::log(Tail));
  double X = T - (2.515517 + T * (0.802853 + T * 0.010328)) /
                     (1 + T * (1.432788 + T * (0.189269 + T * 0.001308)));
  for (int Round = 0; Round != 2; ++Round) {
    double Density = std::exp(-X * X / 2) * inv_sqrtpi / sqrt2;
    double Step = (std::erfc(X / sqrt2) / 2 - Tail) / Density;
    X += Step / (1 - X * Step / 2);
  }
  return Chance < 0.5 ? -X : X;
}

template <typename T>
static curandStatus_t drawNormals(MT19937 &Numbers, T *Out, size_t Count) {
  return drawEach(Numbers, Out, Count, [](MT19937 &From) {
    double Chance = 0;
    From.__draw(Chance);
    return T(findQuantile(Chance));
  });
}

template <typename T, typename Word>
static curandStatus_t drawNormals(Sobol<Word> &Numbers, T *Out, size_t Count) {
  return drawEach(Numbers, Out, Count, [](auto &From) {
    bool IsUpper = false;
    double Lower = findQuantile(From.template __draw_tail<T>(IsUpper));
    return T(IsUpper ? -Lower : Lower);
  });
}

template <typename T>
static curandStatus_t generateNormal(curandGenerator_t Generator, T *Out,
                                     size_t Count, T Mean, T Deviation) {
  return generate(Generator, Out, Count, [&](auto &Numbers) {
    if (curandStatus_t Error = drawNormals(Numbers, Out, Count))
      return Error;
    for (size_t I = 0; I != Count; ++I)
      Out[I] = Mean + Deviation * Out[I];
    return CURAND_STATUS_SUCCESS;
  });
}

template <typename T>
static curandStatus_t generateLogNormal(curandGenerator_t Generator, T *Out,
                                        size_t Count, T Mean, T Deviation) {
  if (curandStatus_t Error =
          generateNormal(Generator, Out, Count, Mean, Deviation))
    return Error;
  for (size_t I = 0; I != Count; ++I)
    Out[I] = std::exp(Out[I]);
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerate(curandGenerator_t Generator, unsigned *Out,
                              size_t Count) {
  return generateWords(Generator, Out, Count);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t Generator,
                                      unsigned long long *Out, size_t Count) {
  return generateWords(Generator, Out, Count);
}

curandStatus_t curandGenerateUniform(curandGenerator_t Generator, float *Out,
                                     size_t Count) {
  return generateUniform(Generator, Out, Count);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t Generator,
                                           double *Out, size_t Count) {
  return generateUniform(Generator, Out, Count);
}

curandStatus_t curandGenerateNormal(curandGenerator_t Generator, float *Out,
                                    size_t Count, float Mean, float Deviation) {
  return generateNormal(Generator, Out, Count, Mean, Deviation);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t Generator,
                                          double *Out, size_t Count,
                                          double Mean, double Deviation) {
  return generateNormal(Generator, Out, Count, Mean, Deviation);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t Generator, float *Out,
                                       size_t Count, float Mean,
                                       float Deviation) {
  return generateLogNormal(Generator, Out, Count, Mean, Deviation);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t Generator,
                                             double *Out, size_t Count,
                                             double Mean, double Deviation) {
  return generateLogNormal(Generator, Out, Count, Mean, Deviation);
}

template <typename Word, size_t Bits>
static curandStatus_t getDirections(Word (**Vectors)[Bits], bool IsKnownSet) {
  if (!Vectors || !IsKnownSet)
    return CURAND_STATUS_OUT_OF_RANGE;
  *Vectors = reinterpret_cast<Word(*)[Bits]>(getSobolDirections<Word>());
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t **Vectors,
                                           curandDirectionVectorSet_t Set) {
  return getDirections(Vectors, Set == CURAND_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t **Vectors,
                                           curandDirectionVectorSet_t Set) {
  return getDirections(Vectors, Set == CURAND_DIRECTION_VECTORS_64_JOEKUO6);
}
