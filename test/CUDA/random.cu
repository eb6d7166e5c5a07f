// The expected numbers are those of NVIDIA's headers, run on the host.
// RUN: weft-nvcc %s -o %t && %t | FileCheck --match-full-lines %s
#include "Inputs/expect.h"
#include <curand_kernel.h>

struct Start {
  unsigned long long seed, subsequence, offset;
};
struct Drawn {
  unsigned words[3];
  float uniform, normals[4];
  double wide, wideNormals[2];
};

template <class State> __device__ Drawn draw(Start start) {
  State state;
  Drawn d;
  curand_init(start.seed, start.subsequence, start.offset, &state);
  d.words[0] = curand(&state);
  d.uniform = curand_uniform(&state);
  d.wide = curand_uniform_double(&state);
  d.normals[0] = curand_normal(&state);
  d.wideNormals[0] = curand_normal_double(&state);
  d.normals[1] = curand_normal(&state);
  d.wideNormals[1] = curand_normal_double(&state);
  d.normals[2] = curand_normal(&state);
  d.normals[3] = curand_log_normal(&state, 1, 0.5f);
  skipahead(start.offset + 3, &state);
  d.words[1] = curand(&state);
  skipahead_sequence(start.subsequence + 1, &state);
  d.words[2] = curand(&state);
  return d;
}

template <class State>
__global__ void drawAll(const Start *starts, Drawn *out) {
  out[threadIdx.x] = draw<State>(starts[threadIdx.x]);
}

template <class State> void print() {
  const Start starts[] = {{0, 0, 0},
                          {1234, 77777, 5},
                          {0xfedcba9876543210, (1ull << 50) - 1, ~0ull - 9}};
  Drawn *out = zeros<Drawn>(3);
  drawAll<State>
      <<<1, 3>>>(filled<Start>(3, [&](int i) { return starts[i]; }), out);
  MUST(cudaDeviceSynchronize());
  for (Drawn *d = out; d != out + 3; ++d)
    printf("%08x %08x %08x %a %a %.3f %.3f %.3f %.3f %.9f %.9f\n", d->words[0],
           d->words[1], d->words[2], d->uniform, d->wide, d->normals[0],
           d->normals[1], d->normals[2], d->normals[3], d->wideNormals[0],
           d->wideNormals[1]);
}

int main() {
  print<curandState>();
  print<curandStatePhilox4_32_10_t>();
  print<curandStateMRG32k3a>();
}

// CHECK: bd7f03b6 c2ea60a2 f12379d7 0x1.c0f956p-2 0x1.41831efebc316p-3 0.536 -2.234 -0.105 2.629 1.377996314 0.567752313
// CHECK-NEXT: 1477bd3c 010a23eb 519f94a2 0x1.dc0e66p-1 0x1.e83aebc1edf14p-4 -0.074 -0.088 -1.888 3.271 1.102475320 -0.717000770
// CHECK-NEXT: cb963b1e 693c0198 cebb77d2 0x1.c95b14p-2 0x1.f93cb3b3cf0abp-2 1.573 -0.911 -0.376 3.983 -0.917942843 -2.697035403
// CHECK-NEXT: 6627e8d5 ef3dc354 3d697450 0x1.c2d38cp-1 0x1.78af589ap-1 -0.174 0.987 1.170 1.240 0.104206405 0.848473074
// CHECK-NEXT: fcc27e04 a82b919f 403fd5aa 0x1.fa621ap-1 0x1.e7d5c5a4p-1 -0.162 1.312 -0.305 1.290 0.400188217 0.374614834
// CHECK-NEXT: 09992849 ac4bb86c ce75d40b 0x1.278b24p-1 0x1.290e9578p-3 -0.561 1.441 1.153 2.938 -0.282513715 0.647646286
// CHECK-NEXT: 2083cd07 9c2d166e 43e0d7eb 0x1.462c18p-2 0x1.3c9b42467ac12p-2 0.609 0.110 1.085 2.291 0.135105318 -1.112983010
// CHECK-NEXT: d8838132 f649e26b 48bd95aa 0x1.0acecp-3 0x1.6631d0c46eab7p-3 0.229 -0.572 -0.861 4.224 -0.687195887 0.354508171
// CHECK-NEXT: 18ab13b0 9f449f73 668b300b 0x1.8d2a5p-2 0x1.59a8d5ca32d69p-4 -0.638 -0.908 -0.037 5.247 0.648750814 -2.074716623
