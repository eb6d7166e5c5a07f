// RUN: weft-nvcc %s -o %t -lcurand && %t | FileCheck --match-full-lines %s

#include "Inputs/expect.h"
#include <curand.h>

const int N = 100000;

template <class T>
void describe(const char *name, const T *data, double scale = 1) {
  double sum = 0, squares = 0;
  for (int i = 0; i < N; ++i) {
    sum += data[i] / scale;
    squares += data[i] / scale * data[i] / scale;
  }
  printf("%s %.1f %.1f\n", name, sum / N,
         sqrt(squares / N - sum / N * sum / N));
}

int main() {
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  float *first = zeros<float>(N), *second = zeros<float>(N);
  for (float *out : {first, second}) {
    curandSetPseudoRandomGeneratorSeed(generator, 7);
    curandGenerateUniform(generator, out, N);
  }
  // CHECK: same seed: ok
  expect("same seed", second, N, [&](int i) { return first[i]; });
  // CHECK: uniform 0.5 0.3
  describe("uniform", first);

  double *wide = zeros<double>(N);
  curandGenerateNormalDouble(generator, wide, N, 5, 2);
  // CHECK: normal 5.0 2.0
  describe("normal", wide);
  unsigned *words = zeros<unsigned>(N);
  curandGenerate(generator, words, N);
  // CHECK: words 0.5 0.3
  describe("words", words, 4294967296.0);
  return curandDestroyGenerator(generator);
}
