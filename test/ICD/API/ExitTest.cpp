/// \file
/// OpenCL from exit handlers, and from threads that outlast main().

#include "FreshProcess.h"

using ExitProcessTest = FreshProcessTest;

/// Fails the process if \p Handler does not return true.
static void atExit(std::function<bool()> Handler) {
  on_exit(
      [](int, void *Erased) {
        if (!(*static_cast<std::function<bool()> *>(Erased))() ||
            testing::Test::HasFailure())
          _exit(1);
      },
      new auto(std::move(Handler)));
}

TEST_F(ExitProcessTest, AHandlerOlderThanTheCompilerBuildsAndLaunches) {
  expectCleanExit([&] {
    static cl_kernel Unlaunched;
    atExit([&] {
      runOnce(Unlaunched, 2);
      runOnce(makeKernel(AddSource, "-g"), 3);
      return build(makeProgram("not a program")) == CL_BUILD_PROGRAM_FAILURE;
    });
    Unlaunched = makeKernel(AddSource).release();
    runOnce(makeKernel(AddSource, "-g"), 1);
  });
}

TEST_F(ExitProcessTest, AThreadMayBeCompilingMeanwhile) {
  expectCleanExit([&] {
    static std::atomic<int> Rounds;
    atExit([] {
      for (int Seen = Rounds; Rounds < Seen + 2;)
        usleep(1000);
      return true;
    });
    std::thread([&] {
      for (;; ++Rounds)
        runOnce(makeKernel(AddSource), Rounds);
    }).detach();
    while (!Rounds)
      usleep(1000);
  });
}

TEST_F(ExitProcessTest, AHandlerMayPollOrWaitForACallback) {
  expectCleanExit([&] {
    constexpr size_t Items = 1 << 20;
    static Buffer &B = *new Buffer(makeBuffer(Ints(Items)));
    static cl_kernel Add = makeKernel(AddSource).release();
    setArgs(Add, B, 1);
    atExit([&] { return read(B) == Ints(Items, 3); });
    atExit([&] {
      static std::atomic<bool> Called;
      clSetEventCallback(
          launch(Q, Add, Items), CL_COMPLETE,
          [](cl_event, cl_int, void *) { Called = true; }, nullptr);
      awaitValue(Called, true);
      return true;
    });
    atExit([&] {
      for (Event Done = launch(Q, Add, Items); statusOf(Done) > CL_COMPLETE;)
        usleep(100);
      return true;
    });
    wait(launch(Q, Add, Items));
  });
}
