// What the back end asks of the driver, as a mock of it sees.

#include "MockDriver.h"
#include "OnGpu.h"

#include <future>
#include <sys/wait.h>
#include <thread>

namespace {

class DriverCalls : public OnGpu {
protected:
  void SetUp() override {
    OnGpu::SetUp();
    ASSERT_TRUE(Device);
  }

  /// Whatever a test has done, nothing stays behind.
  void TearDown() override {
    OnGpu::TearDown();
    // A compilation in the background holds on to its kernel until it ends.
    for (int Tries = 0; Mock.References && Tries != 1000; ++Tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    EXPECT_EQ(Mock.References, 0);
    EXPECT_EQ(Mock.Streams, 0);
    EXPECT_EQ(Mock.Modules, 0);
    EXPECT_EQ(Mock.Graphs, 0);
    EXPECT_EQ(Mock.Allocations, 0);
    EXPECT_EQ(Mock.Blocked.exchange(0), 0);
    EXPECT_EQ(Mock.Unsafe.exchange(0), 0);
    EXPECT_EQ(Mock.Dangling.exchange(0), 0);
  }

  weft_result run(const weft_kernel *Kernel, weft_event **Event = nullptr) {
    return launch(Kernel, weft_range_1d(1, 1), {}, Event);
  }

  /// Leaves the work up to \p Event to the watcher thread.
  static void awaitCallback(weft_event *Event) {
    std::promise<void> Ended;
    std::future<void> Seen = Ended.get_future();
    EXPECT_OK(weft_event_on_status(
        Event, WEFT_COMPLETE,
        [](weft_event *, int32_t, void *Data) {
          std::promise(std::move(*static_cast<std::promise<void> *>(Data)))
              .set_value();
        },
        &Ended));
    Seen.get();
  }

  /// Repeats \p Round, and waits for it, until \p IsDone. Compiling in the
  /// background takes as long as it takes.
  void repeatUntil(const std::function<void()> &Round,
                   const std::function<bool()> &IsDone) {
    auto Deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    do {
      ASSERT_LT(std::chrono::steady_clock::now(), Deadline);
      Mock.Launches = Mock.Replayed = 0;
      Round();
      EXPECT_OK(weft_queue_finish(Queue));
    } while (!IsDone());
  }

  static constexpr char Empty[] = "kernel void k(void) {}";
};

} // namespace

TEST_F(DriverCalls, AGpuThatFailsItsQueriesHidesNoOther) {
  EXPECT_EQ(weft_device_count(), 2u);
  EXPECT_STREQ(Info->name, "Mock");
}

TEST_F(DriverCalls, AnOldDriverIsNamedAsTheCause) {
  constexpr int UnsupportedPtxVersion = 222;
  Mock.LoadResult = UnsupportedPtxVersion;
  EXPECT_EQ(run(kernel(Empty)), WEFT_ERROR_COMPILATION);
  Mock.LoadResult = 0;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "driver is too old",
                      weft_last_error());
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "CUDA 11.4", weft_last_error());
}

TEST_F(DriverCalls, AQueueOrABufferKeepsTheContext) {
  EXPECT_EQ(Mock.References, 0);
  upload({1});
  releaseBuffers();
  EXPECT_EQ(Mock.References, 1);
  upload({1});
  weft_queue_release(std::exchange(Queue, nullptr));
  EXPECT_EQ(Mock.References, 1);
  releaseBuffers();
  EXPECT_EQ(Mock.References, 0);
}

TEST_F(DriverCalls, AModuleGoesWithTheLastProgramThatHasIt) {
  weft_source Source = {nullptr, Empty, sizeof(Empty) - 1};
  weft_program *Twins[2];
  for (weft_program *&Each : Twins) {
    Each = weft_program_build(&Source, nullptr, Info->gpu_arch);
    EXPECT_OK(run(weft_program_kernel(Each, 0)));
  }
  EXPECT_OK(weft_queue_finish(Queue));
  weft_program_release(Twins[0]);
  EXPECT_EQ(Mock.Modules, 1);
  weft_program_release(Twins[1]);
  EXPECT_EQ(Mock.Modules, 0);
}

