#include "Session.h"

using EventTest = Session;

static void storeStatus(cl_event, cl_int Status, void *To) {
  *static_cast<std::atomic<cl_int> *>(To) = Status;
}

TEST_F(EventTest, UserEventHoldsBackAnInOrderQueue) {
  Buffer B = makeBuffer({0});
  Kernel Add = makeKernel(AddSource);
  Event Gate = makeUserEvent();
  setArgs(Add, B, 1);
  Event First = launch(Q, Add, 1, Gate);
  setArgs(Add, B, 10);
  Event Second = launch(Q, Add, 1);
  EXPECT_GT(statusOf(Second), CL_RUNNING);
  ASSERT_CL(clSetUserEventStatus(Gate, CL_COMPLETE));
  EXPECT_EQ(clSetUserEventStatus(Gate, CL_COMPLETE), CL_INVALID_OPERATION);
  EXPECT_EQ(read(B), Ints{11});
  EXPECT_EQ(statusOf(First), CL_COMPLETE);
}

TEST_F(EventTest, OutOfOrderQueuePassesABlockedCommand) {
  Q = makeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Buffer B = makeBuffer({5});
  Kernel Add = makeKernel(AddSource);
  setArgs(Add, B, 1);
  Event Gate = makeUserEvent();
  Event Blocked = launch(Q, Add, 1, Gate);
  // A command with no work of its own must not act as a marker.
  cl_mem List = B;
  cl_event Migrated;
  ASSERT_CL(clEnqueueMigrateMemObjects(Q, 1, &List, 0, 0, nullptr, &Migrated));
  EXPECT_CL(wait(Event(Migrated)));
  EXPECT_EQ(read(B), Ints{5});

  ASSERT_CL(clEnqueueBarrierWithWaitList(Q, 0, nullptr, nullptr));
  ASSERT_CL(clSetUserEventStatus(Gate, CL_COMPLETE));
  EXPECT_EQ(read(B), Ints{6});
}

