#include "OnGpu.h"

using Kernels = OnGpu;

TEST_F(Kernels, RangesMayExceedTheHardwareGrid) {
  constexpr uint32_t Rows = 70001, Count = Rows * 6;
  for (std::string Tie : {"", "barrier(CLK_LOCAL_MEM_FENCE);"})
    for (const char *Mapping : Mappings)
      for (int Long : {1, 2}) {
        weft_range Range = {3, {2, 3, 3}, {2, 1, 1}, {5, 6, 7}};
        Range.global[Long] = Rows;
        weft_buffer *Out = upload(Words(Count));
        EXPECT_OK(launch(
            kernel("kernel void k(global uint *out) {" + Tie +
                       "  out[get_global_linear_id()] += get_global_id(1) +"
                       "      3 * get_group_id(2) + get_num_groups(1); }",
                   Mapping),
            Range, {weft_buffer_arg(Out)}));
        uint32_t Height = Range.global[1];
        EXPECT_TRUE(download(Out) == generate(Count,
                                              [&](uint32_t I) {
                                                return 6 + I / 2 % Height +
                                                       3 * (I / 2 / Height) +
                                                       Height;
                                              }))
            << Mapping << Tie;
      }
}

TEST_F(Kernels, ThreadsThatReturnEarlyRunLaterGroups) {
  constexpr uint32_t Count = 100 * 50000 + 37;
  for (const char *Mapping : Mappings) {
    weft_buffer *Out = upload(Words(Count));
    EXPECT_OK(launch(kernel(R"(
      kernel void k(global uint *out) {
        local uint seen[100];
        uint l = get_local_id(0), n = min((uint)get_local_size(0), 1 + (uint)get_group_id(0) % 100);
        if (l >= n)
          return;
        seen[l] = get_global_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = seen[n - 1 - l] + sub_group_reduce_add(1);
      })",
                            Mapping),
                     weft_range_1d(Count, 100), {weft_buffer_arg(Out)}));
    EXPECT_TRUE(download(Out) ==
                generate(Count,
                         [](uint32_t I) {
                           uint32_t L = I % 100, N = 1 + I / 100 % 100;
                           return L < N ? I - L + N - 1 - L +
                                              std::min(32u, N - L / 32 * 32)
                                        : 0;
                         }))
        << Mapping;
  }
}

TEST_F(Kernels, SubGroupsMeetAgainAfterTheyDiverge) {
  weft_buffer *Out = upload(Words(64));
  EXPECT_OK(launch(kernel(R"(
    kernel void k(global uint *out) {
      uint l = get_sub_group_local_id();
      if (l % 3 == 0)
        return;
      for (uint i = 0; i < l; i++)
        atomic_inc(&out[32 + i]);
      out[l] = sub_group_scan_exclusive_add(l) + 1000 * sub_group_reduce_max((ulong)l);
    })"),
                   weft_range_1d(32, 32), {weft_buffer_arg(Out)}));
  Words Got = download(Out);
  for (uint32_t L = 0, Sum = 0; L < 32; Sum += L % 3 ? L : 0, ++L)
    EXPECT_EQ(Got[L], L % 3 ? Sum + 31000 : 0) << L;
}

TEST_F(Kernels, SubGroupsAreWholeWhereSeveralPathsJoin) {
  constexpr uint32_t Count = 64 * 1000 + 40;
  weft_buffer *In = upload(generate(Count, std::identity()));
  for (const char *Mapping : Mappings) {
    weft_buffer *Out = upload(Words(Count));
    EXPECT_OK(launch(kernel(R"(
      uint walk(global const uint *in, uint from) {
        while (from % 8)
          from = in[from - 1];
        return from;
      }
      kernel void k(global uint *out, global const uint *in) {
        uint g = get_global_id(0), sum = 0;
        for (uint i = 0; i < in[3]; i++) {
          if (in[g] % 3 == i || walk(in, g) <= g)
            sum += sub_group_reduce_add(1);
          sum += work_group_reduce_add(1);
        }
        out[g] = sum;
      })",
                            Mapping),
                     weft_range_1d(Count, 64),
                     {weft_buffer_arg(Out), weft_buffer_arg(In)}));
    EXPECT_TRUE(download(Out) ==
                generate(Count,
                         [](uint32_t G) {
                           return 3 * (std::min(32u, Count - G / 32 * 32) +
                                       std::min(64u, Count - G / 64 * 64));
                         }))
        << Mapping;
  }
}

