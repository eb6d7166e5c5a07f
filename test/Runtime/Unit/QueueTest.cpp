// The order of commands, and their events.

#include "HostKernel.h"

using namespace weft;

static Event hostTask(const Queue &Q, int (*Task)(void *), void *Data) {
  weft_event *Done;
  check(weft_enqueue_host_task(Q.get(), Task, Data, nullptr, &Done));
  return Event(Done);
}

TEST(Queue, InOrderCommandsSeeEachOthersWrites) {
  std::vector<uint64_t> Values(512);
  HostKernel Step([&](const Call &C) {
    // Reversal crosses between the threads' shares.
    C.forEachGroup([&](uint64_t I) {
      uint64_t &Value = Values[C.arg<uint64_t>(0) % 2 ? I : 511 - I];
      Value += Value == C.arg<uint64_t>(0);
    });
  });
  Step.param(WEFT_PARAM_VALUE);
  Queue Q;
  for (uint64_t I = 0; I != 300; ++I)
    Q.launch(Step.over({512, 1}, I));
  Q.finish();
  EXPECT_EQ(Values, std::vector<uint64_t>(512, 300));
}

TEST(Queue, OnlyAnOutOfOrderQueueOvertakes) {
  HostKernel Kernel;
  Event Gate = Event::user();
  Queue InOrder, OutOfOrder(Device(), WEFT_QUEUE_OUT_OF_ORDER);
  InOrder.launch(Kernel.over({1}), {Gate});
  Event Behind = InOrder.launch(Kernel.over({1}));
  Event Held = OutOfOrder.launch(Kernel.over({1}), {Gate});
  OutOfOrder.launch(Kernel.over({1})).wait();
  EXPECT_EQ(Behind.status(), WEFT_QUEUED);
  EXPECT_EQ(Held.status(), WEFT_QUEUED);
  EXPECT_FALSE(weft_queue_is_idle(OutOfOrder.get()));
  Gate.resolve();
  OutOfOrder.finish();
  InOrder.finish();
  EXPECT_EQ(Behind.status(), WEFT_COMPLETE);
  EXPECT_EQ(Held.status(), WEFT_COMPLETE);
  EXPECT_TRUE(weft_queue_is_idle(OutOfOrder.get()));
}

TEST(Queue, AMarkerWaitsAndABarrierAlsoHoldsBack) {
  Queue Q(Device(), WEFT_QUEUE_OUT_OF_ORDER);
  Event Gate = Event::user(), Open = Event::user();
  Open.resolve();
  Q.marker({Gate});
  Event First = Q.marker(), Second = Q.marker();
  EXPECT_EQ(Q.marker({Open}).status(), WEFT_COMPLETE);
  Q.barrier();
  Event Behind = Q.marker({Open});
  for (const Event &E : {First, Second, Behind})
    EXPECT_EQ(E.status(), WEFT_QUEUED);
  Gate.resolve();
  for (const Event &E : {First, Second, Behind})
    EXPECT_EQ(E.status(), WEFT_COMPLETE);
}

TEST(Queue, FailurePassesThroughWaitListsOnly) {
  std::atomic<int> Runs{0};
  HostKernel Kernel([&](const Call &) { ++Runs; });
  Queue Q;
  Event Gate = Event::user();
  Event Direct = Q.launch(Kernel.over({1}), {Gate});
  Event Indirect = Q.launch(Kernel.over({1}), {Direct});
  Event Unrelated = Q.launch(Kernel.over({1}));
  Gate.resolve(-77);
  Event Late = Q.launch(Kernel.over({1}), {Gate});
  EXPECT_REFUSED(DEPENDENCY, "wait list", Q.finish());
  Q.finish();
  EXPECT_REFUSED(ABORTED, "status -77", Gate.wait());
  for (const Event &E : {Direct, Indirect, Late})
    EXPECT_EQ(E.status(), WEFT_ERROR_DEPENDENCY);
  EXPECT_EQ(Unrelated.status(), WEFT_COMPLETE);
  EXPECT_EQ(Runs, 1);
}

static Event failingTask(const Queue &Q) {
  Event Task = hostTask(Q, [](void *) { return 9; }, nullptr);
  eventually([&] { return Task.status() < 0; });
  return Task;
}

