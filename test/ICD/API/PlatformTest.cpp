#include "Session.h"

#include <cstring>
#include <sstream>

using PlatformTest = Session;

TEST_F(PlatformTest, DispatchTableHasNoNullSlot) {
  const cl_icd_dispatch *Table;
  std::memcpy(&Table, Platform, sizeof(void *));
  void *Slots[sizeof(*Table) / sizeof(void *)];
  std::memcpy(Slots, Table, sizeof(Slots));
  for (size_t I = 0; I < std::size(Slots); ++I)
    EXPECT_NE(Slots[I], nullptr) << "slot " << I;
}

TEST_F(PlatformTest, ShortAnswerIsRefusedAndUntouched) {
  char Text[] = "abc";
  EXPECT_EQ(clGetPlatformInfo(Platform, CL_PLATFORM_NAME, 4, Text, nullptr),
            CL_INVALID_VALUE);
  EXPECT_STREQ(Text, "abc");
}

TEST_F(PlatformTest, BothListsOfExtensionsAgree) {
  cl_name_version List[64];
  size_t Bytes;
  ASSERT_CL(clGetDeviceInfo(Device, CL_DEVICE_EXTENSIONS_WITH_VERSION,
                            sizeof(List), List, &Bytes));
  std::string Joined;
  for (size_t I = 0; I < Bytes / sizeof(*List); ++I)
    Joined.append(I ? " " : "").append(List[I].name);
  EXPECT_EQ(Joined, queryText(clGetDeviceInfo, Device, CL_DEVICE_EXTENSIONS));
}

TEST_F(PlatformTest, ReportedFeaturesAreTheCompilersMacros) {
  cl_name_version List[64];
  size_t Bytes;
  ASSERT_CL(clGetDeviceInfo(Device, CL_DEVICE_OPENCL_C_FEATURES, sizeof(List),
                            List, &Bytes));
  ASSERT_GT(Bytes, 0u);
  std::ostringstream Source;
  for (size_t I = 0; I < Bytes / sizeof(*List); ++I)
    Source << "#ifndef " << List[I].name << "\n#error missing\n#endif\n";
  Source
      << "#if defined(__opencl_c_device_enqueue) || defined(__opencl_c_pipes)\n"
         "#error unreported\n#endif\n"
      << AddSource;
  EXPECT_TRUE(makeKernel(Source.str().c_str(), "-cl-std=CL3.0"));
}

// PyOpenCL takes an answer to mean that the device is NVIDIA's.
TEST_F(PlatformTest, OtherVendorsQueriesFail) {
  constexpr cl_device_info ComputeCapabilityMajorNV = 0x4000;
  size_t Size;
  EXPECT_EQ(
      clGetDeviceInfo(Device, ComputeCapabilityMajorNV, 0, nullptr, &Size),
      CL_INVALID_VALUE);
}

TEST_F(PlatformTest, AbsentDeviceTypeCountsZero) {
  cl_uint Count = 9;
  EXPECT_EQ(
      clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ACCELERATOR, 0, nullptr, &Count),
      CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(Count, 0u);
}

TEST_F(PlatformTest, AbsentFeaturesGiveTheirErrors) {
  EXPECT_EQ(errorOf(clCreatePipe, Ctx, 0, 4, 4, nullptr), CL_INVALID_OPERATION);
  const cl_queue_properties OnDevice[] = {
      CL_QUEUE_PROPERTIES,
      CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  EXPECT_EQ(errorOf(clCreateCommandQueueWithProperties, Ctx, Device, OnDevice),
            CL_INVALID_QUEUE_PROPERTIES);
}

TEST_F(PlatformTest, QueuePropertiesAreFixed) {
  EXPECT_EQ(
      clSetCommandQueueProperty(Q, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, nullptr),
      CL_INVALID_OPERATION);
}

TEST_F(PlatformTest, DoublesHaveWhatTheExtensionRequires) {
  constexpr cl_device_fp_config Required =
      CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
      CL_FP_ROUND_TO_INF | CL_FP_INF_NAN | CL_FP_DENORM;
  EXPECT_EQ(query<cl_device_fp_config>(clGetDeviceInfo, Device,
                                       CL_DEVICE_DOUBLE_FP_CONFIG),
            Required);
}

TEST_F(PlatformTest, HandleOfAnotherTypeIsRefused) {
  EXPECT_EQ(clFinish(reinterpret_cast<cl_command_queue>(Ctx.get())),
            CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(clRetainMemObject(reinterpret_cast<cl_mem>(Q.get())),
            CL_INVALID_MEM_OBJECT);
}

TEST_F(PlatformTest, ContextOutlivesItsObjects) {
  std::atomic<bool> Destroyed = false;
  ASSERT_CL(clSetContextDestructorCallback(
      Ctx,
      [](cl_context, void *Flag) {
        *static_cast<std::atomic<bool> *>(Flag) = true;
      },
      &Destroyed));
  Buffer B = makeBuffer({1, 2});
  Ctx.reset();
  EXPECT_EQ(read(B), Ints({1, 2}));
  Q.reset();
  EXPECT_FALSE(Destroyed);
  B.reset();
  awaitValue(Destroyed, true);
}
