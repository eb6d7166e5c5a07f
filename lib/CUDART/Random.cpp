//===- Random.cpp - cuRAND's generators for the host ----------------------===//
//
// As in cuRAND's default ordering, successive results come from many
// subsequences in turn.
//
//===----------------------------------------------------------------------===//

#include "Twisters.h"
#include "curand.h"
#include "weft_cuda/generators.h"
#include <cmath>
#include <numbers>
#include <utility>
#include <variant>
#include <vector>

namespace {

/// Each subsequence gives one result, or one pair of normal ones.
template <typename Generator, size_t Subsequences> class InTurn {
public:
  explicit InTurn(uint64_t Seed) { Fresh.__seed(Seed); }

  /// The generator of the next result, which takes \p Words words.
  Generator &next(size_t /*Words*/) {
    if (Turn == Begun.size()) {
      Begun.push_back(Fresh);
      Fresh.__skip_subsequences(1);
    }
    return Begun[std::exchange(Turn, (Turn + 1) % Subsequences)];
  }

private:
  Generator Fresh = {};
  std::vector<Generator> Begun;
  size_t Turn = 0;
};

/// Each subsequence gives four results, which may belong to different calls.
class PhiloxInTurn {
public:
  explicit PhiloxInTurn(uint64_t Seed) : Subsequences(Seed) {}

  __weft::__philox &next(size_t Words) {
    if (Place == 0)
      Own = &Subsequences.next(Words);
    Current = *Own;
    Current.__skip(Place * Words);
    if (++Place == 4)
      Own->__skip(std::exchange(Place, 0) * Words);
    return Current;
  }

  /// The generator of the pair that the next result is in, and its place there.
  std::pair<__weft::__philox, size_t> nextOfPair(size_t Words) {
    if (Place % 2 == 0)
      return {next(Words), 0};
    __weft::__philox Pair = *Own;
    Pair.__skip((Place - 1) * Words);
    next(Words);
    return {Pair, 1};
  }

private:
  InTurn<__weft::__philox, 65536> Subsequences;
  __weft::__philox *Own = nullptr, Current = {};
  size_t Place = 0;
};

/// Each result of any type is made from one word.
class MT19937 {
public:
  explicit MT19937(uint64_t Seed) : Words(Seed) {}
  MT19937 &next(size_t /*Words*/) { return *this; }
  // NOLINTBEGIN(*-identifier*): the other generators have these names.
  unsigned __word() { return Words.next(); }
  void __draw(float &X) { X = __weft::__unit_float(__word()); }
  void __draw(double &X) { X = (__word() + 0.5) / 0x1p32; }
  // NOLINTEND(*-identifier*)

private:
  weft::cuda::Twisters Words;
};

using Source =
    std::variant<InTurn<__weft::__xorwow, 4096>,
                 InTurn<__weft::__mrg32k3a, 81920>, PhiloxInTurn, MT19937>;

} // namespace

struct curandGenerator_st {
  curandRngType_t Type;
  Source Numbers;
  cudaStream_t Stream = nullptr;
};

static Source seed(curandRngType_t Type, uint64_t Seed) {
  switch (Type) {
  case CURAND_RNG_PSEUDO_DEFAULT:
  case CURAND_RNG_PSEUDO_XORWOW:
    return Source(std::in_place_index<0>, Seed);
  case CURAND_RNG_PSEUDO_MRG32K3A:
    return Source(std::in_place_index<1>, Seed);
  case CURAND_RNG_PSEUDO_PHILOX4_32_10:
    return PhiloxInTurn(Seed);
  default:
    return MT19937(Seed);
  }
}

curandStatus_t curandCreateGenerator(curandGenerator_t *Generator,
                                     curandRngType_t Type) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (Type != CURAND_RNG_PSEUDO_DEFAULT && Type != CURAND_RNG_PSEUDO_XORWOW &&
      Type != CURAND_RNG_PSEUDO_MRG32K3A && Type != CURAND_RNG_PSEUDO_MT19937 &&
      Type != CURAND_RNG_PSEUDO_PHILOX4_32_10)
    return CURAND_STATUS_TYPE_ERROR;
  *Generator = new curandGenerator_st{Type, seed(Type, 0)};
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
  Generator->Numbers = seed(Generator->Type, Seed);
  return CURAND_STATUS_SUCCESS;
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
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (!Out && Count)
    return CURAND_STATUS_OUT_OF_RANGE;
  if (Generator->Stream ? cudaStreamSynchronize(Generator->Stream)
                        : cudaDeviceSynchronize())
    return CURAND_STATUS_PREEXISTING_FAILURE;
  std::visit(Fill, Generator->Numbers);
  return CURAND_STATUS_SUCCESS;
}

template <typename T>
static curandStatus_t generateUniform(curandGenerator_t Generator, T *Out,
                                      size_t Count) {
  return generate(Generator, Out, Count, [&](auto &Numbers) {
    for (size_t I = 0; I != Count; ++I)
      Numbers.next(sizeof(T) / 4).__draw(Out[I]);
  });
}

template <typename T>
static void drawNormals(auto &Numbers, T *Out, size_t Count) {
  for (size_t I = 0; I != Count; I += 2)
    __weft::__draw_normals(Numbers.next(sizeof(T) / 4), Out[I], Out[I + 1]);
}

/// Here a call may begin and end in the middle of a pair.
template <typename T>
static void drawNormals(PhiloxInTurn &Numbers, T *Out, size_t Count) {
  T Pair[2] = {};
  for (size_t I = 0; I != Count; ++I) {
    auto [Generator, Half] = Numbers.nextOfPair(sizeof(T) / 4);
    if (Half == 0 || I == 0)
      __weft::__draw_normals(Generator, Pair[0], Pair[1]);
    Out[I] = Pair[Half];
  }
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
static void drawNormals(MT19937 &Numbers, T *Out, size_t Count) {
  for (size_t I = 0; I != Count; ++I) {
    double Chance = 0;
    Numbers.__draw(Chance);
    Out[I] = T(findQuantile(Chance));
  }
}

template <typename T>
static curandStatus_t generateNormal(curandGenerator_t Generator, T *Out,
                                     size_t Count, T Mean, T Deviation) {
  if (Generator && Count % 2 &&
      Generator->Type != CURAND_RNG_PSEUDO_PHILOX4_32_10 &&
      Generator->Type != CURAND_RNG_PSEUDO_MT19937)
    return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  return generate(Generator, Out, Count, [&](auto &Numbers) {
    drawNormals(Numbers, Out, Count);
    for (size_t I = 0; I != Count; ++I)
      Out[I] = Mean + Deviation * Out[I];
  });
}

curandStatus_t curandGenerate(curandGenerator_t Generator, unsigned *Out,
                              size_t Count) {
  return generate(Generator, Out, Count, [&](auto &Numbers) {
    for (size_t I = 0; I != Count; ++I)
      Out[I] = Numbers.next(1).__word();
  });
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
