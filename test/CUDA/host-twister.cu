// The expected numbers are those of NVIDIA's library, run on the host.
// RUN: weft-nvcc %s -o %t -lcurand && %t | FileCheck --match-full-lines %s
#include <cstdio>
#include <curand.h>
#include <vector>

int main() {
  curandGenerator_t generator;
  curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_MT19937);
  curandSetPseudoRandomGeneratorSeed(generator, 0x123456789ab);
  // More than the states of all twisters hold.
  std::vector<unsigned> words(6000001);
  curandGenerate(generator, words.data(), words.size());
  unsigned hash = 0;
  for (unsigned word : words)
    hash = hash * 31 + word;
  printf("%08x %08x %08x\n", words[0], words[8], hash);

  float uniform[3], normal[3];
  double wide[3], wideNormal[3];
  curandGenerateUniform(generator, uniform, 3);
  curandGenerateUniformDouble(generator, wide, 3);
  curandGenerateNormal(generator, normal, 3, 1, 2);
  curandGenerateNormalDouble(generator, wideNormal, 3, 1, 2);
  for (int i = 0; i < 3; ++i)
    printf("%a %a %.4f %.12f\n", uniform[i], wide[i], normal[i], wideNormal[i]);
}

// CHECK: 3441e9db c63e3354 1a0724b4
// CHECK-NEXT: 0x1.6d25f2p-2 0x1.6819b923p-1 1.9069 0.472998344891
// CHECK-NEXT: 0x1.bed138p-1 0x1.29c2164bp-1 1.8386 -0.378726270801
// CHECK-NEXT: 0x1.8ae5dap-3 0x1.f03601acp-3 -2.1893 2.605680778199
