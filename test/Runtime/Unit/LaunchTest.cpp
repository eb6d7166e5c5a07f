// What a kernel is told about its launch, and which launches are refused.

#include "HostKernel.h"

using namespace weft;

namespace {

/// Runs launches of a kernel that records what it sees.
class LaunchTest : public testing::Test {
protected:
  template <typename... Args>
  weft_geometry run(const Range &Over, const Args &...Arguments) {
    Q.launch(Kernel.over(Over, Arguments...)).wait();
    return Seen;
  }
  template <typename... Args> bool disjoint(const Args &...Arguments) {
    return run({1}, Arguments...).facts & WEFT_FACT_DISJOINT_BUFFERS;
  }
  weft_geometry geometry(const Range &Over) {
    weft_geometry Result;
    check(weft_get_geometry(Cpu.get(), &Kernel, &Over, &Result));
    return Result;
  }

  Device Cpu;
  Queue Q;
  weft_geometry Seen{};
  std::atomic<int> Calls{0};
  HostKernel Kernel{[this](const Call &C) {
    if (Calls++, !(C.Groups.begin[0] | C.Groups.begin[1] | C.Groups.begin[2]))
      Seen = C.Geometry;
  }};
};

using Sizes = std::vector<uint64_t>;
Sizes sizes(const uint64_t (&Array)[3]) { return {Array, Array + 3}; }

} // namespace

TEST_F(LaunchTest, UnusedDimensionsAreOneItemAtZero) {
  weft_geometry G = run({{100, 6}, {16, 2}, {5, 7}});
  EXPECT_EQ(G.work_dim, 2u);
  EXPECT_EQ(sizes(G.global_size), (Sizes{100, 6, 1}));
  EXPECT_EQ(sizes(G.local_size), (Sizes{16, 2, 1}));
  EXPECT_EQ(sizes(G.global_offset), (Sizes{5, 7, 0}));
  EXPECT_EQ(sizes(G.num_groups), (Sizes{7, 3, 1}));
}

TEST_F(LaunchTest, RangeFactsAreExact) {
  constexpr uint32_t Whole = WEFT_FACT_WHOLE_GROUPS,
                     Zero = WEFT_FACT_ZERO_OFFSET, Small = WEFT_FACT_SMALL_IDS;
  constexpr uint64_t Limit = (1u << 31) - (1u << 16);
  EXPECT_EQ(geometry({64, 16}).facts, Whole | Zero | Small);
  EXPECT_EQ(geometry({{64, 3}, {16, 2}}).facts, Zero | Small);
  EXPECT_EQ(geometry({64, 16, Limit - 64}).facts, Whole | Small);
  EXPECT_EQ(geometry({64, 16, Limit - 63}).facts, Whole);
  EXPECT_EQ(geometry({{1, 1, Limit + 1}, 1}).facts, Whole | Zero);
}

TEST_F(LaunchTest, BuffersAreDisjointUnlessAWrittenOneIsShared) {
  Kernel.param(WEFT_PARAM_GLOBAL)
      .param(WEFT_PARAM_GLOBAL, WEFT_PARAM_NEVER_WRITTEN)
      .param(WEFT_PARAM_CONSTANT);
  Buffer A(Cpu, 256), B(Cpu, 256);
  EXPECT_TRUE(disjoint(A, B, B));
  EXPECT_FALSE(disjoint(A, A, B));
  EXPECT_FALSE(disjoint(A, B, A));
  EXPECT_TRUE(disjoint(A, nullptr, Buffer()));
  EXPECT_TRUE(disjoint(A.slice(0, 128), A.slice(128, 128), B));
  EXPECT_FALSE(disjoint(A.slice(0, 129), A.slice(128, 128), B));
  EXPECT_FALSE(disjoint(A, Buffer(Cpu, A.address<char>() + 255, 1), B));
}