TEST_F(Kernels, OneGroupFunctionsResultOutlivesTheNext) {
  for (const char *Mapping : Mappings) {
    weft_buffer *Out = upload(Words(100));
    EXPECT_OK(
        launch(kernel(R"(
      kernel void k(global uint *out, global const uint *in) {
        uint g = get_global_id(0);
        int first = work_group_any(in[g]), second = work_group_any(in[g] > 1);
        out[g] = (first ? 10 : 20) + (second ? 1 : 2);
      })",
                      Mapping),
               weft_range_1d(100, 48),
               {weft_buffer_arg(Out), weft_buffer_arg(upload(Words(100, 1)))}));
    EXPECT_EQ(download(Out), Words(100, 12)) << Mapping;
  }
}

TEST_F(Kernels, LocalMemoryMayExceed48KB) {
  if (Info->max_local_bytes < 96 << 10)
    GTEST_SKIP() << "the device has too little";
  for (const char *Mapping : Mappings) {
    const weft_kernel *K = kernel(R"(
      kernel void k(global uint *out, local uint *passed) {
        local uint declared[16000];
        for (uint i = get_local_id(0); i < 16000; i += 64) {
          declared[i] = i;
          passed[i % 6400] = 2 * (i % 6400);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        uint g = get_global_id(0);
        out[g] = declared[15999 - g] + passed[6399 - g];
      })",
                                  Mapping);
    weft_buffer *Out = upload(Words(6400));
    EXPECT_OK(launch(K, weft_range_1d(6400, 64),
                     {weft_buffer_arg(Out), weft_local_arg(25600)}));
    EXPECT_EQ(download(Out), generate(6400, [](uint32_t G) {
                return 15999 + 2 * 6399 - 3 * G;
              }));
    EXPECT_EQ(
        launch(K, weft_range_1d(64, 64),
               {weft_buffer_arg(Out), weft_local_arg(Info->max_local_bytes)}),
        WEFT_ERROR_OUT_OF_RESOURCES);
  }
}

// Each launch breaks what the code for an earlier one assumed.
TEST_F(Kernels, CodeIsNeverReusedBeyondWhatItAssumes) {
  const weft_kernel *K = kernel(R"(
    kernel void k(global uint *out, global const uint *in, int n, int add) {
      int i = get_global_id(0);
      if (i < n)
        out[i] = in[i] + add;
    })");
  constexpr uint32_t Size = 1 << 21;
  weft_buffer *In = upload(generate(Size, std::identity()));
  struct Case {
    int32_t N, Add;
    uint32_t Items, Local, Skip;
  };
  for (auto [N, Add, Items, Local, Skip] :
       {Case{1 << 20, 16, 1 << 20, 128, 0},
        {1 << 20, -32, 1 << 20, 128, 0},
        {(1 << 20) - 16, 5, 1 << 20, 128, 0},
        {(1 << 20) - 3, 5, (1 << 20) + 128, 128, 0},
        {1 << 20, 1, (1 << 20) + 1, 7, 0},
        {1 << 20, 1, 1 << 20, 128, 1},
        {5, 2, 8, 1, 3}}) {
    weft_buffer *Out = upload(Words(Size));
    weft_arg From = weft_buffer_arg(In);
    From.size = Skip * 4;
    EXPECT_OK(launch(K, weft_range_1d(Items, Local),
                     {weft_buffer_arg(Out), From, weft_value_arg(&N, 4),
                      weft_value_arg(&Add, 4)}));
    Words Expected(Size);
    for (int32_t I = 0; I < N; ++I)
      Expected[I] = I + Skip + Add;
    EXPECT_TRUE(download(Out) == Expected) << N << ' ' << Add;
  }
}

