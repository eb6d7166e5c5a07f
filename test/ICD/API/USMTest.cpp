#include "Session.h"

namespace {

#define USM(Name)                                                              \
  reinterpret_cast<cl##Name##INTEL_fn>(                                        \
      clGetExtensionFunctionAddressForPlatform(Platform, "cl" #Name "INTEL"))

class USMTest : public Session {
protected:
  int *allocateShared(size_t Count) {
    return static_cast<int *>(create(USM(SharedMemAlloc), Ctx, Device, nullptr,
                                     Count * sizeof(int), 0));
  }
  template <typename T> T infoOf(const void *Address, cl_mem_info_intel Name) {
    return query<T>(USM(GetMemAllocInfo), Ctx, Address, Name);
  }
};

TEST_F(USMTest, KernelsFillsAndCopiesShareMemory) {
  auto *OnDevice = static_cast<int *>(
      create(USM(DeviceMemAlloc), Ctx, Device, nullptr, 4 * sizeof(int), 0));
  int Pattern = 5, Step = 2;
  ASSERT_CL(
      USM(EnqueueMemFill)(Q, OnDevice, &Pattern, 4, 16, 0, nullptr, nullptr));
  Kernel Add = makeKernel(AddSource);
  ASSERT_CL(USM(SetKernelArgMemPointer)(Add, 0, OnDevice + 1));
  ASSERT_CL(clSetKernelArg(Add, 1, sizeof(Step), &Step));
  launch(Q, Add, 2);
  Ints Host(4);
  cl_event Copied;
  ASSERT_CL(USM(EnqueueMemcpy)(Q, CL_TRUE, Host.data(), OnDevice, 16, 0,
                               nullptr, &Copied));
  EXPECT_EQ(Host, Ints({5, 7, 7, 5}));
  EXPECT_EQ(query<cl_command_type>(clGetEventInfo, Event(Copied),
                                   CL_EVENT_COMMAND_TYPE),
            cl_command_type(CL_COMMAND_MEMCPY_INTEL));
  EXPECT_CL(USM(MemFree)(Ctx, OnDevice));
}

TEST_F(USMTest, AnyAddressFindsItsAllocation) {
  const cl_mem_properties_intel Combined[] = {
      CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_WRITE_COMBINED_INTEL, 0};
  auto *Host =
      static_cast<char *>(create(USM(HostMemAlloc), Ctx, Combined, 100, 4096));
  EXPECT_EQ(uintptr_t(Host) % 4096, 0u);
  EXPECT_EQ(infoOf<cl_uint>(Host + 99, CL_MEM_ALLOC_TYPE_INTEL),
            cl_uint(CL_MEM_TYPE_HOST_INTEL));
  EXPECT_EQ(infoOf<void *>(Host + 99, CL_MEM_ALLOC_BASE_PTR_INTEL), Host);
  EXPECT_EQ(infoOf<size_t>(Host, CL_MEM_ALLOC_SIZE_INTEL), 100u);
  EXPECT_EQ(infoOf<cl_bitfield>(Host, CL_MEM_ALLOC_FLAGS_INTEL), Combined[1]);
  EXPECT_EQ(infoOf<cl_uint>(Host + 100, CL_MEM_ALLOC_TYPE_INTEL),
            cl_uint(CL_MEM_TYPE_UNKNOWN_INTEL));
  EXPECT_EQ(infoOf<cl_device_id>(allocateShared(1), CL_MEM_ALLOC_DEVICE_INTEL),
            Device);
}

TEST_F(USMTest, WrongRequestsAreRefused) {
  const cl_mem_properties_intel Placed[] = {
      CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
  EXPECT_EQ(errorOf(USM(HostMemAlloc), Ctx, Placed, 4, 0), CL_INVALID_PROPERTY);
  EXPECT_EQ(errorOf(USM(HostMemAlloc), Ctx, nullptr, 4, 3), CL_INVALID_VALUE);
  EXPECT_EQ(errorOf(USM(HostMemAlloc), Ctx, nullptr, 0, 0),
            CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(errorOf(USM(DeviceMemAlloc), Ctx, nullptr, nullptr, 4, 0),
            CL_INVALID_DEVICE);
  EXPECT_EQ(USM(MemFree)(Ctx, allocateShared(2) + 1), CL_INVALID_VALUE);
  EXPECT_EQ(USM(MemFree)(Ctx, clSVMAlloc(Ctx, 0, 4, 0)), CL_INVALID_VALUE);
}

TEST_F(USMTest, BlockingFreeWaitsEvenForAReleasedQueue) {
  int *Shared = allocateShared(1), Copy = 0;
  *Shared = 6;
  Event Gate = makeUserEvent();
  cl_event Awaited = Gate;
  ASSERT_CL(USM(EnqueueMemcpy)(makeQueue(), CL_FALSE, &Copy, Shared, 4, 1,
                               &Awaited, nullptr));
  std::jthread Opener([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    clSetUserEventStatus(Gate, CL_COMPLETE);
  });
  ASSERT_CL(USM(MemBlockingFree)(Ctx, Shared));
  EXPECT_EQ(Copy, 6);
}

#undef USM

} // namespace
