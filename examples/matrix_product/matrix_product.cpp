// Multiplies two matrices through the C++ wrapper, and times the launch.

#include "matrix_product.h"

#include <cstdio>
#include <weft/weft.hpp>

constexpr int N = 256;

static int countWrong(const std::vector<float> &C, const std::vector<float> &A,
                      const std::vector<float> &B) {
  int Wrong = 0;
  for (int Row = 0; Row < N; Row++) {
    for (int Column = 0; Column < N; Column++) {
      float Sum = 0;
      for (int K = 0; K < N; K++)
        Sum += A[Row * N + K] * B[K * N + Column];
      Wrong += C[Row * N + Column] != Sum;
    }
  }
  return Wrong;
}

int main() try {
  // Small integers, so that every sum is exact.
  std::vector<float> A(N * N), B(N * N), C(N * N);
  for (int I = 0; I < N * N; I++) {
    A[I] = float(I % 7);
    B[I] = float(I % 11 - 5);
  }

  weft::Device CPU;
  weft::Queue Queue(CPU, WEFT_QUEUE_PROFILING);
  weft::Event Done = Queue.launch(
      {weft_kernel_matrix_product, weft::Range({N, N}, {16, 16}),
       weft::Buffer(CPU, C), weft::Buffer(CPU, A), weft::Buffer(CPU, B), N});
  Done.wait();

  weft_event_times Times = Done.times();
  int Wrong = countWrong(C, A, B);
  std::printf("%d of %d elements are wrong, after %.3f ms\n", Wrong, N * N,
              double(Times.ended - Times.started) / 1e6);
  return Wrong != 0;
} catch (const weft::Exception &Failure) {
  std::fprintf(stderr, "error: %s\n", Failure.what());
  return 1;
}
