/// \file
/// The fixture of the API tests: a context and a queue on Weft's CPU device,
/// reached through the system's loader as a program would reach them.

#ifndef WEFT_TEST_ICD_SESSION_H
#define WEFT_TEST_ICD_SESSION_H

#include <CL/cl_icd.h>
#include <gtest/gtest.h>

#include <atomic>
#include <numeric>
#include <thread>

#define EXPECT_CL(Call) EXPECT_EQ((Call), CL_SUCCESS)
#define ASSERT_CL(Call) ASSERT_EQ((Call), CL_SUCCESS)

template <auto Release> struct Releaser {
  void operator()(auto *Handle) const { EXPECT_CL(Release(Handle)); }
};

/// Owns one reference, and converts to the handle.
template <typename T, auto Release>
struct Owned : std::unique_ptr<T, Releaser<Release>> {
  Owned(T *Handle = nullptr) : Owned::unique_ptr(Handle) {}
  operator T *() const { return this->get(); }
};
using Context = Owned<_cl_context, clReleaseContext>;
using Queue = Owned<_cl_command_queue, clReleaseCommandQueue>;
using Buffer = Owned<_cl_mem, clReleaseMemObject>;
using Program = Owned<_cl_program, clReleaseProgram>;
using Kernel = Owned<_cl_kernel, clReleaseKernel>;
using Event = Owned<_cl_event, clReleaseEvent>;
using Ints = std::vector<int>;

/// Calls a function whose last parameter is for the error, and expects none.
auto create(auto Function, auto &&...Args) {
  cl_int Error = 1;
  auto Result = Function(Args..., &Error);
  EXPECT_CL(Error);
  return Result;
}

/// Calls a function of the same kind, and expects it to make nothing.
cl_int errorOf(auto Function, auto &&...Args) {
  cl_int Error = CL_SUCCESS;
  EXPECT_EQ(Function(Args..., &Error), nullptr);
  return Error;
}

template <typename T> T query(auto Function, auto &&...Args) {
  T Value{};
  size_t Size = 0;
  EXPECT_CL(Function(Args..., sizeof(T), &Value, &Size));
  EXPECT_EQ(Size, sizeof(T));
  return Value;
}

std::string queryText(auto Function, auto &&...Args) {
  size_t Size = 1;
  EXPECT_CL(Function(Args..., 0, nullptr, &Size));
  std::string Text(Size, '?');
  EXPECT_CL(Function(Args..., Size, Text.data(), nullptr));
  EXPECT_EQ(Text.back(), '\0');
  Text.pop_back();
  return Text;
}

inline Ints iota(size_t Count) {
  Ints Values(Count);
  std::iota(Values.begin(), Values.end(), 0);
  return Values;
}

inline cl_int statusOf(cl_event E) {
  return query<cl_int>(clGetEventInfo, E, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

/// Callbacks may come after the wait for their cause has returned.
template <typename T> void awaitValue(const std::atomic<T> &Variable, T Value) {
  while (Variable != Value)
    std::this_thread::yield();
}

inline constexpr const char *AddSource =
    "kernel void add(global int *p, int n) { p[get_global_id(0)] += n; }";

class Session : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_CL(clGetPlatformIDs(1, &Platform, nullptr));
    ASSERT_EQ(queryText(clGetPlatformInfo, Platform, CL_PLATFORM_NAME), "Weft");
    ASSERT_CL(
        clGetDeviceIDs(Platform, CL_DEVICE_TYPE_CPU, 1, &Device, nullptr));
    Ctx = makeContext();
    Q = makeQueue();
  }

  Context makeContext() {
    return create(clCreateContext, nullptr, 1, &Device, nullptr, nullptr);
  }
  Queue makeQueue(cl_command_queue_properties Flags = 0) {
    return create(clCreateCommandQueue, Ctx, Device, Flags);
  }
  Event makeUserEvent() { return create(clCreateUserEvent, Ctx); }

  Buffer makeBuffer(Ints Values, cl_mem_flags Flags = 0) {
    return create(clCreateBuffer, Ctx, Flags | CL_MEM_COPY_HOST_PTR,
                  Values.size() * sizeof(int), Values.data());
  }
  static Buffer makePart(cl_mem Parent, size_t Offset, size_t Size) {
    cl_buffer_region Region{Offset, Size};
    return create(clCreateSubBuffer, Parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                  &Region);
  }
  Ints read(cl_mem From) {
    size_t Size = query<size_t>(clGetMemObjectInfo, From, CL_MEM_SIZE);
    Ints Values(Size / sizeof(int));
    EXPECT_CL(clEnqueueReadBuffer(Q, From, CL_TRUE, 0, Size, Values.data(), 0,
                                  nullptr, nullptr));
    return Values;
  }

  Program makeProgram(const char *Source) {
    return create(clCreateProgramWithSource, Ctx, 1, &Source, nullptr);
  }
  static cl_int build(cl_program P, const char *Options = "") {
    return clBuildProgram(P, 0, nullptr, Options, nullptr, nullptr);
  }
  std::string logOf(cl_program P) {
    return queryText(clGetProgramBuildInfo, P, Device, CL_PROGRAM_BUILD_LOG);
  }
  /// The one kernel of a built program.
  static Kernel kernelOf(cl_program P) {
    cl_kernel Only = nullptr;
    EXPECT_CL(clCreateKernelsInProgram(P, 1, &Only, nullptr));
    return Only;
  }
  Kernel makeKernel(const char *Source, const char *Options = "") {
    Program P = makeProgram(Source);
    EXPECT_CL(build(P, Options));
    EXPECT_EQ(logOf(P), "");
    return kernelOf(P);
  }

  static void setArgs(cl_kernel K, const auto &...Args) {
    cl_uint Index = 0;
    auto Set = [&](const auto &Arg) {
      EXPECT_CL(clSetKernelArg(K, Index++, sizeof(Arg), &Arg));
    };
    (Set(Args), ...);
  }
  static Event launch(cl_command_queue On, cl_kernel K, size_t Items,
                      cl_event After = nullptr) {
    cl_event Done = nullptr;
    EXPECT_CL(clEnqueueNDRangeKernel(On, K, 1, nullptr, &Items, nullptr,
                                     After != nullptr, After ? &After : nullptr,
                                     &Done));
    return Done;
  }
  static cl_int wait(cl_event E) { return clWaitForEvents(1, &E); }

  cl_platform_id Platform;
  cl_device_id Device;
  Context Ctx;
  Queue Q;
};

#endif // WEFT_TEST_ICD_SESSION_H