TEST_F(DriverCalls, TheStackShrinksUnlessTheProgramHasSetIt) {
  Mock.PrivateBytes = 65536;
  for (size_t Own : {0, 70000}) {
    EXPECT_OK(run(kernel(Empty)));
    EXPECT_OK(weft_queue_finish(Queue));
    EXPECT_EQ(Mock.StackBytes, 65536u);
    if (Own)
      Mock.StackBytes = Own;
    releasePrograms();
    EXPECT_EQ(Mock.StackBytes, Own ? Own : 1024);
  }
  Mock.PrivateBytes = 0;
  Mock.StackBytes = 1024;
}

TEST_F(DriverCalls, AResetLosesOnlyTheBuffers) {
  const weft_kernel *K = kernel(Empty);
  upload({1});
  EXPECT_OK(run(K));
  EXPECT_OK(weft_queue_finish(Queue));
  Mock.reset();
  EXPECT_EQ(run(K), WEFT_ERROR_DEVICE);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "reset the GPU", weft_last_error());
  releaseBuffers();
  EXPECT_OK(run(K));
  EXPECT_EQ(download(upload({5})), Words{5});
}

TEST_F(DriverCalls, NoCallSpoilsTheProgramsCapture) {
  Mock.Capturing = true;
  weft_event *Event = nullptr;
  EXPECT_OK(run(kernel(Empty), &Event));
  awaitCallback(Event);
  weft_event_release(Event);
  EXPECT_EQ(download(upload({5})), Words{5});
  releaseBuffers();
  Mock.Capturing = false;
}

TEST_F(DriverCalls, EnqueueingNeverWaitsForTheGpu) {
  const weft_kernel *Quiet = kernel(Empty);
  const weft_kernel *Printing =
      kernel("kernel void k(void) { printf(\"a\"); }");
  Words Written = generate(1 << 16, std::identity()), Read(Written.size());
  weft_place Buffer = weft_in_buffer(upload(Read), 0);
  weft_buffer *Filled = upload(Read);
  auto Copy = [&](weft_place To, weft_place From) {
    return weft_enqueue_copy(Queue, To, From, Read.size() * 4, nullptr,
                             nullptr);
  };
  // The first time, a kernel has to be loaded too.
  const std::function<weft_result()> Commands[] = {
      [&] { return Copy(Buffer, weft_at_pointer(Written.data())); },
      [&] { return Copy(weft_at_pointer(Read.data()), Buffer); },
      [&] { return run(Printing); },
      [&] { return run(Printing); },
      [&] {
        return weft_enqueue_fill(Queue, weft_in_buffer(Filled, 0), "ab", 2,
                                 1 << 18, nullptr, nullptr);
      },
      [&] { return run(Quiet); }};
  for (const auto &Command : Commands) {
    Mock.KernelsRun = true;
    EXPECT_OK(run(Quiet));
    for (int I = 0; I < 100; ++I)
      EXPECT_OK(Command());
    for (int I = 0; I < 2000; ++I)
      EXPECT_OK(run(Quiet));
    weft_event *Last = nullptr;
    EXPECT_OK(run(Quiet, &Last));
    Mock.KernelsRun = false;
    awaitCallback(Last);
    weft_event_release(Last);
  }
  EXPECT_TRUE(Read == Written);
}

TEST_F(DriverCalls, AFailureToLoadBehindOtherWorkReachesTheEvent) {
  constexpr int InvalidPtx = 218;
  Mock.KernelsRun = true;
  EXPECT_OK(run(kernel(Empty)));
  Mock.LoadResult = InvalidPtx;
  EXPECT_OK(run(kernel("kernel void other(void) {}")));
  Mock.KernelsRun = false;
  EXPECT_EQ(weft_queue_finish(Queue), WEFT_ERROR_COMPILATION);
  Mock.LoadResult = 0;
}

TEST_F(DriverCalls, ASmallWriteStaysBehindAnEarlierRead) {
  weft_place From = weft_in_buffer(upload({7}), 0);
  weft_buffer *To = upload({0});
  uint32_t Between = 0;
  Mock.KernelsRun = true;
  EXPECT_OK(run(kernel(Empty)));
  EXPECT_OK(weft_enqueue_copy(Queue, weft_at_pointer(&Between), From, 4,
                              nullptr, nullptr));
  EXPECT_OK(weft_enqueue_copy(Queue, weft_in_buffer(To, 0),
                              weft_at_pointer(&Between), 4, nullptr, nullptr));
  Mock.KernelsRun = false;
  EXPECT_EQ(download(To), Words{7});
}

