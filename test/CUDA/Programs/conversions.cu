// Conversions between floating-point numbers and integers, out of range too.
// RUN: %execute
#include "../Inputs/expect.h"
#include <climits>
#include <cmath>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <limits>
#include <vector>

typedef long long Long;
typedef unsigned long long ULong;
typedef long double Real;

// What PTX's `cvt` gives for the integral number x.
template <class To> To saturate(Real x, bool isFromDouble = false) {
  using Limits = std::numeric_limits<To>;
  if (x != x)
    return isFromDouble || sizeof(To) == 8 ? To(1ull << (8 * sizeof(To) - 1))
                                           : 0;
  return To(fminl(fmaxl(x, Limits::min()), Limits::max()));
}

int wrong;
void compare(const char *name, Real x, Long got, Long want) {
  if (got != want && wrong++ < 20)
    printf("%s of %La is %#llx, not %#llx\n", name, x, got, want);
}
void report(const char *name) {
  printf("%s: %d wrong\n", name, wrong);
  wrong = 0;
}

template <class From, class Kernel>
Long *run(Kernel kernel, const std::vector<From> &in, int resultsEach) {
  Long *out = zeros<Long>(in.size() * resultsEach);
  kernel<<<in.size(), 1>>>(
      out, filled<From>(in.size(), [&](int i) { return in[i]; }));
  MUST(cudaDeviceSynchronize());
  return out;
}
#define BEGIN(resultsEach)                                                     \
  int i = blockIdx.x * blockDim.x + threadIdx.x;                               \
  auto x = in[i];                                                              \
  out += i * resultsEach;
