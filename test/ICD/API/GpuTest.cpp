/// \file
/// Devices whose memory is not the host's, alone and in one context with the
/// CPU. These run on real GPUs, and on the mock ones of the sanitized drivers.

#include "Session.h"

#include <random>

namespace {
class GpuTest : public Session {
protected:
  void SetUp() override {
    Session::SetUp();
    if (clGetDeviceIDs(Platform, CL_DEVICE_TYPE_GPU, 1, &Device, nullptr))
      GTEST_SKIP() << "there is no GPU";
    Ctx = makeContext();
    Q = makeQueue();
  }
};

class MixedContextTest : public GpuTest {
protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (IsSkipped())
      return;
    Ctx = create(clCreateContextFromType, nullptr, CL_DEVICE_TYPE_ALL, nullptr,
                 nullptr);
    std::vector<cl_device_id> Devices(
        query<cl_uint>(clGetContextInfo, Ctx, CL_CONTEXT_NUM_DEVICES));
    ASSERT_CL(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, Devices.size(),
                             Devices.data(), nullptr));
    for (cl_device_id Each : Devices)
      Queues.emplace_back(create(clCreateCommandQueue, Ctx, Each, 0));
    Q = makeQueue();
    Program P = makeProgram(AddSource);
    ASSERT_CL(build(P));
    Add = kernelOf(P);
  }

  /// One for each device, the CPU's first.
  std::vector<Queue> Queues;
  Kernel Add;
};
} // namespace

TEST_F(GpuTest, MappingBringsTheHostPointerUpToDate) {
  Ints Host = iota(64);
  Buffer B = create(clCreateBuffer, Ctx, CL_MEM_USE_HOST_PTR, 256, Host.data());
  Buffer Upper = makePart(B, 128, 128);
  Kernel Add = makeKernel(AddSource);
  setArgs(Add, Upper, 100);
  launch(Q, Add, 32);
  void *Mapped = create(clEnqueueMapBuffer, Q, Upper, CL_TRUE,
                        CL_MAP_READ | CL_MAP_WRITE, 4, 8, 0, nullptr, nullptr);
  EXPECT_EQ(Mapped, &Host[33]);
  EXPECT_EQ(Host[33], 133);
  Host[34] = -1;
  ASSERT_CL(clEnqueueUnmapMemObject(Q, Upper, Mapped, 0, nullptr, nullptr));
  Ints Result = read(B);
  EXPECT_EQ(Ints(&Result[31], &Result[36]), Ints({31, 132, 133, -1, 135}));
}

TEST_F(GpuTest, HasNoSharedVirtualMemoryOrProgramVariables) {
  EXPECT_FALSE(query<size_t>(clGetDeviceInfo, Device,
                             CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE));
  EXPECT_FALSE(
      query<cl_bitfield>(clGetDeviceInfo, Device, CL_DEVICE_SVM_CAPABILITIES));
  EXPECT_EQ(clSVMAlloc(Ctx, 0, 16, 0), nullptr);
}

TEST_F(MixedContextTest, DevicesWorkOnSubBuffersAtOnce) {
  constexpr size_t Items = 1024;
  Buffer Whole = makeBuffer(Ints(Items * Queues.size(), 1));
  Ints Expected;
  for (int I = 0; I < int(Queues.size()); ++I) {
    Buffer Part = makePart(Whole, I * Items * 4, Items * 4);
    setArgs(Add, Part, I + 1);
    launch(Queues[I], Add, Items);
    Expected.insert(Expected.end(), Items, I + 2);
  }
  for (Queue &Each : Queues)
    ASSERT_CL(clFinish(Each));
  EXPECT_EQ(read(Whole), Expected);
}

TEST_F(MixedContextTest, ContentsMoveOnlyAfterTheWaitList) {
  Buffer B = makeBuffer({0});
  setArgs(Add, B, 1);
  Event Gate = makeUserEvent();
  Event Last = launch(Q, Add, 1, Gate);
  for (size_t I = 0; I < 10; ++I)
    Last = launch(Queues[I % Queues.size()], Add, 1, Last);
  ASSERT_CL(clSetUserEventStatus(Gate, CL_COMPLETE));
  ASSERT_CL(wait(Last));
  EXPECT_EQ(read(B), Ints{11});
}

TEST_F(MixedContextTest, CancelledCommandLosesNoContents) {
  Buffer B = makeBuffer(iota(8));
  setArgs(Add, B, 1);
  Event Gate = makeUserEvent();
  Event Cancelled = launch(Q, Add, 8, Gate);
  ASSERT_CL(clSetUserEventStatus(Gate, -1));
  EXPECT_NE(wait(Cancelled), CL_SUCCESS);
  EXPECT_EQ(read(B), iota(8));
}

TEST_F(MixedContextTest, RandomCommandsMatchAModel) {
  constexpr size_t Block = 32, Blocks = 16; // A block is 128 bytes.
  Ints Model = iota(Block * Blocks);
  Buffer Whole = makeBuffer(Model);
  std::minstd_rand Random;
  for (int Step = 0; Step < 400; ++Step) {
    cl_command_queue On = Queues[Random() % Queues.size()];
    size_t First = Random() % Blocks * Block;
    size_t Count = 1 + Random() % (Model.size() - First);
    Buffer Part = makePart(Whole, First * 4, Count * 4);
    int *Begin = &Model[First], *End = Begin + Count;
    switch (Random() % 3) {
    case 0:
      setArgs(Add, Part, Step);
      launch(On, Add, Count);
      std::for_each(Begin, End, [&](int &X) { X += Step; });
      break;
    case 1:
      ASSERT_CL(clEnqueueFillBuffer(On, Part, &Step, 4, 0, Count * 4, 0,
                                    nullptr, nullptr));
      std::fill(Begin, End, Step);
      break;
    default:
      auto *Mapped = static_cast<int *>(create(clEnqueueMapBuffer, On, Part,
                                               CL_TRUE, CL_MAP_WRITE, 0,
                                               Count * 4, 0, nullptr, nullptr));
      ASSERT_TRUE(std::equal(Begin, End, Mapped)) << "step " << Step;
      *Mapped = *Begin = -Step;
      ASSERT_CL(clEnqueueUnmapMemObject(On, Part, Mapped, 0, nullptr, nullptr));
    }
    ASSERT_CL(clFinish(On));
  }
  EXPECT_EQ(read(Whole), Model);
}
