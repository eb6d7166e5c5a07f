// A kernel's bad address is an error code. The host's faults, and its handlers,
// stay its own.
// RUN: weft-nvcc %s -o %t && %t 2>%t.err | FileCheck --match-full-lines %s
// RUN: FileCheck %s --check-prefix=MESSAGE < %t.err
// RUN: not --crash %t host
// RUN: %t handler | FileCheck %s --check-prefix=HANDLER
#include "../Inputs/outcomes.h"
#include <csignal>
#include <unistd.h>

__global__ void store(int *out) { out[blockIdx.x * 64 + threadIdx.x] = 1; }
__global__ void print(const char *text) { printf("%s", text); }

int main(int argc, char **argv) {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  if (argc > 1) {
    if (!strcmp(argv[1], "handler"))
      signal(SIGSEGV, [](int) {
        puts("the program's handler");
        _exit(0);
      });
    store<<<1, 64>>>(zeros<int>(64));
    MUST(cudaDeviceSynchronize());
    int *volatile nowhere = nullptr;
    return *nowhere;
  }
  for (int blocks : {1, 4096}) {
    store<<<blocks, 64>>>(nullptr);
    show("null", cudaDeviceSynchronize());
    void *memory;
    show("afterwards", cudaMalloc(&memory, 4));
    cudaDeviceReset();
  }
  // The fault is within the C library, which has locked the stream.
  print<<<64, 64>>>((const char *)16);
  cudaDeviceSynchronize();
  std::thread([] { puts("others can print"); }).join();
}

// CHECK: null: IllegalAddress
// CHECK-NEXT: afterwards: IllegalAddress
// CHECK-NEXT: null: IllegalAddress
// CHECK-NEXT: afterwards: IllegalAddress
// CHECK-NEXT: others can print
// MESSAGE: weft: a kernel used the illegal address 0;
// HANDLER: the program's handler
