// Launches that come often are tuned, fused and replayed, with the same
// results.

#include "OnGpu.h"

#include <chrono>

namespace {
class Batches : public OnGpu {
protected:
  /// Calls \p Round for long enough that the background has done its work.
  static void repeat(const std::function<void()> &Round) {
    auto End = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    while (std::chrono::steady_clock::now() < End && !HasFailure())
      Round();
  }
};
} // namespace

TEST_F(Batches, AChainKeepsTheOrderOfItsItems) {
  constexpr uint32_t Count = 1 << 16;
  const weft_kernel *Mix = kernel(R"(
    kernel void k(global uint *to, global const uint *from, uint by, uint n) {
      uint i = get_global_id(0);
      if (i >= n) return;
      to[i] = to[i] * 3 + from[i] + by;
    })");
  const weft_kernel *Shift = kernel(R"(
    kernel void k(global uint *to, global const uint *from) {
      int i = get_global_id(0);
      to[i] ^= from[i + 1];
    })");
  Words A = generate(Count + 1, std::identity()), B = A;
  weft_buffer *OnA = upload(A), *OnB = upload(B);
  weft_arg ArgA = weft_buffer_arg(OnA), ArgB = weft_buffer_arg(OnB);
  weft_range Range = weft_range_1d(Count, 128);
  uint32_t By = 0, N = Count - 3;
  auto RunMix = [&](weft_arg To, weft_arg From) {
    EXPECT_OK(launch(
        Mix, Range, {To, From, weft_value_arg(&By, 4), weft_value_arg(&N, 4)}));
  };
  repeat([&] {
    ++By;
    for (int Turn = 0; Turn != 8; ++Turn) {
      RunMix(ArgA, ArgB);
      RunMix(ArgB, ArgA);
      RunMix(ArgA, ArgA);
      EXPECT_OK(launch(Shift, Range, {ArgB, ArgA}));
    }
    for (int Turn = 0; Turn != 8; ++Turn) {
      for (uint32_t I = 0; I != N; ++I) {
        A[I] = A[I] * 3 + B[I] + By;
        B[I] = B[I] * 3 + A[I] + By;
        A[I] = A[I] * 4 + By;
      }
      for (uint32_t I = 0; I != Count; ++I)
        B[I] ^= A[I + 1];
    }
    EXPECT_TRUE(download(OnA) == A && download(OnB) == B);
  });
}

TEST_F(Batches, AReplayRunsEachLaunchOnceAndInOrder) {
  constexpr uint32_t Count = 4096, Steps = 500;
  const weft_kernel *K = kernel(R"(
    kernel void k(global uint *to, global const uint *from) {
      uint i = get_global_id(0);
      to[i] = from[(i + 1) % 4096] + 1;
    })");
  weft_buffer *A = upload(generate(Count, std::identity())),
              *B = upload(Words(Count));
  uint32_t Done = 0;
  repeat([&] {
    for (uint32_t Step = 0; Step != Steps; ++Step, ++Done, std::swap(A, B))
      EXPECT_OK(launch(K, weft_range_1d(Count, 64),
                       {weft_buffer_arg(B), weft_buffer_arg(A)}));
    EXPECT_TRUE(download(A) == generate(Count, [&](uint32_t I) {
                  return (I + Done) % Count + Done;
                }));
  });
}

TEST_F(Batches, EveryMappingThatIsTriedGivesTheSameBits) {
  constexpr uint32_t Side = 512;
  // With four items to a thread, some of these divisors are constants.
  const char *Text = R"(
    kernel void k(global float *out, global const int *in) {
      int x = get_global_id(0), y = get_global_id(1);
      float seen[8] = {0}, sum = 0;
      for (int k = 0; k < 200; ++k) {
        int v = in[y * 512 + (x + k) % 512];
        seen[v & 7] += v / (float)(x % 4 * 4 + 7);
        sum = sum * 0.3f + sqrt(x % 2 + 5.f) * v;
      }
      out[y * 512 + x] = sum + seen[x & 7];
    })";
  weft_buffer *Out = upload(Words(Side * Side));
  weft_buffer *In =
      upload(generate(Side * Side, [](uint32_t I) { return I * I >> 9; }));
  auto Run = [&](const weft_kernel *K, int Times) {
    while (Times--)
      EXPECT_OK(launch(K, {2, {Side, Side}, {16, 16}},
                       {weft_buffer_arg(Out), weft_buffer_arg(In)}));
    return download(Out);
  };
  Words Expected = Run(kernel(Text, "direct"), 1);
  for (const char *Forced :
       {"auto;tile=4x2", "auto;arrays=shared;registers=32"})
    EXPECT_TRUE(Run(kernel(Text, Forced), 1) == Expected) << Forced;
  const weft_kernel *Tuned = kernel(Text);
  repeat([&] { EXPECT_TRUE(Run(Tuned, 3) == Expected); });
}

TEST_F(Batches, ACopyPassesAnotherQueuesKernel) {
  weft_buffer *Flag = upload({0});
  // It gives up after some seconds.
  EXPECT_OK(launch(kernel(R"(
    kernel void k(global volatile uint *flag) {
      for (int i = 0; i < 10000000 && !*flag; ++i) {}
      *flag += 10;
    })"),
                   weft_range_1d(1, 1), {weft_buffer_arg(Flag)}));
  weft_queue *Other = nullptr;
  uint32_t One = 1;
  EXPECT_OK(weft_queue_create(Device, 0, &Other));
  EXPECT_OK(weft_enqueue_copy(Other, weft_in_buffer(Flag, 0),
                              weft_at_pointer(&One), 4, nullptr, nullptr));
  EXPECT_OK(weft_queue_finish(Other));
  weft_queue_release(Other);
  EXPECT_EQ(download(Flag), Words{11});
}
