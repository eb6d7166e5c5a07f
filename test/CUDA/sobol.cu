// Kernels draw what the host's generator does.
// RUN: weft-nvcc %s -o %t -lcurand && %t | FileCheck --match-full-lines %s

#include "Inputs/expect.h"
#include <curand_kernel.h>

constexpr int axes = 70, points = 50, count = axes * points, offset = 1000;

template <class State, class Word>
__global__ void draw(Word *directions, Word *words, float *uniform,
                     double *wide, double *normal) {
  State first;
  curand_init(directions + threadIdx.x * 8 * sizeof(Word), offset - 7, &first);
  skipahead(7, &first);
  State second = first, third = first, fourth = first;
  for (int i = threadIdx.x * points; i < (threadIdx.x + 1) * points; ++i) {
    words[i] = curand(&first);
    uniform[i] = curand_uniform(&second);
    wide[i] = curand_uniform_double(&third);
    normal[i] = curand_normal_double(&fourth);
  }
}

template <class State, class Word, class Generate>
void compare(curandRngType_t type, Word *table, Generate generateWords) {
  Word *directions =
      filled<Word>(axes * 8 * sizeof(Word), [&](int i) { return table[i]; });
  Word *words = zeros<Word>(2 * count);
  float *uniform = zeros<float>(2 * count);
  double *wide = zeros<double>(2 * count), *normal = zeros<double>(2 * count);
  draw<State><<<1, axes>>>(directions, words, uniform, wide, normal);

  curandGenerator_t generator;
  curandCreateGenerator(&generator, type);
  curandSetQuasiRandomGeneratorDimensions(generator, axes);
  auto rewound = [&] {
    curandSetGeneratorOffset(generator, offset);
    return generator;
  };
  generateWords(rewound(), words + count, count);
  curandGenerateUniform(rewound(), uniform + count, count);
  curandGenerateUniformDouble(rewound(), wide + count, count);
  curandGenerateNormalDouble(rewound(), normal + count, count, 0, 1);
  expect("words", words, count, [&](int i) { return words[count + i]; });
  expect("uniform", uniform, count, [&](int i) { return uniform[count + i]; });
  expect("wide", wide, count, [&](int i) { return wide[count + i]; });
  expect("normal", normal, count, [&](int i) {
    return fabs(normal[i] - normal[count + i]) < 1e-12 ? normal[i] : NAN;
  });
  printf("part of a point: %d\n", curandGenerateUniform(generator, uniform, 3));
}

int main() {
  curandDirectionVectors32_t *narrow;
  curandDirectionVectors64_t *wide;
  curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
  curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
  compare<curandStateSobol32>(CURAND_RNG_QUASI_SOBOL32, *narrow,
                              curandGenerate);
  compare<curandStateSobol64>(CURAND_RNG_QUASI_SOBOL64, *wide,
                              curandGenerateLongLong);
}

// CHECK: words: ok
// CHECK-NEXT: uniform: ok
// CHECK-NEXT: wide: ok
// CHECK-NEXT: normal: ok
// CHECK-NEXT: part of a point: 105
// CHECK-NEXT: words: ok
// CHECK-NEXT: uniform: ok
// CHECK-NEXT: wide: ok
// CHECK-NEXT: normal: ok
// CHECK-NEXT: part of a point: 105
