// CUDA works before main and after it.
// RUN: %execute
// RUN: weft-nvcc -rdc=true %s -o %t && %t | FileCheck --match-full-lines %s
// RUN: weft-nvcc -Xcompiler -fsanitize=address %s -o %t
// RUN: env ASAN_OPTIONS=detect_leaks=0 %t | FileCheck --match-full-lines %s
#include "../Inputs/outcomes.h"

// Both sides have these, and the host's must stay its own.
extern const int step;
const int step = 2;
extern constexpr double weights[] = {0.5, 1.5};

__device__ int total = 1;
template <int Factor> __global__ void advance() {
  total = total * Factor + step;
}

void report(const char *when) {
  int value;
  advance<10><<<1, 1>>>();
  MUST(cudaGetLastError());
  MUST(cudaMemcpyFromSymbol(&value, total, sizeof(value)));
  printf("%s: %d\n", when, value);
}

struct Global {
  Global() { report("constructor"); }
  ~Global() { report("destructor"); }
} global;

int main(int argc, char **) {
  report("main");
  printf("constants: %d %g\n", *(const volatile int *)&step, weights[argc]);
}

// CHECK: constructor: 12
// CHECK-NEXT: main: 122
// CHECK-NEXT: constants: 2 1.5
// CHECK-NEXT: destructor: 1222
