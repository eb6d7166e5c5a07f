/// \file
/// The fixture of tests that need a process of their own, in which the compiler
/// is not loaded and no thread has started.

#ifndef WEFT_TEST_ICD_FRESHPROCESS_H
#define WEFT_TEST_ICD_FRESHPROCESS_H

#include "Session.h"

#include <sys/wait.h>
#include <unistd.h>

class FreshProcessTest : public Session {
protected:
  /// \p Body runs in a new copy of the test program, with no disk cache,
  /// and then calls exit().
  static void expectCleanExit(const std::function<void()> &Body) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(runAndExit(Body), testing::ExitedWithCode(0), "");
  }

  /// The wait status of a child of fork() that runs \p Body.
  static int forkAndRun(const std::function<void()> &Body) {
    pid_t Child = fork();
    if (Child == 0) {
      alarm(HangSeconds);
      Body();
      _exit(HasFailure());
    }
    int Status = -1;
    waitpid(Child, &Status, 0);
    return Status;
  }

  /// Checks what a kernel of AddSource computes, on a queue of its own.
  void runOnce(cl_kernel K, int Addend) {
    Buffer B = makeBuffer(Ints(64, 1));
    setArgs(K, B, Addend);
    Queue Own = makeQueue();
    launch(Own, K, 64);
    Ints Result(64);
    EXPECT_CL(clEnqueueReadBuffer(Own, B, CL_TRUE, 0, 256, Result.data(), 0,
                                  nullptr, nullptr));
    EXPECT_EQ(Result, Ints(64, 1 + Addend));
  }

private:
  static constexpr unsigned HangSeconds = 120;

  static void runAndExit(const std::function<void()> &Body) {
    alarm(HangSeconds);
    setenv("WEFT_CACHE_MB", "0", 1);
    Body();
    std::exit(HasFailure());
  }
};

#endif // WEFT_TEST_ICD_FRESHPROCESS_H
