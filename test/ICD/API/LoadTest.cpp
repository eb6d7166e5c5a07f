/// \file
/// Many threads, early releases, exit, fork, and running out of memory.

#include "Session.h"

#include <fstream>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {
class LoadTest : public Session {
protected:
  /// Runs \p Body in a child that ends through exit(), and gives its status.
  static int inChild(auto Body) {
    std::fflush(nullptr);
    pid_t Child = fork();
    if (Child == 0) {
      Body();
      std::exit(HasFailure());
    }
    int Status = -1;
    waitpid(Child, &Status, 0);
    return Status;
  }

  static void onThreads(int Count, auto Body) {
    std::vector<std::jthread> Threads;
    for (int I = 0; I < Count; ++I)
      Threads.emplace_back(Body, I);
  }
};

/// Sanitizers reserve address space, hold freed memory back and mind fork().
using ProcessTest = LoadTest;

struct Footprint {
  Footprint() {
    std::ifstream("/proc/self/statm") >> Mapped >> Resident;
    Mapped *= getpagesize();
    Resident *= getpagesize();
  }
  long Mapped, Resident;
};
} // namespace

TEST_F(LoadTest, EverythingMayBeReleasedInFlight) {
  Ints Result(4096);
  Event Gate = makeUserEvent();
  cl_event Done;
  {
    Buffer B = makeBuffer(Ints(4096, 1));
    Kernel Add = makeKernel(AddSource);
    setArgs(Add, B, 2);
    launch(Q, Add, 4096, Gate);
    ASSERT_CL(clEnqueueReadBuffer(Q, B, CL_FALSE, 0, 4 * 4096, Result.data(), 0,
                                  nullptr, &Done));
  }
  Q.reset();
  Ctx.reset();
  ASSERT_CL(clSetUserEventStatus(Gate, CL_COMPLETE));
  ASSERT_CL(wait(Event(Done)));
  EXPECT_EQ(Result, Ints(4096, 3));
}

TEST_F(LoadTest, AContextOutlivesItsCommands) {
  static std::atomic<int> Stage;
  Stage = 0;
  auto *Shared = static_cast<int *>(clSVMAlloc(Ctx, 0, 64 << 20, 0));
  auto WriteLate = [](void *Erased) {
    awaitValue(Stage, 1);
    **static_cast<int **>(Erased) = 1;
    Stage = 2;
  };
  ASSERT_CL(clEnqueueNativeKernel(Q, WriteLate, &Shared, sizeof(Shared), 0,
                                  nullptr, nullptr, 0, nullptr, nullptr));
  ASSERT_CL(clSetContextDestructorCallback(
      Ctx, [](cl_context, void *) { Stage = Stage * 10 + 3; }, nullptr));
  Q.reset();
  Ctx.reset();
  ASSERT_EQ(Stage.exchange(1), 0);
  awaitValue(Stage, 23);
}

TEST_F(LoadTest, ThreadsBuildLaunchAndReleaseAtOnce) {
  onThreads(8, [&](int Thread) {
    for (int Round = 0; Round < 3; ++Round) {
      // Pairs of threads build the same source, and so race for the cache.
      int N = Thread / 2 + 10 * Round;
      Kernel K = makeKernel(
          "kernel void k(global int *p) { p[get_global_id(0)] = N; }",
          ("-DN=" + std::to_string(N)).c_str());
      Buffer B = makeBuffer(Ints(1 << 14));
      setArgs(K, B);
      Event Done = launch(makeQueue(), K, 1 << 14);
      K.reset();
      EXPECT_CL(wait(Done));
      EXPECT_EQ(read(B), Ints(1 << 14, N));
    }
  });
}

TEST_F(LoadTest, ThreadsShareAQueueAKernelAndABuffer) {
  constexpr int Threads = 8, Rounds = 300, Items = 2048;
  Buffer B = makeBuffer(Ints(Items));
  Kernel Add = makeKernel(AddSource);
  setArgs(Add, B, 1);
  std::atomic<int> Callbacks = 0;
  auto Count = [](cl_event, cl_int, void *N) {
    ++*static_cast<std::atomic<int> *>(N);
  };
  onThreads(Threads, [&](int) {
    for (int Round = 0; Round < Rounds; ++Round) {
      Event Gate = makeUserEvent();
      Event Done = launch(Q, Add, Items, Gate);
      EXPECT_CL(clSetEventCallback(Done, CL_COMPLETE, Count, &Callbacks));
      Buffer Part = makePart(B, 128, 128);
      EXPECT_CL(clSetUserEventStatus(Gate, Round % 3 ? CL_COMPLETE : -1));
      if (Round % 16 == 0)
        read(Part);
      if (Round % 50 == 0)
        EXPECT_CL(clFinish(Q));
    }
  });
  EXPECT_EQ(read(B), Ints(Items, Threads * Rounds * 2 / 3));
  awaitValue(Callbacks, Threads * Rounds);
}