TEST_F(EventTest, FailureCancelsDependantsAndSparesTheQueue) {
  Buffer B = makeBuffer({0});
  Kernel Add = makeKernel(AddSource);
  setArgs(Add, B, 1);
  Event Gate = makeUserEvent();
  Event First = launch(Q, Add, 1, Gate), Second = launch(Q, Add, 1, First);
  std::atomic<cl_int> Heard = 1;
  ASSERT_CL(clSetEventCallback(Second, CL_COMPLETE, storeStatus, &Heard));
  ASSERT_CL(clSetUserEventStatus(Gate, -1234));

  EXPECT_EQ(wait(Second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(statusOf(Gate), -1234);
  EXPECT_LT(statusOf(First), 0);
  awaitValue(Heard, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  int Word = 9;
  cl_event Failed = Gate;
  EXPECT_EQ(
      clEnqueueReadBuffer(Q, B, CL_TRUE, 0, 4, &Word, 1, &Failed, nullptr),
      CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(Word, 9);

  EXPECT_CL(clFinish(Q));
  EXPECT_CL(wait(launch(Q, Add, 1)));
  EXPECT_EQ(read(B), Ints{1});
}

TEST_F(EventTest, CallbackMayReleaseItsEvent) {
  std::atomic<cl_int> Heard = 1;
  cl_event Gate = makeUserEvent().release();
  ASSERT_CL(clSetEventCallback(
      Gate, CL_COMPLETE,
      [](cl_event E, cl_int Status, void *To) {
        EXPECT_CL(clReleaseEvent(E));
        storeStatus(E, Status, To);
      },
      &Heard));
  ASSERT_CL(clSetUserEventStatus(Gate, CL_COMPLETE));
  awaitValue(Heard, CL_COMPLETE);
}

TEST_F(EventTest, BadWaitListsAreRefused) {
  cl_event Null = nullptr;
  EXPECT_EQ(clEnqueueMarkerWithWaitList(Q, 1, nullptr, nullptr),
            CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(Q, 1, &Null, nullptr),
            CL_INVALID_EVENT_WAIT_LIST);
  Event Foreign = create(clCreateUserEvent, makeContext());
  cl_event List = Foreign;
  EXPECT_EQ(clEnqueueMarkerWithWaitList(Q, 1, &List, nullptr),
            CL_INVALID_CONTEXT);
}

TEST_F(EventTest, ProfilingTimesAscendOnTheHostsTimer) {
  Buffer B = makeBuffer(iota(1024));
  Kernel Add = makeKernel(AddSource);
  setArgs(Add, B, 1);
  Event Untimed = launch(Q, Add, 1024);
  ASSERT_CL(wait(Untimed));
  cl_ulong Previous, After;
  EXPECT_EQ(clGetEventProfilingInfo(Untimed, CL_PROFILING_COMMAND_END,
                                    sizeof(After), &After, nullptr),
            CL_PROFILING_INFO_NOT_AVAILABLE);

  ASSERT_CL(clGetHostTimer(Device, &Previous));
  Event Timed = launch(makeQueue(CL_QUEUE_PROFILING_ENABLE), Add, 1024);
  ASSERT_CL(wait(Timed));
  ASSERT_CL(clGetHostTimer(Device, &After));
  for (cl_profiling_info Name = CL_PROFILING_COMMAND_QUEUED;
       Name <= CL_PROFILING_COMMAND_COMPLETE; ++Name) {
    auto Time = query<cl_ulong>(clGetEventProfilingInfo, Timed, Name);
    EXPECT_LE(std::exchange(Previous, Time), Time);
  }
  EXPECT_LE(Previous, After);
}

TEST_F(EventTest, NativeKernelGetsACopyOfItsArguments) {
  struct Arguments {
    int Value;
    void *Memory;
  };
  Buffer B = makeBuffer({0});
  Event Gate = makeUserEvent();
  cl_mem List = B;
  cl_event WaitList = Gate;
  Arguments Args{42, List};
  const void *Slot = &Args.Memory;
  ASSERT_CL(clEnqueueNativeKernel(
      Q,
      [](void *Erased) {
        auto [Value, Memory] = *static_cast<Arguments *>(Erased);
        *static_cast<int *>(Memory) = Value;
      },
      &Args, sizeof(Args), 1, &List, &Slot, 1, &WaitList, nullptr));
  Args.Value = 0;
  ASSERT_CL(clSetUserEventStatus(Gate, CL_COMPLETE));
  EXPECT_EQ(read(B), Ints{42});
}

TEST_F(EventTest, AFailedKernelFailsTheNextBlockingCall) {
  Buffer B = makeBuffer({0});
  Kernel Add = makeKernel(AddSource, "-weft-check");
  setArgs(Add, B, 1);
  auto Overrun = [&] {
    testing::internal::CaptureStderr();
    Event Done = launch(Q, Add, 2);
    while (statusOf(Done) > CL_COMPLETE)
      std::this_thread::yield();
    testing::internal::GetCapturedStderr();
  };
  int Word;
  Overrun();
  EXPECT_EQ(
      clEnqueueReadBuffer(Q, B, CL_TRUE, 0, 4, &Word, 0, nullptr, nullptr),
      CL_OUT_OF_RESOURCES);
  Overrun();
  EXPECT_EQ(errorOf(clEnqueueMapBuffer, Q, B, CL_TRUE, CL_MAP_WRITE, 0, 4, 0,
                    nullptr, nullptr),
            CL_OUT_OF_RESOURCES);
  EXPECT_EQ(query<cl_uint>(clGetMemObjectInfo, B, CL_MEM_MAP_COUNT), 0u);
  Overrun();
  EXPECT_EQ(wait(launch(Q, Add, 1)),
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_CL(wait(launch(Q, Add, 1)));
  EXPECT_EQ(clFinish(Q), CL_OUT_OF_RESOURCES);
}

TEST_F(EventTest, ReleasingAnUnsetUserEventCancelsWhatWaits) {
  Buffer B = makeBuffer({0});
  Kernel Add = makeKernel(AddSource);
  setArgs(Add, B, 1);
  Event Done = launch(Q, Add, 1, makeUserEvent());
  EXPECT_NE(wait(Done), CL_SUCCESS);
  EXPECT_EQ(read(B), Ints{0});
}

TEST_F(EventTest, NativeKernelTakesANullBuffer) {
  static std::atomic<void *> Seen;
  Seen = this;
  cl_mem None = nullptr;
  void *Argument = this;
  const void *Slot = &Argument;
  ASSERT_CL(clEnqueueNativeKernel(
      Q, [](void *Erased) { Seen = *static_cast<void **>(Erased); }, &Argument,
      sizeof(Argument), 1, &None, &Slot, 0, nullptr, nullptr));
  ASSERT_CL(clFinish(Q));
  EXPECT_EQ(Seen, nullptr);
}