TEST(Queue, AWaitReportsAFaultThatItsCommandRanAfter) {
  Queue Q, Other;
  failingTask(Q);
  Event First = Q.marker(), Across = Other.marker({Q.marker()});
  EXPECT_REFUSED(ABORTED, "returned 9", Other.marker().wait());
  // What was enqueued before the report may hold wrong results all the same.
  EXPECT_REFUSED(ABORTED, "returned 9", First.wait());
  Q.marker().wait();
  Other.marker({Across}).wait();
  EXPECT_REFUSED(ABORTED, "returned 9", Q.finish());
  EXPECT_REFUSED(ABORTED, "returned 9", Other.finish());
  Q.finish();
}

TEST(Queue, OutOfOrderOnlyWhatFollowsAFaultInheritsIt) {
  HostKernel Kernel;
  Queue Q(Device(), WEFT_QUEUE_OUT_OF_ORDER);
  failingTask(Q);
  Q.launch(Kernel.over({1})).wait();
  Q.barrier();
  EXPECT_REFUSED(ABORTED, "returned 9", Q.launch(Kernel.over({1})).wait());
}

TEST(Queue, ACancelledCommandHidesNoFault) {
  Queue Q, Other;
  Event Gate = Event::user();
  Gate.resolve(-1);
  Q.marker({Gate});
  Other.marker({failingTask(Q)});
  EXPECT_REFUSED(ABORTED, "returned 9", Q.finish());
  EXPECT_REFUSED(ABORTED, "returned 9", Other.finish());
}

TEST(Event, AnEndlessChainOfCallbacksLetsItsStarterStopIt) {
  HostKernel Kernel;
  Kernel.cost = 1;
  Queue Q;
  for (bool BehindAGate : {false, true}) {
    std::atomic<bool> Stop{false}, Stopped{false};
    std::function<void(int32_t)> Next = [&](int32_t) {
      if (Stop)
        Stopped = true;
      else
        Q.launch(Kernel.over({1})).on(WEFT_COMPLETE, [&](int32_t S) {
          Next(S);
        });
    };
    Event Gate = Event::user();
    if (BehindAGate)
      Q.marker({Gate}).on(WEFT_COMPLETE, Next);
    else
      Next(0);
    Gate.resolve();
    Stop = true;
    EXPECT_TRUE(eventually([&] { return +Stopped; }));
    Q.finish();
  }
}

TEST(Queue, ALongChainDoesNotRecurse) {
  Queue Q;
  Event Gate = Event::user(), Last = Q.marker({Gate});
  for (int I = 0; I != 100000; ++I)
    Last = Q.marker();
  Gate.resolve();
  EXPECT_EQ(Last.status(), WEFT_COMPLETE);
}

TEST(Queue, AHostTaskMayBlockWithoutStoppingKernels) {
  std::atomic<bool> Ran{false};
  HostKernel Kernel([&](const Call &) { Ran = true; });
  auto AwaitKernel = [](void *Flag) {
    return eventually([&] { return bool(*(std::atomic<bool> *)Flag); }) ? 5 : 0;
  };
  Event Task = hostTask(Queue(), AwaitKernel, &Ran);
  Queue().launch(Kernel.over({1})).wait();
  EXPECT_REFUSED(ABORTED, "returned 5", Task.wait());
}

TEST(Event, CallbacksRunOnceEachInTheOrderOfTheirStatus) {
  HostKernel Kernel;
  Event Gate = Event::user();
  Event Done = Queue().launch(Kernel.over({100, 1}), {Gate});
  std::vector<int32_t> Seen;
  auto Record = [&](int32_t Status) { Seen.push_back(Status); };
  for (weft_status Status : {WEFT_COMPLETE, WEFT_SUBMITTED, WEFT_RUNNING})
    Done.on(Status, Record);
  EXPECT_TRUE(Seen.empty());
  Gate.resolve();
  Done.wait();
  Done.on(WEFT_RUNNING, Record);
  EXPECT_EQ(Seen, (std::vector<int32_t>{WEFT_SUBMITTED, WEFT_RUNNING,
                                        WEFT_COMPLETE, WEFT_RUNNING}));
}