TEST_F(LaunchTest, BuffersAreSmallOnlyIfTheirSizesAreKnownToBe) {
  Kernel.param(WEFT_PARAM_GLOBAL).param(WEFT_PARAM_CONSTANT);
  auto Small = [&](const auto &Argument) {
    return run({1}, nullptr, Argument).facts & WEFT_FACT_SMALL_BUFFERS;
  };
  // The kernel touches nothing, so the memory need not be there.
  char Byte;
  EXPECT_TRUE(Small(Buffer(Cpu, &Byte, 1 << 30)));
  EXPECT_FALSE(Small(Buffer(Cpu, &Byte, (1 << 30) + 1)));
  EXPECT_TRUE(Small(Buffer(Cpu, 8).address()));
  EXPECT_FALSE(Small(&Byte));
}

TEST_F(LaunchTest, ConstInTheSourceDoesNotProveNeverWritten) {
  Kernel.param(WEFT_PARAM_GLOBAL, WEFT_PARAM_CONST)
      .param(WEFT_PARAM_GLOBAL, WEFT_PARAM_CONST);
  Buffer A(Cpu, 256);
  EXPECT_FALSE(disjoint(A, A));
}

TEST_F(LaunchTest, APointerReachesAllOfItsAllocation) {
  Kernel.param(WEFT_PARAM_GLOBAL).param(WEFT_PARAM_GLOBAL);
  Buffer A(Cpu, 256), B(Cpu, 256);
  char Unknown[2];
  EXPECT_TRUE(disjoint(A.address<char>() + 9, B.address()));
  EXPECT_TRUE(disjoint(A.address<char>() + 256, B));
  EXPECT_FALSE(disjoint(A.address<char>() + 256, A.slice(0, 1)));
  EXPECT_FALSE(disjoint(&Unknown[0], &Unknown[1]));
}

TEST_F(LaunchTest, ChosenLocalSizeDividesTheRange) {
  for (uint64_t X : {1, 7, 16, 48, 100, 1000, 1009, 4096, 1 << 20, 1000003})
    for (uint64_t Y : {1, 3, 64, 1021})
      for (uint64_t Z : {1, 10}) {
        SCOPED_TRACE(testing::PrintToString(Sizes{X, Y, Z}));
        weft_geometry G = geometry({{X, Y, Z}});
        EXPECT_TRUE(G.facts & WEFT_FACT_WHOLE_GROUPS);
        EXPECT_TRUE(X % 16 || G.local_size[0] % 16 == 0);
        uint64_t Groups = G.num_groups[0] * G.num_groups[1] * G.num_groups[2];
        EXPECT_TRUE(X * Y * Z < 4096 || Groups >= threads());
      }
}

TEST_F(LaunchTest, RequiredLocalSizeIsUsedAndEnforced) {
  std::copy_n(Sizes{8, 2, 1}.begin(), 3, Kernel.required_local_size);
  EXPECT_EQ(sizes(run({{64, 64}}).local_size), (Sizes{8, 2, 1}));
  EXPECT_REFUSED(INVALID_LOCAL_SIZE, "8x2x1, not 8x4x1",
                 run({{64, 64}, {8, 4}}));
  EXPECT_REFUSED(INVALID_LOCAL_SIZE, "8x2x1", run({64}));
}

TEST_F(LaunchTest, BadRangesRunNothing) {
  uint64_t Big = 1ull << 32;
  EXPECT_REFUSED(INVALID_VALUE, "1 to 3", run({Index()}));
  EXPECT_REFUSED(INVALID_LOCAL_SIZE, "limit of 4096", run({8192, 8192}));
  EXPECT_REFUSED(INVALID_LOCAL_SIZE, "limit", run({{8, 8}, {Big, Big}}));
  EXPECT_REFUSED(INVALID_LOCAL_SIZE, "dimension 1", run({{8, 8}, {8, 0}}));
  EXPECT_REFUSED(INVALID_GLOBAL_SIZE, "2^63", run({{Big, Big, 2}}));
  EXPECT_REFUSED(INVALID_GLOBAL_OFFSET, "overflows", run({8, 8, ~0ull - 7}));
  Kernel.flags = WEFT_KERNEL_WHOLE_GROUPS;
  EXPECT_REFUSED(INVALID_LOCAL_SIZE, "does not divide", run({9, 8}));
  run({{8, 0}});
  Q.finish();
  EXPECT_EQ(Calls, 0);
}

