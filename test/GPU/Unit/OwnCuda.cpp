// Weft beside a program that uses the primary context itself.

#include "OnGpu.h"
#include "cuda/PrimaryContext.h"

#include <dlfcn.h>

using namespace weft::rt::cuda;
using OwnCuda = OnGpu;

template <typename... Types> static int call(const char *Name, Types... Args) {
  void *Function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), Name);
  return reinterpret_cast<int (*)(Types...)>(Function)(Args...);
}

static constexpr char Increment[] = "kernel void k(global int *p) { ++*p; }";

TEST_F(OwnCuda, PrivateMemoryGoesWithTheProgram) {
  PrimaryContext Own(0);
  auto StackBytes = [&] {
    ContextScope Scope(Own);
    size_t Bytes = 0;
    WEFT_CUDA(cuCtxGetLimit, &Bytes, Limit::StackBytes);
    return Bytes;
  };
  size_t Before = StackBytes();
  weft_buffer *Out = upload({3});
  EXPECT_OK(launch(kernel(R"(
    kernel void k(global int *p) { volatile int many[2048]; many[*p] = 8; *p = many[3]; })"),
                   weft_range_1d(1, 1), {weft_buffer_arg(Out)}));
  EXPECT_EQ(download(Out), Words{8});
  EXPECT_GE(StackBytes(), 8192u);
  releasePrograms();
  EXPECT_EQ(StackBytes(), Before);
}

TEST_F(OwnCuda, WorkGoesOnDuringACapture) {
  Context Handle = nullptr;
  Stream Captured = nullptr;
  ASSERT_EQ(call("cuDevicePrimaryCtxRetain", &Handle, 0), 0);
  ASSERT_EQ(call("cuCtxPushCurrent_v2", Handle), 0);
  ASSERT_EQ(call("cuStreamCreate", &Captured, NonBlockingStream), 0);
  ASSERT_EQ(call("cuStreamBeginCapture_v2", Captured, /*global*/ 0), 0);

  weft_buffer *Out = upload({1});
  EXPECT_OK(
      launch(kernel(Increment), weft_range_1d(1, 1), {weft_buffer_arg(Out)}));
  EXPECT_EQ(download(Out), Words{2});
  releaseBuffers();
  releasePrograms();

  void *Graph = nullptr;
  EXPECT_EQ(call("cuStreamEndCapture", Captured, &Graph), 0);
  call("cuGraphDestroy", Graph);
  call("cuStreamDestroy_v2", Captured);
  call("cuCtxPopCurrent_v2", &Handle);
  call("cuDevicePrimaryCtxRelease_v2", 0);
}

TEST_F(OwnCuda, AResetLosesOnlyTheBuffers) {
  const weft_kernel *K = kernel(Increment);
  for (int Round = 0; Round < 2; ++Round) {
    weft_buffer *Out = upload({1});
    EXPECT_OK(launch(K, weft_range_1d(1, 1), {weft_buffer_arg(Out)}));
    EXPECT_EQ(download(Out), Words{2});

    ASSERT_EQ(call("cuDevicePrimaryCtxReset_v2", 0), 0);
    // The program may or may not have started the context again.
    std::optional<PrimaryContext> Own;
    if (Round)
      Own.emplace(0);
    EXPECT_EQ(launch(K, weft_range_1d(1, 1), {weft_buffer_arg(Out)}),
              WEFT_ERROR_DEVICE);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "reset the GPU",
                        weft_last_error());
    releaseBuffers();
  }
  EXPECT_EQ(download(upload({5})), Words{5});
}
