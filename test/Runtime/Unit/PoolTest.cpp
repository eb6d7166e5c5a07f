// How groups reach the CPU's threads.

#include "HostKernel.h"

#include <cfenv>
#include <pthread.h>
#include <random>

using namespace weft;

TEST(Pool, EveryGroupRunsOnce) {
  std::mt19937 Random(1);
  Queue Q;
  for (int Round = 0; Round != 300; ++Round) {
    auto Size = [&] { return uint64_t(1) + Random() % (1 << Random() % 7); };
    uint64_t X = Size() * Size(), Y = Size(), Z = Size();
    std::vector<char> Runs(X * Y * Z);
    HostKernel Kernel([&](const Call &C) {
      C.forEachGroup([&](uint64_t Group) { ++Runs[Group]; });
    });
    Kernel.cost = Round % 2;
    for (uint32_t &Items : Kernel.step)
      Items = 1 << Random() % 7 >> 1;
    Kernel.flags = Round % 10 ? 0 : WEFT_KERNEL_ORDERED_GROUPS;
    Q.launch(Kernel.over({{X * 4, Y, Z}, 4})).wait();
    ASSERT_EQ(size_t(std::count(Runs.begin(), Runs.end(), 1)), Runs.size())
        << X << 'x' << Y << 'x' << Z;
  }
}

TEST(Pool, AHugeRangeNeedsFewCalls) {
  std::atomic<uint64_t> Groups{0}, Calls{0};
  HostKernel Kernel([&](const Call &C) {
    ++Calls;
    Groups += C.Groups.end[0] - C.Groups.begin[0];
  });
  Queue().launch(Kernel.over({INT64_MAX, 1})).wait();
  EXPECT_EQ(Groups, uint64_t(INT64_MAX));
  EXPECT_LT(Calls, 10000u);
}

TEST(Pool, TheEntryGetsSeveralWholeRows) {
  std::atomic<int> Narrow{0};
  HostKernel Kernel([&](const Call &C) {
    Narrow += C.Groups.end[0] - C.Groups.begin[0] != 10;
    Narrow += (C.Groups.end[1] - C.Groups.begin[1]) % 8 != 0;
  });
  Queue().launch(Kernel.over({{640, 4096}, {64, 1}})).wait();
  EXPECT_EQ(Narrow, 0);
}

TEST(Pool, ClaimsAreMultiplesOfTheStep) {
  std::atomic<int> Partial{0};
  HostKernel Kernel([&](const Call &C) {
    Partial += (C.Groups.end[0] - C.Groups.begin[0]) % 16 != 0;
    Partial += (C.Groups.end[2] - C.Groups.begin[2]) % 2 != 0;
  });
  // Sixteen groups of two items make one step in x.
  Kernel.step[0] = 32, Kernel.step[2] = 2;
  Queue().launch(Kernel.over({{uint64_t(64) * threads(), 3, 4}, 2})).wait();
  EXPECT_EQ(Partial, 0);
}

TEST(Pool, ATunerRunsTheGroupsAndMayAskForOneThread) {
  static std::atomic<int> Calls;
  Calls = 0;
  weft_tuner Tuner = {
      .get_step = [](weft_tuner *, uint32_t *Step) { Step[0] = UINT32_MAX; },
      .run = [](weft_tuner *, const void *, const weft_geometry *,
                const weft_group_range *, void *) { ++Calls; }};
  HostKernel Kernel([](const Call &) { FAIL(); });
  Kernel.tuner = &Tuner;
  Queue().launch(Kernel.over({{4096, 64}, 1})).wait();
  EXPECT_EQ(Calls, 1);
}

TEST(Pool, EveryThreadJoinsInWhateverTheShape) {
  uint64_t N = threads();
  for (Index Shape : {Index(N), Index(1, N), Index(1, 1, N)})
    for (bool Waits : {true, false}) {
      std::atomic<unsigned> Inside{0};
      HostKernel Meet([&](const Call &) {
        ++Inside;
        EXPECT_TRUE(eventually([&] { return Inside == N; }));
      });
      std::ranges::fill(Meet.step, 64);
      Event Done = Queue().launch(Meet.over({Shape, 1}));
      if (Waits)
        Done.wait();
      EXPECT_TRUE(eventually([&] { return Done.status() == WEFT_COMPLETE; }));
    }
}

