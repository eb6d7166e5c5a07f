// The runtime when the program releases early, forks, exits or has no memory.

#include "HostKernel.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace weft;

#ifndef SANITIZED
/// How many more allocations this thread may make, or -1 for any number.
static thread_local int AllocationsLeft = -1;

[[gnu::noinline]] void *operator new(size_t Size) {
  if (AllocationsLeft == 0)
    throw std::bad_alloc();
  AllocationsLeft -= AllocationsLeft > 0;
  if (void *Memory = malloc(Size))
    return Memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void *Memory) noexcept { free(Memory); }
[[gnu::noinline]] void operator delete(void *Memory, size_t) noexcept {
  free(Memory);
}

TEST(Fault, AnyAllocationMayFail) {
  std::atomic<int> Groups{0};
  HostKernel Kernel(
      [&](const Call &C) { C.forEachGroup([&](uint64_t) { ++Groups; }); });
  Kernel.param(WEFT_PARAM_GLOBAL);
  Queue Q;
  Launch Work = Kernel.over({64, 1}, Buffer(Device(), 8));
  weft_stage Stages[] = {{Work.get(), 1}, {Work.get(), 1}};
  Schedule Chain;
  weft_graph *Frozen = nullptr;

  // Each step is tried with more and more memory. If a failure left anything
  // behind, the count of groups would be off.
  std::function<weft_result()> Steps[] = {
      [&] { return weft_enqueue_launch(Q.get(), &Stages[0].launch, {}, {}); },
      [&] { return weft_schedule_add_chain(Chain.get(), Stages, 2, 2); },
      [&] { return weft_schedule_instantiate(Chain.get(), &Frozen); },
      [&] { return weft_enqueue_graph(Q.get(), Frozen, {}, {}); }};
  for (auto &Step : Steps)
    for (int Allowed = 0;; ++Allowed) {
      AllocationsLeft = Allowed;
      weft_result Result = Step();
      AllocationsLeft = -1;
      if (Result == WEFT_SUCCESS)
        Result = weft_queue_finish(Q.get());
      if (Result == WEFT_SUCCESS) {
        EXPECT_GT(Allowed, 0);
        break;
      }
      ASSERT_EQ(Result, WEFT_ERROR_OUT_OF_MEMORY) << weft_last_error();
    }
  weft_graph_release(Frozen);
  EXPECT_EQ(Groups, 3 * 64);
}
#endif

/// The exit status of a child process that runs \p Body, or -1 if it dies.
static int inChild(const std::function<int()> &Body) {
  fflush(nullptr);
  pid_t Child = fork();
  if (Child == 0) {
    alarm(120);
    exit(Body());
  }
  int Status = 0;
  waitpid(Child, &Status, 0);
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : -1;
}

static int groupsRunBy(const Queue &Q, uint64_t Count) {
  std::atomic<int> Groups{0};
  HostKernel Kernel(
      [&](const Call &C) { C.forEachGroup([&](uint64_t) { ++Groups; }); });
  Q.launch(Kernel.over({Count, 1})).wait();
  return Groups;
}

TEST(Fault, EverythingMayBeReleasedWhileInFlight) {
  std::atomic<int> Sum{0};
  std::atomic<bool> Destroyed{false};
  HostKernel Kernel([&](const Call &C) { Sum += *C.arg<int *>(0); });
  Kernel.param(WEFT_PARAM_GLOBAL);
  Event Gate = Event::user();
  {
    Queue Q;
    Buffer B(Device(), sizeof(int));
    auto Note = [](void *Flag) { *(std::atomic<bool> *)Flag = true; };
    check(weft_buffer_on_destroy(B.get(), Note, &Destroyed));
    Q.fill(B, 21, {Gate});
    Q.launch(Kernel.over({1}, B));
    Schedule S;
    S.addChain({Kernel.over({1}, B)});
    Q.launch(S.instantiate());
  }
  EXPECT_FALSE(Destroyed);
  Gate.resolve();
  EXPECT_TRUE(eventually([&] { return bool(Destroyed); }));
  EXPECT_EQ(Sum, 42);
}

TEST(Fault, AChildOfForkHasAWorkingRuntime) {
  SKIP_IF_SANITIZED();
  Queue Q;
  std::atomic<bool> Stop{false};
  std::thread Busy([&] {
    while (!Stop)
      groupsRunBy(Queue(), Buffer(Device(), 1 << 20).size() >> 14);
  });
  for (int Round = 0; Round != 20; ++Round) {
    EXPECT_EQ(groupsRunBy(Q, 100), 100);
    EXPECT_EQ(inChild([&] { return groupsRunBy(Q, 100); }), 100);
  }
  Stop = true;
  Busy.join();
}