TEST_F(ProcessTest, ForkedChildAndParentBothGoOn) {
  constexpr int Items = 1 << 18;
  Buffer B = makeBuffer(Ints(Items));
  Kernel Add = makeKernel(AddSource);
  setArgs(Add, B, 1);
  auto AddAndExpect = [&](cl_kernel K, int Sum) {
    launch(Q, K, Items);
    EXPECT_EQ(read(B), Ints(Items, Sum));
  };
  AddAndExpect(Add, 1);
  EXPECT_EQ(inChild([&] {
              AddAndExpect(Add, 2);
              Kernel Fresh = makeKernel(AddSource, "-DCHILD");
              setArgs(Fresh, B, 5);
              AddAndExpect(Fresh, 7);
            }),
            0);
  AddAndExpect(Add, 2);
}

TEST_F(ProcessTest, ExitLeavesQueuedWorkBehind) {
  EXPECT_EQ(inChild([&] {
              Buffer B = makeBuffer(Ints(1 << 20));
              Kernel Add = makeKernel(AddSource);
              setArgs(Add, B, 1);
              for (int I = 0; I < 200; ++I)
                launch(Q, Add, 1 << 20);
              launch(Q, Add, 1, makeUserEvent().release());
            }),
            0);
}

TEST_F(ProcessTest, RunningOutOfMemoryIsAnError) {
  EXPECT_EQ(inChild([&] {
              Buffer Earlier = makeBuffer(iota(4));
              // More than fits in what malloc has reserved for other threads.
              std::string Huge(80 << 20, ' ');
              rlim_t Cap = Footprint().Mapped + (64 << 20);
              rlimit Limit{Cap, Cap};
              ASSERT_EQ(setrlimit(RLIMIT_AS, &Limit), 0);
              EXPECT_EQ(errorOf(clCreateBuffer, Ctx, 0, 128 << 20, nullptr),
                        CL_MEM_OBJECT_ALLOCATION_FAILURE);
              EXPECT_EQ(clSVMAlloc(Ctx, 0, 128 << 20, 0), nullptr);
              const char *Source = Huge.c_str();
              EXPECT_EQ(
                  errorOf(clCreateProgramWithSource, Ctx, 1, &Source, nullptr),
                  CL_OUT_OF_HOST_MEMORY);
              EXPECT_EQ(read(Earlier), iota(4));
            }),
            0);
}

TEST_F(ProcessTest, AMillionLaunchesLeaveMemoryFlat) {
  Buffer B = makeBuffer({0});
  Kernel Add = makeKernel(AddSource);
  setArgs(Add, B, 1);
  auto Launch = [&](int Thousands) {
    for (int I = 1; I <= 1000 * Thousands; ++I)
      if (Event Done = launch(Q, Add, 1); I % 1000 == 0)
        wait(Done);
    return Footprint().Resident;
  };
  long Warm = Launch(10);
  long Growth = Launch(990) - Warm;
  RecordProperty("GrowthInBytes", Growth);
  EXPECT_LT(Growth, 2 << 20);
  EXPECT_EQ(read(B), Ints{1000000});
}

TEST_F(ProcessTest, AThousandBuildsLeaveMemoryFlat) {
  Buffer B = makeBuffer({0});
  int Built = 0;
  auto Build = [&](int Count) {
    while (Count--) {
      Kernel K = makeKernel("kernel void k(global int *p) { *p += N; }",
                            ("-DN=" + std::to_string(++Built)).c_str());
      setArgs(K, B);
      wait(launch(Q, K, 1));
    }
    return Footprint().Resident;
  };
  long Warm = Build(100);
  long Growth = Build(900) - Warm;
  RecordProperty("GrowthInBytes", Growth);
  EXPECT_LT(Growth, 4 << 20);
  EXPECT_EQ(read(B), Ints{1000 * 1001 / 2});
}