TEST_F(LaunchTest, BadArgumentsRunNothing) {
  Kernel.param(WEFT_PARAM_VALUE, 0, WEFT_SCALAR_F32, 4)
      .param(WEFT_PARAM_GLOBAL)
      .param(WEFT_PARAM_LOCAL);
  Buffer B(Cpu, 4);
  LocalBytes L{4};
  EXPECT_REFUSED(INVALID_ARGUMENT, "takes 4 arguments, not 3",
                 run({1}, 1.f, B));
  EXPECT_REFUSED(INVALID_ARGUMENT, "another size", run({1}, 1.0, B, L));
  EXPECT_REFUSED(INVALID_ARGUMENT, "another type", run({1}, 1, B, L));
  EXPECT_REFUSED(INVALID_ARGUMENT, "needs a value", run({1}, B, B, L));
  EXPECT_REFUSED(INVALID_ARGUMENT, "argument 2 of kernel 'probe'",
                 run({1}, 1.f, 1ul, L));
  EXPECT_REFUSED(INVALID_ARGUMENT, "local memory", run({1}, 1.f, B, B));
  EXPECT_REFUSED(OUT_OF_RESOURCES, "bytes of local memory",
                 run({1}, 1.f, B, LocalBytes{SIZE_MAX}));
  Q.finish();
  EXPECT_EQ(Calls, 0);
}

TEST_F(LaunchTest, UnusableKernelsAreRefused) {
  Kernel.arena_size = [](const weft_geometry *) { return uint64_t(1) << 62; };
  EXPECT_REFUSED(OUT_OF_MEMORY, "arena", run({1}));
#if defined(__x86_64__)
  // No processor has both.
  Kernel.cpu_features = "+sse2,-avx,+xop,+avx512f";
  EXPECT_REFUSED(INVALID_KERNEL, "which this CPU lacks", run({1}));
  Kernel.cpu_features = "+tbm,+egpr";
  EXPECT_REFUSED(INVALID_KERNEL, "which this CPU lacks", run({1}));
#endif
  Kernel.entry = nullptr;
  EXPECT_REFUSED(INVALID_KERNEL, "no code for the CPU", run({1}));
  Kernel.version = WEFT_KERNEL_VERSION + 1;
  EXPECT_REFUSED(INVALID_KERNEL, "version", run({1}));
  EXPECT_EQ(Calls, 0);
}

TEST_F(LaunchTest, SpecializerSeesOnlyRealArguments) {
  static const weft_kernel *Code;
  static bool SawArguments;
  Code = &Kernel;
  HostKernel Source;
  Source.specialize = [](const weft_kernel *, const weft_code_request *Asked,
                         char *, size_t) {
    SawArguments = Asked->args;
    return Code;
  };
  Q.launch(Source.over({1})).wait();
  EXPECT_TRUE(SawArguments);
  weft_range Range = weft_range_1d(1, 1);
  weft_kernel_usage Usage;
  check(weft_get_kernel_usage(weft_cpu_device(), &Source, &Range, &Usage));
  EXPECT_FALSE(SawArguments);
}

