// Idioms that become special instructions, at the edges of what those do.

#include "OnGpu.h"

#include <algorithm>
#include <bit>
#include <cmath>

using Instructions = OnGpu;

static uint32_t scramble(uint32_t I) {
  return (I + 1) * 2654435761u >> 3 ^ I << 27;
}

TEST_F(Instructions, AFloatSumBySwappingKeepsSubnormalsAndOldValues) {
  constexpr uint32_t Count = 4096;
  const weft_kernel *K = kernel(R"(
    kernel void k(global uint *sum, global uint *before, float v) {
      uint seen = *sum, old;
      do old = seen, seen = atomic_cmpxchg(sum, old, as_uint(as_float(old) + v));
      while (seen != old);
      before[get_global_id(0)] = old;
    })");
  for (float V : {1.0f, 0x1p-100f, 0x1p-101f, 0x1p-149f}) {
    weft_buffer *Sum = upload({0}), *Before = upload(Words(Count));
    EXPECT_OK(launch(K, weft_range_1d(Count, 64),
                     {weft_buffer_arg(Sum), weft_buffer_arg(Before),
                      weft_value_arg(&V, 4)}));
    auto After = [&](uint32_t I) {
      return std::bit_cast<uint32_t>(V * float(I));
    };
    EXPECT_EQ(download(Sum), Words{After(Count)});
    Words Seen = download(Before);
    std::ranges::sort(Seen);
    EXPECT_TRUE(Seen == generate(Count, After)) << V;
  }
}

TEST_F(Instructions, ConversionsSaturate) {
  const float Values[] = {NAN,   INFINITY, -INFINITY, -0.6f,    0.5f,   1.5f,
                          2.5f,  127.5f,   -128.5f,   254.5f,   255.5f, 7e4f,
                          -7e4f, 3e9f,     5e9f,      0x1p-149f};
  weft_buffer *In = upload(generate(
      16, [&](uint32_t I) { return std::bit_cast<uint32_t>(Values[I]); }));
  weft_buffer *Out = upload(Words(16 * 6));
  EXPECT_OK(launch(kernel(R"(
    kernel void k(global int *out, global const float *in) {
      float x = in[get_global_id(0)];
      out += 6 * get_global_id(0);
      out[0] = convert_uchar_sat_rte(x), out[1] = convert_char_sat(x);
      out[2] = convert_ushort_sat_rtp(x), out[3] = convert_short_sat_rtn(x);
      out[4] = convert_uint_sat(x), out[5] = convert_int_sat_rte(x);
    })"),
                   weft_range_1d(16, 16),
                   {weft_buffer_arg(Out), weft_buffer_arg(In)}));
  EXPECT_EQ(download(Out), generate(16 * 6, [&](uint32_t I) {
              double X = Values[I / 6];
              const double Rounded[] = {std::rint(X),  std::trunc(X),
                                        std::ceil(X),  std::floor(X),
                                        std::trunc(X), std::rint(X)};
              double Size = std::ldexp(1, 8 << I % 6 / 2),
                     Least = I % 2 ? -Size / 2 : 0;
              return std::isnan(X)
                         ? 0
                         : uint32_t(int64_t(std::clamp(Rounded[I % 6], Least,
                                                       Least + Size - 1)));
            }));
}

TEST_F(Instructions, RunsOfBytesMayStartAnywhere) {
  constexpr uint32_t Count = 256;
  for (uint32_t Length : {6, 8, 13, 16}) {
    // The last item ends where the buffer does, or up to three bytes before.
    Words Data = generate((Count + 2 * Length + 2) / 4, scramble);
    const auto *Bytes = reinterpret_cast<const uint8_t *>(Data.data());
    weft_buffer *Out = upload(Words(Count * 4));
    EXPECT_OK(launch(kernel(R"(
      kernel void k(global int4 *out, global const uchar *in, int n) {
        global const uchar *a = in + get_global_id(0), *b = a + n;
        int4 sum = 0;
        for (int i = 0; i < n; ++i)
          sum += (int4)(a[i], (char)a[i] * b[i], (char)a[i] * (char)b[i], abs_diff(a[i], b[i]));
        out[get_global_id(0)] = sum;
      })"),
                     weft_range_1d(Count, 64),
                     {weft_buffer_arg(Out), weft_buffer_arg(upload(Data)),
                      weft_value_arg(&Length, 4)}));
    EXPECT_EQ(download(Out),
              generate(Count * 4,
                       [&](uint32_t I) {
                         int Sum = 0;
                         for (uint32_t At = I / 4; At != I / 4 + Length; ++At) {
                           uint8_t A = Bytes[At], B = Bytes[At + Length];
                           const int Terms[] = {A, int8_t(A) * B,
                                                int8_t(A) * int8_t(B),
                                                std::abs(A - B)};
                           Sum += Terms[I % 4];
                         }
                         return Sum;
                       }))
        << Length;
  }
}

TEST_F(Instructions, TanhAndRsqrtKeepTheirAccuracy) {
  constexpr uint32_t Count = 1 << 22;
  // Floats of every size, the infinities and some NaNs.
  auto Number = [](uint32_t I) {
    return I << 10 | (I % 4 ? scramble(I) & 1023 : 0);
  };
  weft_buffer *Tanh = upload(generate(Count, Number)),
              *Roots = upload(Words(2 * Count));
  EXPECT_OK(launch(kernel(R"(
    kernel void k(global float *p, global double *roots) {
      size_t i = get_global_id(0);
      roots[i] = rsqrt(p[i] * 0x1.3p-900);
      p[i] = tanh(p[i]);
    })"),
                   weft_range_1d(Count, 256),
                   {weft_buffer_arg(Tanh), weft_buffer_arg(Roots)}));
  Words Floats = download(Tanh), Doubles = download(Roots);
  auto FindULPs = [](auto Got, long double Exact) -> double {
    using Limits = std::numeric_limits<decltype(Got)>;
    if (!std::isfinite(Exact) || Exact == 0 || std::isnan(Got))
      return Got == Exact || (std::isnan(Got) && std::isnan(Exact)) ? 0
                                                                    : INFINITY;
    int Exponent = std::max(std::ilogb(Exact) + 1, Limits::min_exponent);
    return double(std::ldexp(std::abs(Got - Exact), Limits::digits - Exponent));
  };
  double OfTanh = 0, OfRoot = 0;
  for (uint32_t I = 0; I != Count; ++I) {
    auto X = std::bit_cast<float>(Number(I));
    auto Root = std::bit_cast<double>(uint64_t(Doubles[2 * I + 1]) << 32 |
                                      Doubles[2 * I]);
    OfTanh = std::max(OfTanh, FindULPs(std::bit_cast<float>(Floats[I]),
                                       std::tanh(double(X))));
    OfRoot = std::max(
        OfRoot, FindULPs(Root, 1 / std::sqrt((long double)(X * 0x1.3p-900))));
  }
  // CUDA's bounds, which count from the correctly rounded result.
  EXPECT_LT(OfTanh, 2.5);
  EXPECT_LT(OfRoot, 1.5);
}