TEST(Fault, CommandsInFlightFailInTheChildAndCompleteInTheParent) {
  SKIP_IF_SANITIZED();
  std::atomic<bool> Forked{false};
  HostKernel Hold([&](const Call &) { eventually([&] { return +Forked; }); });
  Queue Q;
  Event Running = Q.launch(Hold.over({1})), Queued = Q.marker();
  EXPECT_EQ(inChild([&] {
              return Running.status() == WEFT_ERROR_ABORTED &&
                     Queued.status() == WEFT_ERROR_ABORTED &&
                     weft_queue_finish(Q.get()) == WEFT_ERROR_ABORTED &&
                     groupsRunBy(Q, 9) == 9;
            }),
            1);
  Forked = true;
  Q.finish();
  EXPECT_EQ(Queued.status(), WEFT_COMPLETE);
}

TEST(Fault, KernelsStopBeforeExitFreesTheirMemory) {
  SKIP_IF_SANITIZED();
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto ExitWithWorkQueued = [] {
    static char *Page = static_cast<char *>(
        mmap(nullptr, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    atexit([] {
      munmap(Page, 1);
      usleep(50000);
    });
    static std::atomic<bool> Running;
    auto &Kernel = *new HostKernel([](const Call &) {
      *Page = Running = true;
      usleep(1000);
    });
    Queue Q;
    for (int I = 0; I != 10000; ++I)
      Q.launch(Kernel.over({100, 1}));
    eventually([] { return +Running; });
    exit(7);
  };
  EXPECT_EXIT(ExitWithWorkQueued(), testing::ExitedWithCode(7), "");
}

TEST(Fault, WorkGoesOnIfExitWaitsForItUnseen) {
  SKIP_IF_SANITIZED();
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto ExitWithWorkQueued = [] {
    static std::atomic<int> Runs;
    atexit([] { _exit(eventually([] { return Runs == 50; }) ? 7 : 1); });
    auto &Kernel = *new HostKernel([](const Call &) {
      usleep(1000);
      ++Runs;
    });
    Queue Q;
    for (int I = 0; I != 50; ++I)
      Q.launch(Kernel.over({1}));
    exit(0);
  };
  EXPECT_EXIT(ExitWithWorkQueued(), testing::ExitedWithCode(7), "");
}

TEST(Fault, SlicesOfSlicesAreReleasedWithoutRecursion) {
  Buffer Last(Device(), 8);
  bool Destroyed = false;
  auto Note = [](void *Flag) { *static_cast<bool *>(Flag) = true; };
  check(weft_buffer_on_destroy(Last.get(), Note, &Destroyed));
  for (int I = 0; I != 300000; ++I)
    Last = Last.slice(0, 8);
  Last = Buffer(Device(), 8);
  EXPECT_TRUE(Destroyed);
}

TEST(Fault, TheRuntimeRecoversFromAFullAddressSpace) {
  SKIP_IF_SANITIZED();
  auto Exhaust = [] {
    Queue Q;
    groupsRunBy(Q, 100);
    long Pages = 0;
    if (fscanf(fopen("/proc/self/statm", "r"), "%ld", &Pages) != 1)
      return 0;
    rlim_t Bytes = Pages * getpagesize() + (256 << 20);
    rlimit Limit{Bytes, Bytes};
    setrlimit(RLIMIT_AS, &Limit);
    std::vector<Buffer> Held;
    Held.reserve(1000);
    bool Refused = refuses(WEFT_ERROR_OUT_OF_MEMORY, "cannot allocate", [&] {
      while (Held.size() != 1000)
        Held.emplace_back(Device(), 16 << 20);
    });
    Held.clear();
    Q.fill(Buffer(Device(), 200 << 20).slice(0, 1 << 20), 0).wait();
    return Refused ? groupsRunBy(Q, 100) : 0;
  };
  EXPECT_EQ(inChild(Exhaust), 100);
}

TEST(Fault, AMillionLaunchesLeaveMemoryFlat) {
  SKIP_IF_SANITIZED();
  HostKernel Tiny, Shared;
  Tiny.cost = 1;
  Launch Kinds[] = {Tiny.over({64}), Shared.over({4, 1})};
  Queue Q;
  auto HeapAfter = [&](int Launches) {
    for (int I = 0; I != Launches; ++I) {
      weft_launch Request = Kinds[I % 100 == 99].get();
      check(weft_enqueue_launch(Q.get(), &Request, nullptr, nullptr));
      if (I % 1000 == 999)
        Q.finish();
    }
    return mallinfo2().uordblks;
  };
  size_t Before = HeapAfter(10000);
  EXPECT_LT(HeapAfter(1000000), Before + (256 << 10));
}
