/// \file
/// When a buffer's contents move between the devices of one context. These run
/// on real GPUs, and on the mock ones of the sanitized drivers.

#include "Session.h"

namespace {
class CoherenceTest : public Session {
protected:
  void SetUp() override {
    Session::SetUp();
    cl_device_id Both[] = {Device, nullptr};
    if (clGetDeviceIDs(Platform, CL_DEVICE_TYPE_GPU, 1, &Both[1], nullptr))
      GTEST_SKIP() << "there is no GPU";
    IsMock = queryText(clGetDeviceInfo, Both[1], CL_DEVICE_NAME) == "Mock GPU";
    Ctx = create(clCreateContext, nullptr, 2, Both, nullptr, nullptr);
    Q = makeQueue();
    for (Queue *Each : {&Gpu, &OtherGpu})
      *Each = create(clCreateCommandQueue, Ctx, Both[1], 0);
    Add = makeKernel(AddSource);
  }

  static cl_int write(cl_command_queue On, cl_mem To, int Value) {
    return clEnqueueWriteBuffer(On, To, CL_TRUE, 0, 4, &Value, 0, nullptr,
                                nullptr);
  }

  Queue Gpu, OtherGpu;
  Kernel Add;
  bool IsMock = false;
};
} // namespace

TEST_F(CoherenceTest, AGatedCommandSeesWhatWasWrittenMeanwhile) {
  cl_command_queue All[] = {Q, Gpu, OtherGpu};
  for (cl_command_queue Before : All)
    for (cl_command_queue Gated : All)
      for (cl_command_queue Meanwhile : All) {
        if (Gated == Meanwhile)
          continue;
        Buffer B = makeBuffer({0});
        ASSERT_CL(write(Before, B, 10));
        Event Gate = makeUserEvent();
        setArgs(Add, B, 1);
        Event Done = launch(Gated, Add, 1, Gate);
        ASSERT_CL(write(Meanwhile, B, 20));
        ASSERT_CL(clSetUserEventStatus(Gate, CL_COMPLETE));
        ASSERT_CL(wait(Done));
        EXPECT_EQ(read(B), Ints{21});
      }
}

TEST_F(CoherenceTest, AGatedWriterHidesNothingFromAnEarlierReader) {
  Buffer B = makeBuffer({5});
  Event Gate = makeUserEvent();
  setArgs(Add, B, 1);
  Event Done = launch(Gpu, Add, 1, Gate);
  EXPECT_EQ(read(B), Ints{5});
  ASSERT_CL(clSetUserEventStatus(Gate, CL_COMPLETE));
  ASSERT_CL(wait(Done));
  EXPECT_EQ(read(B), Ints{6});
}

TEST_F(CoherenceTest, ABufferMayBeReleasedBeforeItMoves) {
  Buffer B = makeBuffer({0});
  ASSERT_CL(write(Gpu, B, 7));
  Event Gate = makeUserEvent();
  cl_event List = Gate;
  int Seen = 0;
  ASSERT_CL(
      clEnqueueReadBuffer(Q, B, CL_FALSE, 0, 4, &Seen, 1, &List, nullptr));
  B.reset();
  ASSERT_CL(clSetUserEventStatus(Gate, CL_COMPLETE));
  ASSERT_CL(clFinish(Q));
  EXPECT_EQ(Seen, 7);
}

TEST_F(CoherenceTest, AFailedMoveIsReportedAndLosesNothing) {
  if (!IsMock)
    GTEST_SKIP() << "only a mock can be made to fail";
  Buffer B = makeBuffer({5});
  setArgs(Add, B, 1);
  setenv("MOCK_GPU_FAILS", "1", 1);
  launch(Gpu, Add, 1);
  EXPECT_EQ(clFinish(Gpu), CL_OUT_OF_RESOURCES);
  unsetenv("MOCK_GPU_FAILS");
  ASSERT_CL(wait(launch(Gpu, Add, 1)));
  EXPECT_EQ(read(B), Ints{6});
}