TEST(Event, CallbacksReceiveTheError) {
  Event Gate = Event::user(), Done = Queue().marker({Gate});
  int32_t Seen = 0;
  Done.on(WEFT_RUNNING, [&](int32_t Status) { Seen = Status; });
  Gate.resolve(-1);
  EXPECT_EQ(Seen, WEFT_ERROR_DEPENDENCY);
}

TEST(Event, ACallbackMayEnqueueAndEvenWait) {
  std::atomic<int> Runs{0};
  HostKernel Kernel([&](const Call &) { ++Runs; });
  Queue Q;
  Event Gate = Event::user(), First = Q.launch(Kernel.over({1}), {Gate});
  First.on(WEFT_COMPLETE, [&](int32_t) {
    Q.launch(Kernel.over({1}));
    Q.finish();
  });
  Gate.resolve();
  First.wait();
  EXPECT_EQ(Runs, 2);
}

TEST(Event, AWaiterSleepsUntilAnotherThreadResolves) {
  Event Gate = Event::user(), Done = Queue().marker({Gate});
  std::thread Other([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    Gate.resolve();
  });
  Done.wait();
  EXPECT_EQ(Gate.status(), WEFT_COMPLETE);
  Other.join();
}

TEST(Event, OnlyAUserEventResolvesAndOnlyOnce) {
  Event User = Event::user();
  EXPECT_REFUSED(INVALID_VALUE, "not as 1", User.resolve(WEFT_RUNNING));
  User.resolve();
  EXPECT_REFUSED(INVALID_VALUE, "already", User.resolve(-1));
  EXPECT_EQ(User.status(), WEFT_COMPLETE);
  EXPECT_REFUSED(INVALID_VALUE, "user event", Queue().marker().resolve());
}

TEST(Event, TimesEncloseTheKernel) {
  uint64_t Inside = 0, Before = weft_time_ns();
  HostKernel Kernel([&](const Call &) { Inside = weft_time_ns(); });
  Event Gate = Event::user();
  Event Done =
      Queue(Device(), WEFT_QUEUE_PROFILING).launch(Kernel.over({1}), {Gate});
  EXPECT_REFUSED(INVALID_VALUE, "not completed", Done.times());
  uint64_t Opened = weft_time_ns();
  Gate.resolve();
  Done.wait();
  weft_event_times T = Done.times();
  std::vector<uint64_t> Order{Before,    T.queued, Opened,  T.submitted,
                              T.started, Inside,   T.ended, weft_time_ns()};
  EXPECT_TRUE(std::is_sorted(Order.begin(), Order.end()));
  EXPECT_REFUSED(INVALID_VALUE, "profiling", Queue().marker().times());
}

TEST(Queue, ManyThreadsShareQueuesAndEvents) {
  constexpr int Hosts = 4, Rounds = 300;
  int InOrderTotal = 0;
  std::atomic<int> Groups{0}, Callbacks{0};
  HostKernel Count([&](const Call &) { ++InOrderTotal; });
  HostKernel Wide(
      [&](const Call &C) { C.forEachGroup([&](uint64_t) { ++Groups; }); });
  Count.cost = 1;
  Queue InOrder, OutOfOrder(Device(), WEFT_QUEUE_OUT_OF_ORDER);
  std::vector<std::thread> Threads;
  for (int I = 0; I != Hosts; ++I)
    Threads.emplace_back([&] {
      for (int Round = 0; Round != Rounds; ++Round) {
        Event Filled = Queue().fill(Buffer(Device(), 1 << Round % 21), 'x');
        Event Spread = OutOfOrder.launch(Wide.over({50, 1}), {Filled});
        InOrder.launch(Count.over({1}), {Spread})
            .on(WEFT_COMPLETE, [&](int32_t) { ++Callbacks; });
        if (Round % 50 == 0)
          OutOfOrder.barrier().wait();
      }
      InOrder.finish();
    });
  for (std::thread &Thread : Threads)
    Thread.join();
  EXPECT_EQ(InOrderTotal, Hosts * Rounds);
  EXPECT_EQ(Callbacks, Hosts * Rounds);
  EXPECT_EQ(Groups, Hosts * Rounds * 50);
}
