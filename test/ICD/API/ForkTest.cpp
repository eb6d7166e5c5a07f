/// \file
/// A fork() while another thread is somewhere inside Weft.

#include "FreshProcess.h"

namespace {
class ForkProcessTest : public FreshProcessTest {
protected:
  /// Forks children that run \p InChild, all through \p Rounds calls of \p
  /// Busy.
  static void forkDuring(int Rounds, const std::function<void()> &Busy,
                         const std::function<void()> &InChild) {
    std::atomic<bool> Done = false;
    std::jthread Other([&] {
      for (int I = 0; I != Rounds; ++I)
        Busy();
      Done = true;
    });
    do {
      usleep(500);
      ASSERT_EQ(forkAndRun(InChild), 0);
    } while (!Done);
  }
};
} // namespace

TEST_F(ForkProcessTest, WhileTheCompilerLoadsAndBuilds) {
  expectCleanExit([&] {
    auto BuildAndRun = [&] { runOnce(makeKernel(AddSource), 1); };
    forkDuring(2, BuildAndRun, BuildAndRun);
  });
}

TEST_F(ForkProcessTest, WhileTheSameKernelIsCompiled) {
  expectCleanExit([&] {
    Kernel First = makeKernel(AddSource);
    Kernel Clone = create(clCloneKernel, First);
    forkDuring(1, [&] { runOnce(First, 1); }, [&] { runOnce(Clone, 2); });
  });
}

TEST_F(ForkProcessTest, WhileTheSameProgramIsBuilt) {
  expectCleanExit([&] {
    Program P = makeProgram(AddSource);
    auto Build = [&] { EXPECT_CL(build(P)); };
    forkDuring(3, Build, Build);
  });
}

TEST_F(ForkProcessTest, WhileObjectsAreLocked) {
  expectCleanExit([&] {
    Buffer B = makeBuffer(iota(64));
    Program P = makeProgram(AddSource);
    ASSERT_CL(build(P));
    auto UseAll = [&] {
      clSVMFree(Ctx, clSVMAlloc(Ctx, 0, 40 << 20, 0));
      kernelOf(P);
      Queue Own = makeQueue();
      void *Mapped = create(clEnqueueMapBuffer, Own, B, CL_TRUE, CL_MAP_READ, 0,
                            256, 0, nullptr, nullptr);
      EXPECT_CL(clEnqueueUnmapMemObject(Own, B, Mapped, 0, nullptr, nullptr));
    };
    forkDuring(10000, UseAll, UseAll);
  });
}

TEST_F(ForkProcessTest, WhileACallbackRuns) {
  expectCleanExit([&] {
    static std::atomic<int> Stage;
    Event Gate = makeUserEvent();
    auto Linger = [](cl_event, cl_int, void *) {
      Stage = 1;
      awaitValue(Stage, 2);
    };
    ASSERT_CL(clSetEventCallback(Gate, CL_COMPLETE, Linger, nullptr));
    std::jthread Other([&] { clSetUserEventStatus(Gate, CL_COMPLETE); });
    awaitValue(Stage, 1);
    EXPECT_EQ(forkAndRun([&] { EXPECT_CL(wait(Gate)); }), 0);
    Stage = 2;
  });
}
