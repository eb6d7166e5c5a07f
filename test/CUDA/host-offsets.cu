// The expected numbers are those of NVIDIA's library, run on the host.
// RUN: weft-nvcc %s -o %t -lcurand && %t | FileCheck --match-full-lines %s
#include <cstdio>
#include <curand.h>
#include <vector>

// More than any generator has subsequences.
constexpr size_t count = 270002;

template <class T, class Generate>
void show(curandGenerator_t generator, const char *format, Generate generate) {
  std::vector<T> out(count);
  for (unsigned long long offset : {3ull, 12345678901ull}) {
    curandSetGeneratorOffset(generator, offset);
    generate(generator, out.data(), count);
    printf(format, out.front(), out.back());
  }
  puts("|");
}

int main() {
  for (auto type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A,
                    CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_QUASI_SOBOL32,
                    CURAND_RNG_QUASI_SOBOL64}) {
    curandGenerator_t generator;
    curandCreateGeneratorHost(&generator, type);
    int seeded = curandSetPseudoRandomGeneratorSeed(generator, 99);
    int shaped = curandSetQuasiRandomGeneratorDimensions(generator, 254);
    printf("type %d: %d %d\n", type, seeded, shaped);
    if (type == CURAND_RNG_QUASI_SOBOL64)
      show<unsigned long long>(generator, "%llx %llx ", curandGenerateLongLong);
    else
      show<unsigned>(generator, "%x %x ", curandGenerate);
    show<float>(generator, "%a %a ", curandGenerateUniform);
    show<double>(generator, "%a %a ", curandGenerateUniformDouble);
    show<float>(generator, "%.3f %.3f ", [](auto... args) {
      curandGenerateLogNormal(args..., 1, 0.5);
    });
    show<double>(generator, "%.9f %.9f ", [](auto... args) {
      curandGenerateNormalDouble(args..., 1, 2);
    });
    curandDestroyGenerator(generator);
  }

  curandDirectionVectors32_t *narrow;
  curandDirectionVectors64_t *wide;
  curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
  curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
  unsigned long long hash = 0;
  for (int axis = 0; axis < 20000; ++axis)
    for (int bit = 0; bit < 64; ++bit) {
      hash = (hash ^ wide[axis][bit] ^ narrow[axis][bit / 2]) * 0x100000001b3;
      hash ^= hash >> 32;
    }
  printf("directions: %llx\n", hash);
}

// CHECK: type 101: 0 103
// CHECK-NEXT: 65af0035 baa47d67 45dc2a8b 909cde0 |
// CHECK-NEXT: 0x1.96bcp-2 0x1.7548fap-1 0x1.1770aap-2 0x1.2139bcp-5 |
// CHECK-NEXT: 0x1.1575a494f0036p-1 0x1.23a6eb5ab5934p-1 0x1.3d2bd815c2a8cp-1 0x1.e8d5e81e94ad9p-2 |
// CHECK-NEXT: 2.278 2.007 1.569 2.352 |
// CHECK-NEXT: 2.813852436 0.729176198 -0.928741027 1.609193288 |
// CHECK-NEXT: type 121: 0 103
// CHECK-NEXT: 24baa170 4b97fcd6 f57c1cb2 e00a5fe8 |
// CHECK-NEXT: 0x1.25d50cp-3 0x1.2e5ff4p-2 0x1.eaf83ap-1 0x1.c014cp-1 |
// CHECK-NEXT: 0x1.25d50b87e2ee7p-3 0x1.2e5ff35adc55bp-2 0x1.eaf83964d4a6ep-1 0x1.c014bfd1d0f0ap-1 |
// CHECK-NEXT: 1.447 2.039 2.376 1.811 |
// CHECK-NEXT: -1.521305901 -0.150141612 0.461035773 -0.624934072 |
// CHECK-NEXT: type 161: 0 103
// CHECK-NEXT: f57b32fb f97d590b 64364aaf f1557622 |
// CHECK-NEXT: 0x1.eaf666p-1 0x1.f2fab2p-1 0x1.90d92ap-2 0x1.e2aaecp-1 |
// CHECK-NEXT: 0x1.c2cf6bfa52238p-1 0x1.6f53c4212ca18p-1 0x1.a6448e59a0172p-3 0x1.e73d51fcf98eep-1 |
// CHECK-NEXT: 5.286 2.432 1.808 2.936 |
// CHECK-NEXT: 2.488851390 -0.615246582 1.744593397 1.136149311 |
// CHECK-NEXT: type 201: 103 0
// CHECK-NEXT: 40000000 dd200000 f4484c0d 26edd483 |
// CHECK-NEXT: 0x1p-2 0x1.ba4p-1 0x1.e89098p-1 0x1.376ea4p-3 |
// CHECK-NEXT: 0x1.00000004p-2 0x1.ba400002p-1 0x1.e890981cp-1 0x1.376ea42p-3 |
// CHECK-NEXT: 1.940 4.705 6.320 1.626 |
// CHECK-NEXT: -0.348979500 3.194825798 4.374620947 -1.055221355 |
// CHECK-NEXT: type 203: 103 0
// CHECK-NEXT: 4000000000000000 dd20000000000000 f4484c0dc0000000 786e7a0640000000 |
// CHECK-NEXT: 0x1p-2 0x1.ba4p-1 0x1.e89098p-1 0x1.e1b9e8p-2 |
// CHECK-NEXT: 0x1.0000000000001p-2 0x1.ba4p-1 0x1.e890981b8p-1 0x1.e1b9e81900001p-2 |
// CHECK-NEXT: 1.940 4.705 6.320 2.619 |
// CHECK-NEXT: -0.348979500 3.194825797 4.374620948 0.851650859 |
// CHECK-NEXT: directions: ca63fb44b7e9c1c7