TEST_F(DriverCalls, EachBusyQueueHasAStream) {
  const weft_kernel *K = kernel(Empty);
  EXPECT_OK(run(K));
  EXPECT_OK(weft_queue_finish(Queue));
  int Before = Mock.Streams;
  weft_queue *Other = nullptr;
  EXPECT_OK(weft_queue_create(Device, 0, &Other));
  for (bool Busy : {false, true}) {
    Mock.KernelsRun = Busy;
    for (int Turn = 0; Turn != 4; ++Turn) {
      EXPECT_OK(run(K));
      if (!Busy) {
        EXPECT_OK(weft_queue_finish(Queue));
      }
      std::swap(Queue, Other);
    }
    EXPECT_EQ(Mock.Streams, Before + Busy);
  }
  Mock.KernelsRun = false;
  EXPECT_OK(weft_queue_finish(Other));
  weft_queue_release(Other);
}

TEST_F(DriverCalls, ARunOfLaunchesIsReplayedOnlyIfItRepeats) {
  const weft_kernel *K = kernel("kernel void k(float f) {}");
  float Value = 0, Step = 0;
  auto Round = [&] {
    for (int I = 0; I != 200; ++I, Value += Step)
      EXPECT_OK(launch(K, weft_range_1d(1, 1), {weft_value_arg(&Value, 4)}));
  };
  repeatUntil(Round, [] { return Mock.Replayed > 100; });
  EXPECT_EQ(Mock.Launches + Mock.Replayed, 200);
  Value = Step = 1;
  repeatUntil(Round, [] { return true; });
  EXPECT_EQ(Mock.Launches, 200);
}

TEST_F(DriverCalls, AChainIsFusedAsFarAsItIsElementwise) {
  constexpr uint32_t Count = 1 << 20;
  auto Reading = [&](const std::string &Index) {
    return kernel("kernel void k(global int *to, global const int *from) {"
                  "  int i = get_global_id(0); to[i] = 3 * from[" +
                  Index + "]; }");
  };
  const weft_kernel *Own = Reading("i"), *Next = Reading("i + 1");
  weft_arg A = weft_buffer_arg(upload(Words(Count + 1))),
           B = weft_buffer_arg(upload(Words(Count + 1)));
  weft_range Range = weft_range_1d(Count, 256);
  auto Round = [&] {
    EXPECT_OK(launch(Own, Range, {B, A}));
    EXPECT_OK(launch(Own, Range, {A, B}));
    // Another item writes what this reads.
    EXPECT_OK(launch(Next, Range, {B, A}));
  };
  repeatUntil(Round, [] { return Mock.Launches < 3; });
  int Rounds = 0;
  repeatUntil(Round, [&] { return Mock.Launches < 2 || ++Rounds == 2000; });
  EXPECT_GE(Mock.Launches, 2);
}

TEST_F(DriverCalls, TheFastestBlockWinsAndIsRemembered) {
  constexpr uint32_t Count = 1 << 20;
  constexpr char Text[] =
      "kernel void timed(global int *p) { p[get_global_id(0)]++; }";
  weft_arg Buffer = weft_buffer_arg(upload(Words(Count)));
  const weft_kernel *K = kernel(Text);
  auto Round = [&] {
    EXPECT_OK(launch(K, weft_range_1d(Count, 64), {Buffer}));
  };
  // The program's own local size.
  Mock.FastWidth = 64;
  int Streak = 0;
  repeatUntil(Round, [&] {
    Streak = Mock.LastWidth == Mock.FastWidth ? Streak + 1 : 0;
    return Streak == 100;
  });
  repeatUntil(
      [&] {
        Round();
        K = kernel(Text);
        Round();
      },
      [] { return Mock.LastWidth == Mock.FastWidth; });
  Mock.FastWidth = 0;
}

TEST_F(DriverCalls, AForkedChildIsRefused) {
  upload({1});
  pid_t Child = fork();
  if (Child == 0) {
    weft_buffer *Buffer = nullptr;
    weft_result Result = weft_buffer_create(Device, 4, &Buffer);
    releaseBuffers();
    _Exit(Result == WEFT_ERROR_DEVICE && Mock.Allocations == 1 ? 0 : 1);
  }
  int Status = -1;
  waitpid(Child, &Status, 0);
  EXPECT_EQ(Status, 0);
}
