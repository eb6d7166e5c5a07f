#include "Session.h"

namespace {
class KernelTest : public Session {
protected:
  cl_int enqueue(cl_kernel K, size_t Global, size_t Local) {
    return clEnqueueNDRangeKernel(Q, K, 1, nullptr, &Global, &Local, 0, nullptr,
                                  nullptr);
  }
};
} // namespace

static constexpr const char *Reverse = R"(
  kernel void reverse(global int *restrict p, local int *scratch) {
    size_t i = get_local_id(0);
    scratch[i] = p[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    p[get_global_id(0)] = scratch[get_local_size(0) - 1 - i];
  })";

TEST_F(KernelTest, BadArgumentsAreRefused) {
  Kernel Add = makeKernel(AddSource);
  Buffer B = makeBuffer({0});
  cl_long Wide = 0;
  EXPECT_EQ(clSetKernelArg(Add, 2, 4, &Wide), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(clSetKernelArg(Add, 1, 8, &Wide), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(Add, 1, 4, nullptr), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(Add, 0, sizeof(cl_mem), &Q), CL_INVALID_MEM_OBJECT);
  setArgs(Add, B);
  EXPECT_EQ(enqueue(Add, 1, 1), CL_INVALID_KERNEL_ARGS);
}

TEST_F(KernelTest, ReleasedBufferIsRefused) {
  Kernel Add = makeKernel(AddSource);
  setArgs(Add, makeBuffer({0}), 1);
  EXPECT_EQ(enqueue(Add, 1, 1), CL_INVALID_MEM_OBJECT);
}

TEST_F(KernelTest, BadRangesAreRefusedAndEmptyOnesRun) {
  Kernel Add = makeKernel(AddSource);
  Buffer B = makeBuffer(iota(6));
  setArgs(Add, B, 1);
  const size_t Sizes[] = {1, 1, 1, 1}, Last = SIZE_MAX;
  EXPECT_EQ(clEnqueueNDRangeKernel(Q, Add, 4, nullptr, Sizes, nullptr, 0,
                                   nullptr, nullptr),
            CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(clEnqueueNDRangeKernel(Q, Add, 1, &Last, Sizes, nullptr, 0, nullptr,
                                   nullptr),
            CL_INVALID_GLOBAL_OFFSET);
  EXPECT_EQ(enqueue(Add, 6, 4), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(enqueue(Add, 6, 0), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(enqueue(Add, 1 << 20, 1 << 20), CL_INVALID_WORK_ITEM_SIZE);
  EXPECT_CL(enqueue(Add, 0, 1));
  EXPECT_EQ(read(B), iota(6));
}

TEST_F(KernelTest, LocalMemoryIsCountedAndLimited) {
  Kernel K = makeKernel(Reverse, "-cl-std=CL3.0");
  Buffer B = makeBuffer(iota(6));
  setArgs(K, B);
  auto Limit =
      query<cl_ulong>(clGetDeviceInfo, Device, CL_DEVICE_LOCAL_MEM_SIZE);
  for (size_t Bytes : {size_t(Limit + 1), SIZE_MAX}) {
    ASSERT_CL(clSetKernelArg(K, 1, Bytes, nullptr));
    EXPECT_EQ(enqueue(K, 6, 4), CL_OUT_OF_RESOURCES);
  }
  ASSERT_CL(clSetKernelArg(K, 1, Limit, nullptr));
  EXPECT_EQ(query<cl_ulong>(clGetKernelWorkGroupInfo, K, nullptr,
                            CL_KERNEL_LOCAL_MEM_SIZE),
            Limit);
  ASSERT_CL(enqueue(K, 6, 4));
  EXPECT_EQ(read(B), Ints({3, 2, 1, 0, 5, 4}));
}

TEST_F(KernelTest, CloneHasItsOwnArguments) {
  Kernel Add = makeKernel(AddSource);
  Buffer B = makeBuffer({0});
  setArgs(Add, B, 1);
  Kernel Clone = create(clCloneKernel, Add);
  setArgs(Add, B, 10);
  ASSERT_CL(enqueue(Clone, 1, 1));
  ASSERT_CL(enqueue(Add, 1, 1));
  EXPECT_EQ(read(B), Ints{11});
}

TEST_F(KernelTest, ManyArgumentsArrive) {
  constexpr int Count = 100;
  std::string Params, Stores;
  for (int I = 0; I < Count; ++I) {
    std::string N = std::to_string(I);
    Params += ", int a" + N;
    Stores += "p[" + N + "] = a" + N + ";";
  }
  Kernel K = makeKernel(
      ("kernel void k(global int *p" + Params + ") {" + Stores + "}").c_str());
  Buffer B = makeBuffer(Ints(Count));
  setArgs(K, B);
  for (int I = 0; I < Count; ++I)
    ASSERT_CL(clSetKernelArg(K, I + 1, sizeof(I), &I));
  ASSERT_CL(enqueue(K, 1, 1));
  EXPECT_EQ(read(B), iota(Count));
}

TEST_F(KernelTest, SamplerCannotBeNull) {
  Kernel K = makeKernel("kernel void k(sampler_t s) {}");
  cl_sampler None = nullptr;
  EXPECT_EQ(clSetKernelArg(K, 0, sizeof(cl_sampler), &None),
            CL_INVALID_SAMPLER);
}

TEST_F(KernelTest, ArgumentsAreDescribedOnRequest) {
  EXPECT_EQ(clGetKernelArgInfo(makeKernel(Reverse), 0, CL_KERNEL_ARG_NAME, 0,
                               nullptr, nullptr),
            CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  EXPECT_EQ(queryText(clGetKernelArgInfo, makeKernel(Reverse, nullptr), 0,
                      CL_KERNEL_ARG_NAME),
            "p");
  Kernel K = makeKernel(Reverse, "-cl-kernel-arg-info");
  EXPECT_EQ(queryText(clGetKernelArgInfo, K, 1, CL_KERNEL_ARG_NAME), "scratch");
  EXPECT_EQ(queryText(clGetKernelArgInfo, K, 0, CL_KERNEL_ARG_TYPE_NAME),
            "int*");
  EXPECT_EQ(query<cl_bitfield>(clGetKernelArgInfo, K, 0,
                               CL_KERNEL_ARG_TYPE_QUALIFIER),
            cl_bitfield(CL_KERNEL_ARG_TYPE_RESTRICT));
  EXPECT_EQ(
      query<cl_uint>(clGetKernelArgInfo, K, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
      cl_uint(CL_KERNEL_ARG_ADDRESS_LOCAL));
}

TEST_F(KernelTest, SubGroupQueriesAgreeWithTheKernel) {
  Kernel K = makeKernel(R"(kernel void k(global int *p) {
    p[0] = get_max_sub_group_size();
    p[1] = get_num_sub_groups();
  })",
                        "-cl-std=CL3.0");
  Buffer B = makeBuffer({0, 0});
  setArgs(K, B);
  for (size_t Items : {1, 5, 64, 100}) {
    auto Ask = [&](cl_kernel_sub_group_info Name) -> int {
      return query<size_t>(clGetKernelSubGroupInfo, K, Device, Name,
                           sizeof(Items), &Items);
    };
    ASSERT_CL(enqueue(K, Items, Items));
    EXPECT_EQ(read(B), Ints({Ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE),
                             Ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)}));
  }
}

// Programs pass arrays from malloc and numpy, whatever the kernel's type is.
TEST_F(KernelTest, HostPointerNeedsOnlyElementAlignment) {
  for (const char *Options : {"", "-cl-opt-disable"}) {
    Kernel K = makeKernel(
        "kernel void k(global int16 *p) { p[get_global_id(0)] += 1; }",
        Options);
    alignas(64) int Host[1 + 16 * 40] = {};
    Buffer B = create(clCreateBuffer, Ctx, CL_MEM_USE_HOST_PTR,
                      sizeof(Host) - sizeof(int), Host + 1);
    setArgs(K, B);
    ASSERT_CL(wait(launch(Q, K, 40)));
    EXPECT_EQ(read(B), Ints(16 * 40, 1));
  }
}