TEST(Pool, NoMoreThreadsWorkThanWereAskedFor) {
  std::atomic<unsigned> Inside{0}, Excess{0};
  HostKernel Kernel([&](const Call &) {
    Excess += ++Inside > threads();
    std::this_thread::yield();
    --Inside;
  });
  Kernel.cost = 100;
  std::vector<std::thread> Hosts;
  for (int I = 0; I != 4; ++I)
    Hosts.emplace_back([&] {
      Queue Q;
      for (int Round = 0; Round != 40; ++Round)
        Q.launch(Kernel.over({Round % 2 ? 1 : 1000, 1})).wait();
    });
  for (std::thread &Host : Hosts)
    Host.join();
  EXPECT_EQ(Excess, 0u);
}

TEST(Pool, OthersStealFromAThreadThatIsStuck) {
  if (threads() == 1)
    GTEST_SKIP() << "needs two threads";
  uint64_t Groups = 1024 * threads();
  std::atomic<uint64_t> Done{0};
  HostKernel Kernel([&](const Call &C) {
    Done += C.Groups.end[0] - C.Groups.begin[0];
    if (C.Groups.begin[0] == 0) {
      EXPECT_TRUE(eventually([&] { return Done == Groups; }));
    }
  });
  Queue().launch(Kernel.over({Groups, 1})).wait();
}

TEST(Pool, AnOrderedGroupMayWaitForTheOneBeforeIt) {
  std::atomic<uint64_t> Turn{0};
  HostKernel Kernel([&](const Call &C) {
    C.forEachGroup([&](uint64_t Group) {
      EXPECT_LT(Group, Turn + threads());
      EXPECT_TRUE(eventually([&] { return Turn == Group; }));
      ++Turn;
    });
  });
  Kernel.flags = WEFT_KERNEL_ORDERED_GROUPS;
  Queue().launch(Kernel.over({{10, 5, 4}, 1})).wait();
  EXPECT_EQ(Turn, 200u);
}

TEST(Pool, ATinyLaunchRunsOnTheCaller) {
  std::thread::id Runner;
  HostKernel Kernel([&](const Call &) { Runner = std::this_thread::get_id(); });
  Kernel.cost = 1;
  Queue Q;
  // An earlier launch may have left the standby thread in the caller's slot.
  EXPECT_TRUE(eventually([&] {
    bool AtOnce = Q.launch(Kernel.over({64, 64})).status() == WEFT_COMPLETE;
    Q.finish();
    return AtOnce && Runner == std::this_thread::get_id();
  }));
}

TEST(Pool, ACallerWithLittleStackDoesNotRunKernels) {
  static HostKernel Kernel([](const Call &) {
    volatile char Private[700 << 10];
    for (size_t I = sizeof(Private); I; I -= 1024)
      Private[I - 1] = 1;
  });
  Kernel.cost = 1;
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstacksize(&Attributes, 256 << 10);
  pthread_t Thread;
  auto Body = [](void *) -> void * {
    Queue().launch(Kernel.over({1})).wait();
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&Thread, &Attributes, Body, nullptr), 0);
  pthread_join(Thread, nullptr);
}

TEST(Pool, KernelsRoundToNearestAndTheCallersModeSurvives) {
  static volatile float One = 1, Tiny = 1e-10f;
  std::atomic<int> Misrounded{0};
  HostKernel Kernel([&](const Call &) { Misrounded += One + Tiny != One; });
  Kernel.cost = 1;
  fesetround(FE_UPWARD);
  Queue().launch(Kernel.over({1})).wait();
  Queue().launch(Kernel.over({1 << 20, 1})).wait();
  bool StillUpward = One + Tiny != One;
  fesetround(FE_TONEAREST);
  EXPECT_EQ(Misrounded, 0);
  EXPECT_TRUE(StillUpward);
}

TEST(Pool, AWaiterRunsOnlyWhatItWaitsFor) {
  std::atomic<bool> Stop{false};
  std::atomic<unsigned> Inside{0};
  HostKernel Serve([&](const Call &) {
    ++Inside;
    EXPECT_TRUE(eventually([&] { return +Stop; }));
  });
  Serve.flags = WEFT_KERNEL_ORDERED_GROUPS;
  Queue Other, Same(Device(), WEFT_QUEUE_OUT_OF_ORDER);
  for (Queue *Waited : {&Other, &Same}) {
    Stop = false;
    Inside = 0;
    Event Gate = Event::user(), Done = Waited->marker({Gate});
    std::thread Opener([&] {
      EXPECT_TRUE(eventually([&] { return Inside == threads(); }));
      Gate.resolve();
    });
    Same.launch(Serve.over({threads(), 1}));
    Done.wait();
    // Nor do transfers need a compute unit.
    Other.fill(Buffer(Device(), 4 << 20), 1).wait();
    Stop = true;
    Same.finish();
    Opener.join();
  }
}