#define MODES(X, name, T)                                                      \
  X(name##_rn, T, rintl)                                                       \
  X(name##_rz, T, truncl) X(name##_ru, T, ceill) X(name##_rd, T, floorl)
#define CALL(name, T, round) *out++ = name(x);

// A cast to a narrow integer keeps the low bits of one to 32 bits.
// clang-format off
#define CASTS(X)                                                               \
  X(signed char, int) X(unsigned char, unsigned)                               \
  X(short, int) X(unsigned short, unsigned)                                    \
  X(int, int) X(unsigned, unsigned) X(Long, Long) X(ULong, ULong)
#define WIDE(X, from)                                                          \
  MODES(X, from##2int, int) MODES(X, from##2uint, unsigned)                    \
  MODES(X, from##2ll, Long) MODES(X, from##2ull, ULong)
#define NARROW(X, from)                                                        \
  WIDE(X, from)                                                                \
  MODES(X, from##2short, short) MODES(X, from##2ushort, unsigned short)        \
  X(from##2char_rz, signed char, truncl)                                       \
  X(from##2uchar_rz, unsigned char, truncl)
// clang-format on
#define CAST(T, Through) *out++ = (T)x;

__global__ void fromFloat(Long *out, const float *in){
    BEGIN(24) CASTS(CAST) WIDE(CALL, __float)} __global__
    void fromDouble(Long *out, const double *in){
        BEGIN(24) CASTS(CAST) WIDE(CALL, __double)} __global__
    void fromHalf(Long *out, const half *in){
        BEGIN(34) CASTS(CAST) NARROW(CALL, __half)} __global__
    void fromBfloat(Long *out, const nv_bfloat16 *in) {
  BEGIN(34) CASTS(CAST) NARROW(CALL, __bfloat16)
}

template <class From> std::vector<From> edges() {
  std::vector<From> all = {From(0.0f), From(NAN), From(INFINITY), From(-NAN)};
  for (int power : {-1, 0, 1, 7, 8, 15, 16, 24, 31, 32, 40, 63, 64, 100})
    for (double factor : {1 - 0x1p-53, 1 - 0x1p-24, 1 - 0x1p-8, 1.0, 1.25, 1.5})
      for (double sign : {-1, 1})
        all.push_back(From(sign * ldexp(factor, power)));
  return all;
}

template <class From, class Kernel> void checkWide(Kernel kernel) {
  const Long *got = run(kernel, edges<From>(), 24);
  bool isDouble = sizeof(From) == 8;
  for (Real x : edges<From>()) {
#define CHECK_CAST(T, Through)                                                 \
  compare(#T, x, *got++, (T)saturate<Through>(truncl(x), isDouble));
#define CHECK_CALL(name, T, round)                                             \
  compare(#name, x, *got++, saturate<T>(round(x), isDouble));
    CASTS(CHECK_CAST) WIDE(CHECK_CALL, __)
  }
}

// These types have operators of their own, which saturate to every width.
template <class From, class Kernel> void checkNarrow(Kernel kernel) {
  const Long *got = run(kernel, edges<From>(), 34);
  bool isDouble = false;
  for (From number : edges<From>()) {
    Real x = float(number);
#define CHECK_OPERATOR(T, Through) CHECK_CAST(T, T)
    CASTS(CHECK_OPERATOR) NARROW(CHECK_CALL, __)
  }
}

__global__ void toNarrow(Long *out, const Long *in) {
#define WIDEN(name, T, round) *out++ = __float_as_int(name(T(x)));
  BEGIN(16)
  MODES(WIDEN, __ll2bfloat16, Long)
  MODES(WIDEN, __ull2bfloat16, ULong)
  MODES(WIDEN, __int2bfloat16, int) MODES(WIDEN, __short2half, short)
}

void checkToNarrow() {
  std::vector<Long> in;
  for (int power : {8, 11, 14, 30, 60, 62})
    for (Long rest : {-1, 0, 1})
      for (Long sign : {-1, 1})
        in.push_back(sign * ((257ll << (power - 8)) + rest));
  const Long *got = run(toNarrow, in, 16);
  auto check = [&](const char *name, Real x, int digits, Real (*round)(Real)) {
    int unit = ilogbl(x) + 1 - digits;
    float want = x ? ldexpl(round(ldexpl(x, -unit)), unit) : 0;
    int bits;
    memcpy(&bits, &want, sizeof bits);
    compare(name, x, *got++, bits);
  };
#define CHECK_ROUNDING(name, T, round)                                         \
  check(#name, T(x), sizeof(T) == 2 ? 11 : 8, round);
  for (Long x : in) {
    MODES(CHECK_ROUNDING, ll, Long)
    MODES(CHECK_ROUNDING, ull, ULong)
    MODES(CHECK_ROUNDING, int, int) MODES(CHECK_ROUNDING, short, short)
  }
}

__global__ void edgeCases(Long *out, const float *in) {
  float zero = in[0], nan = in[1], large = 1e10f;
  half plus = zero, minus = -zero, none = nan;
  nv_bfloat16 tie = zero + 1.0625f, speck = zero + 0x1p-100f;
  Long results[] = {int(large),
                    unsigned(-large),
                    ilogbf(nan),
                    ilogb(double(nan)),
                    llrintf(nan),
                    llround(double(large) * large),
                    __half_as_ushort(__hmax(minus, plus)),
                    __half_as_ushort(__hmax(plus, minus)),
                    __half_as_ushort(__hmin(minus, plus)),
                    __half_as_ushort(__hmin(plus, minus)),
                    __half_as_ushort(__hmax(none, minus)),
                    __hisnan(__hmax_nan(none, minus)),
                    __bfloat16_as_ushort(__hfma(tie, tie, speck)),
                    __bfloat16_as_ushort(nv_bfloat16(out[0])),
                    __half_as_ushort(__hmax(none, none)),
                    __half_as_ushort(__hfma_relu(minus, half(zero + 1), minus)),
                    __float_as_int(__fdividef(zero + 2e38f, zero + 2e38f))};
  memcpy(out, results, sizeof results);
}

int main() {
  // CHECK: float: 0 wrong
  checkWide<float>(fromFloat), report("float");
  // CHECK: double: 0 wrong
  checkWide<double>(fromDouble), report("double");
  // CHECK: half: 0 wrong
  checkNarrow<half>(fromHalf), report("half");
  // CHECK: bfloat16: 0 wrong
  checkNarrow<nv_bfloat16>(fromBfloat), report("bfloat16");
  // CHECK: to narrow: 0 wrong
  checkToNarrow(), report("to narrow");

  const Long want[] = {INT_MAX, 0,      INT_MIN, INT_MIN, LLONG_MIN, LLONG_MAX,
                       0,       0,      0x8000,  0x8000,  0x8000,    1,
                       0x3f91,  0x5381, 0x7fff,  0,       0};
  Long *out = filled<Long>(17, [](int) { return (257ll << 32) + 1; });
  edgeCases<<<1, 1>>>(out, filled<float>(2, [](int i) { return i ? NAN : 0; }));
  // CHECK: edge cases: ok
  expect("edge cases", out, 17, [&](int i) { return want[i]; });
}
