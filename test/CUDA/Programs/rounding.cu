// Arithmetic that names its rounding, against the host's processor, for all
// pairs of numbers near the ends of the range.
// RUN: %execute
#include "../Inputs/expect.h"
#include <cfenv>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#define OPERATIONS(f, mode)                                                    \
  *out++ = __##f##add_##mode(a, b);                                            \
  *out++ = __##f##sub_##mode(a, b);                                            \
  *out++ = __##f##mul_##mode(a, b);                                            \
  *out++ = __##f##div_##mode(a, b);                                            \
  *out++ = __##f##rcp_##mode(a);                                               \
  *out++ = __##f##sqrt_##mode(a);
#define KERNEL(T, f)                                                           \
  __global__ void compute(T *out, const T *in) {                               \
    T a = in[blockIdx.x], b = in[threadIdx.x];                                 \
    out += (blockIdx.x * blockDim.x + threadIdx.x) * 24;                       \
    OPERATIONS(f, rn) OPERATIONS(f, rz) OPERATIONS(f, ru) OPERATIONS(f, rd)    \
  }
KERNEL(float, f)
KERNEL(double, d)

template <class T> T onHost(int index, volatile T a, volatile T b) {
  const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  fesetround(modes[index / 6]);
  volatile T results[] = {a + b, a - b, a * b, a / b, 1 / a, std::sqrt(a)};
  fesetround(FE_TONEAREST);
  return results[index % 6];
}

template <class T> int countWrong() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> in;
  for (T size :
       {T(0), Limits::denorm_min(), 1000 * Limits::denorm_min(), Limits::min(),
        64 * Limits::min(), std::sqrt(Limits::min()), Limits::epsilon(), T(1),
        std::sqrt(Limits::max()), Limits::max(), Limits::infinity()})
    for (T factor : {T(1), 1 + Limits::epsilon(), T(0.7), T(1) / 3})
      in.insert(in.end(), {size * factor, -size * factor});
  int count = in.size(), wrong = 0;
  T *out = zeros<T>(count * count * 24);
  compute<<<count, count>>>(out,
                            filled<T>(count, [&](int i) { return in[i]; }));
  MUST(cudaDeviceSynchronize());
  for (T a : in)
    for (T b : in)
      for (int index = 0; index < 24; ++index, ++out) {
        T want = onHost(index, a, b);
        if ((want == want ? memcmp(&want, out, sizeof want) : *out == *out) &&
            wrong++ < 10)
          printf("operation %d on %a and %a gives %a, not %a\n", index, a, b,
                 *out, want);
      }
  return wrong;
}

int main() {
  // CHECK: float: 0 wrong
  printf("float: %d wrong\n", countWrong<float>());
  // CHECK: double: 0 wrong
  printf("double: %d wrong\n", countWrong<double>());
}
