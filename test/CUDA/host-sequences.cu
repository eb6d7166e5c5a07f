// The expected numbers are those of NVIDIA's library, run on the host.
// RUN: weft-nvcc %s -o %t -lcurand && %t | FileCheck --match-full-lines %s
#include <cstdio>
#include <curand.h>
#include <vector>

int main() {
  // More than any generator has subsequences, and not a multiple of four.
  constexpr size_t count = 270002;
  std::vector<unsigned> words(count + 1);
  std::vector<float> uniform(count), normal(count);
  std::vector<double> wide(count), wideNormal(count);
  for (auto type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A,
                    CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    curandGenerator_t generator;
    curandCreateGeneratorHost(&generator, type);
    curandSetPseudoRandomGeneratorSeed(generator, 0x123456789ab);
    curandGenerate(generator, words.data(), count + 1);
    curandGenerateUniform(generator, uniform.data(), count);
    curandGenerateUniformDouble(generator, wide.data(), count);
    curandGenerateNormal(generator, normal.data(), count, 1, 2);
    curandGenerateNormalDouble(generator, wideNormal.data(), count, 1, 2);
    for (size_t i : {size_t(0), count - 1})
      printf("%08x %a %a %.3f %.9f\n", words[i], uniform[i], wide[i], normal[i],
             wideNormal[i]);
    printf("odd: %d\n",
           curandGenerateNormal(generator, normal.data(), 3, 0, 1));
    curandDestroyGenerator(generator);
  }
}

// CHECK: fa99cfdd 0x1.3eaa24p-1 0x1.3f300164b4c51p-2 2.190 -2.163500184
// CHECK-NEXT: 8cc9f30e 0x1.bfd0d4p-1 0x1.1462f3477b7a8p-1 2.802 -1.696422694
// CHECK-NEXT: odd: 105
// CHECK-NEXT: 01c3cab3 0x1.bcb698p-3 0x1.3588ab78b494p-1 0.454 -2.130368408
// CHECK-NEXT: b95761d4 0x1.0f647ap-1 0x1.0769b0130d48cp-2 2.132 3.545265463
// CHECK-NEXT: odd: 105
// CHECK-NEXT: b2e53028 0x1.023bd6p-2 0x1.b770181fcbc62p-1 -0.163 -1.181563336
// CHECK-NEXT: 8f8dfa40 0x1.b3f8e4p-1 0x1.bfc644fc22906p-3 6.847 0.318565942
// CHECK-NEXT: odd: 0