TEST_F(Kernels, BuffersMayOverlap) {
  const weft_kernel *K = kernel(R"(
    kernel void k(global uint *a, global const uint *b) {
      size_t i = get_global_id(0);
      a[i] = 3;
      a[i] += b[i];
    })");
  weft_buffer *A = upload(Words(1 << 20, 1)), *B = upload(Words(1 << 20, 1));
  EXPECT_OK(launch(K, weft_range_1d(1 << 20, 64),
                   {weft_buffer_arg(A), weft_buffer_arg(B)}));
  EXPECT_OK(launch(K, weft_range_1d(1 << 20, 64),
                   {weft_buffer_arg(B), weft_buffer_arg(B)}));
  EXPECT_TRUE(download(A) == Words(1 << 20, 4));
  EXPECT_TRUE(download(B) == Words(1 << 20, 6));
}

TEST_F(Kernels, ArgumentsOfEveryKindArrive) {
  struct {
    int8_t Small;
    int64_t Large[3];
  } Record = {-2, {10, 20, 30}};
  int8_t Byte = -3;
  int32_t Three[4] = {100, 200, 300};
  double Real = 0.5;
  weft_buffer *Out = upload(Words(3));
  EXPECT_OK(
      launch(kernel(R"(
    typedef struct { char small; long large[3]; } record;
    kernel void k(global int *out, char c, record r, int3 v, double d, constant int *table) {
      int i = get_global_id(0);
      out[i] = c + r.small + r.large[i] + v.z + 8 * d + table[i];
    })"),
             weft_range_1d(3, 3),
             {weft_buffer_arg(Out), weft_value_arg(&Byte, 1),
              weft_value_arg(&Record, sizeof(Record)),
              weft_value_arg(Three, sizeof(Three)), weft_value_arg(&Real, 8),
              weft_buffer_arg(upload({1000, 2000, 3000}))}));
  EXPECT_EQ(download(Out), (Words{1309, 2319, 3329}));
}

TEST_F(Kernels, PrintfWritesToStdout) {
  const weft_kernel *K = kernel(R"(
    kernel void k(void) {
      printf("%d %s %.2f %ld %v2d %c\n", -1, "two", 3.0f, 1L << 40, (int2)(5, 6), 'x');
    })");
  testing::internal::CaptureStdout();
  EXPECT_OK(launch(K, weft_range_1d(1, 1), {}));
  EXPECT_OK(weft_queue_finish(Queue));
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "-1 two 3.00 1099511627776 5,6 x\n");
}

TEST_F(Kernels, PrintfHasNoneOfTheDriversLimits) {
  const weft_kernel *K = kernel(R"(
    __attribute__((noinline)) void say(constant char *format) { printf(format, "text", 7); }
    kernel void k(void) {
      printf("%v16hhd|%v16hu|%v4hld|%F %5F\n", (char16)-1, (ushort16)2, (int4)3, 0.25f, -INFINITY);
      say("%s %03d\n");
    })");
  std::string Chars = "-1", Shorts = "2";
  for (int I = 1; I < 16; ++I) {
    Chars += ",-1";
    Shorts += ",2";
  }
  testing::internal::CaptureStdout();
  EXPECT_OK(launch(K, weft_range_1d(1, 1), {}));
  EXPECT_OK(weft_queue_finish(Queue));
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            Chars + "|" + Shorts + "|3,3,3,3|0.250000  -INF\ntext 007\n");
}

TEST_F(Kernels, PrintfHoldsAMebibyteAndFailsWhenItIsFull) {
  const weft_kernel *K = kernel(R"(
    kernel void k(global uint *failed) {
      if (printf("%c", 'x'))
        atomic_inc(failed);
    })");
  for (uint32_t Calls : {1 << 21, 1 << 20}) {
    weft_buffer *Failed = upload({0});
    testing::internal::CaptureStdout();
    EXPECT_OK(launch(K, weft_range_1d(Calls, 256), {weft_buffer_arg(Failed)}));
    uint32_t Printed = Calls - download(Failed)[0];
    EXPECT_TRUE(testing::internal::GetCapturedStdout() ==
                std::string(Printed, 'x'));
    EXPECT_GE(Printed, 1u << 20);
    EXPECT_LT(Printed, 1u << 21);
  }
}

