// Minima and maxima in a function that is not vectorized order the zeros, and pass over a NaN.
// RUN: %execute

#include "../Inputs/expect.h"
#include <limits>

template <class T> __device__ T smaller(T a, T b) { return fmin(a, b); }
template <class T> __device__ T larger(T a, T b) { return fmax(a, b); }

template <class T> __global__ void rank(int *ranks, const T *values, int count, bool isMinimum) {
  T (*volatile extreme)(T, T) = isMinimum ? smaller<T> : larger<T>;
  T result = extreme(values[threadIdx.x / count], values[threadIdx.x % count]);
  int at = 0;
  while (at < count - 1 && (result != values[at] || signbit(result) != signbit(values[at])))
    ++at;
  ranks[threadIdx.x] = at < count - 1 || isnan(result) ? at : -1;
}

template <class T> void test() {
  // In ascending order, and then what is no number.
  const T all[] = {-INFINITY, -3, -0.0, 0.0, 1.5, 2, INFINITY, std::numeric_limits<T>::quiet_NaN()};
  constexpr int count = 8, nan = count - 1;
  T *values = filled<T>(count, [&](int i) { return all[i]; });
  int *ranks = zeros<int>(count * count);
  for (bool isMinimum : {true, false}) {
    rank<<<1, count * count>>>(ranks, values, count, isMinimum);
    expect("extreme", ranks, count * count, [&](int i) {
      int low = min(i / count, i % count), high = max(i / count, i % count);
      return isMinimum || high == nan ? low : high;
    });
  }
}

int main() {
  // CHECK-COUNT-4: extreme: ok
  test<float>();
  test<double>();
}