TEST_F(LaunchTest, SpecializerSeesTheFactsAndSuppliesTheCode) {
  HostKernel Source([](const Call &) { FAIL(); });
  static const weft_kernel *Code;
  Code = &Kernel;
  Source.entry = nullptr;
  Source.specialize = [](const weft_kernel *, const weft_code_request *Asked,
                         char *Message, size_t Size) {
    snprintf(Message, Size, "no offsets");
    uint32_t Needed = WEFT_FACT_ZERO_OFFSET | WEFT_FACT_DISJOINT_BUFFERS;
    return (Asked->facts & Needed) == Needed ? Code : nullptr;
  };
  Launch Work = Kernel.over({1});
  weft_launch Request = Work.get();
  Request.kernel = &Source;
  auto Enqueue = [&] {
    check(weft_enqueue_launch(Q.get(), &Request, nullptr, nullptr));
  };
  Enqueue();
  Request.range.offset[0] = 1;
  EXPECT_REFUSED(COMPILATION, "no offsets", Enqueue());
  Q.finish();
  EXPECT_EQ(Calls, 1);
}

TEST_F(LaunchTest, ReleaseIsCalledOnceIfTheLaunchIsAccepted) {
  int Released = 0;
  Launch Work = Kernel.over({64, 1});
  weft_launch Request = Work.get();
  Request.release = [](void *Count) { ++*static_cast<int *>(Count); };
  Request.release_data = &Released;
  weft_event *Gate = nullptr;
  weft_wait_list Wait{&Gate, 1};
  EXPECT_EQ(weft_enqueue_launch(Q.get(), &Request, &Wait, nullptr),
            WEFT_ERROR_INVALID_VALUE);
  Event User = Event::user();
  Gate = User.get();
  check(weft_enqueue_launch(Q.get(), &Request, &Wait, nullptr));
  EXPECT_EQ(Released, 0);
  User.resolve();
  Q.finish();
  EXPECT_EQ(Released, 1);
}

TEST(Arena, LocalMemoryFollowsTheKernelsOwnAndIsPrivateToAThread) {
  std::atomic<int> Faults{0};
  HostKernel Kernel([&](const Call &C) {
    Faults += uintptr_t(C.Arena) % WEFT_ARENA_ALIGNMENT != 0;
    Faults += C.arg<uint64_t>(0) != 1024 || C.arg<uint64_t>(1) != 1152;
    Faults += C.Geometry.dynamic_local_offset != 1408;
    C.forEachGroup([&](uint64_t Group) {
      memset(C.Arena, char(Group), 1408 + 77);
      std::this_thread::yield();
      Faults += C.Arena[0] != char(Group) || C.Arena[1484] != char(Group);
    });
  });
  Kernel.param(WEFT_PARAM_LOCAL).param(WEFT_PARAM_LOCAL);
  Kernel.arena_size = [](const weft_geometry *G) { return G->local_size[0]; };
  Queue()
      .launch(Kernel.over({50000, 1000}, LocalBytes{1}, LocalBytes{129})
                  .setDynamicLocalBytes(77))
      .wait();
  EXPECT_EQ(Faults, 0);
}

TEST(Occupancy, TheTightestLimitBinds) {
  weft_unit_limits Unit{32, 32, 2048, 65536, 255, 4, 256, 233472, 128, 1024};
  auto Fit = [&](uint32_t Items, uint32_t Registers, uint64_t Local) {
    weft_occupancy O = weft_get_occupancy(&Unit, Items, Registers, Local);
    return Sizes{O.groups, O.limit};
  };
  EXPECT_EQ(Fit(32, 16, 0), (Sizes{32, WEFT_LIMIT_GROUPS}));
  EXPECT_EQ(Fit(65, 16, 0), (Sizes{21, WEFT_LIMIT_ITEMS}));
  // 33 registers round up to 40, so 12 warps fit in each of the 4 parts.
  EXPECT_EQ(Fit(128, 33, 0), (Sizes{12, WEFT_LIMIT_REGISTERS}));
  EXPECT_EQ(Fit(1024, 65, 0), (Sizes{0, WEFT_LIMIT_REGISTERS}));
  EXPECT_EQ(Fit(128, 16, 49152), (Sizes{4, WEFT_LIMIT_LOCAL_MEMORY}));
  EXPECT_EQ(weft_get_register_budget(&Unit, 128, 12), 40u);
  EXPECT_EQ(weft_get_register_budget(&Unit, 32, 1), 255u);
}