// Each launch has code for its own `n`, in which the sums have constants.
TEST_F(Kernels, NarrowIndicesWrap) {
  constexpr uint32_t Middle = 1 << 17;
  Words Table =
      generate(Middle / 2, [](uint32_t I) { return I * 2654435761u; });
  const auto *Bytes = reinterpret_cast<const uint8_t *>(Table.data()) + Middle;
  weft_buffer *In = upload(Table);
  for (int32_t N : {100, 250, 32700, 65500}) {
    weft_buffer *Out = upload(Words(256));
    EXPECT_OK(launch(
        kernel(R"(
      kernel void k(global uint *out, global const uchar *in, int n) {
        int g = get_global_id(0);
        in += 1 << 17;
        out[g] = in[(char)(g + n)] + 3 * in[(uchar)(g + n)] + 5 * in[(short)(g + n)] +
                 7 * in[(ushort)(g + n)] + 11 * in[(short)(n - g)] + 13 * in[(short)(2 * (g + n))];
      })"),
        weft_range_1d(256, 64),
        {weft_buffer_arg(Out), weft_buffer_arg(In), weft_value_arg(&N, 4)}));
    EXPECT_EQ(download(Out), generate(256,
                                      [&](int32_t G) {
                                        return Bytes[int8_t(G + N)] +
                                               3 * Bytes[uint8_t(G + N)] +
                                               5 * Bytes[int16_t(G + N)] +
                                               7 * Bytes[uint16_t(G + N)] +
                                               11 * Bytes[int16_t(N - G)] +
                                               13 * Bytes[int16_t(2 * (G + N))];
                                      }))
        << N;
  }
}

TEST_F(Kernels, PartsOfAFloatAreStoredAsBits) {
  weft_buffer *Out = upload(Words(8));
  EXPECT_OK(
      launch(kernel(R"(
    typedef struct __attribute__((packed)) { char first; float number; } unaligned;
    kernel void k(global uint *out, global const uint *in) {
      float f = in[0];
      double d = in[0];
      *(global char *)out = as_int(f);
      *(global short *)(out + 1) = as_int(f);
      out[2] = as_long(d);
      ((global unaligned *)(out + 4))->number = f;
    })"),
             weft_range_1d(1, 1),
             {weft_buffer_arg(Out), weft_buffer_arg(upload({0x812345}))}));
  // The float is 0x4b012345, and the double 0x41602468a0000000.
  EXPECT_EQ(download(Out),
            (Words{0x45, 0x2345, 0xa0000000, 0, 0x01234500, 0x4b, 0, 0}));
}

TEST_F(Kernels, AWarpMayComeIntoALoopByTwoEntries) {
  for (const char *Mapping : Mappings) {
    weft_buffer *Out = upload(Words(256, 1));
    EXPECT_OK(
        launch(kernel(R"(
      kernel void k(global uint *out, global const uint *in) {
        uint g = get_global_id(0), i = 0, x = in[0];
        if (in[g] & 1)
          goto middle;
      top:
        x += in[1];
      middle:
        out[g] = out[g] * 3 + i + x;
        if (++i < 4 && in[2])
          goto top;
      })",
                      Mapping),
               weft_range_1d(256, 64),
               {weft_buffer_arg(Out),
                weft_buffer_arg(upload(generate(256, std::identity())))}));
    EXPECT_EQ(download(Out), generate(256,
                                      [](uint32_t G) {
                                        uint32_t Result = 1;
                                        for (uint32_t I = 0; I < 4; ++I)
                                          Result =
                                              Result * 3 + I + (I + 1 - G % 2);
                                        return Result;
                                      }))
        << Mapping;
  }
}

TEST_F(Kernels, WritableVariablesAreRefused) {
  weft_program *Program =
      build("global int count; kernel void k(void) { count++; }");
  EXPECT_EQ(weft_program_get_status(Program), WEFT_PROGRAM_FAILED);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "must be constant",
                      weft_program_log(Program));
}
