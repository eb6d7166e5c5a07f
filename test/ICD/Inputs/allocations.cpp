// Runs a small OpenCL program again and again, with one more allocation allowed
// each time, and then none.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <unistd.h>

static thread_local int AllocationsLeft = -1;

void *operator new(size_t Size) {
  void *Memory = AllocationsLeft ? malloc(Size) : nullptr;
  AllocationsLeft -= AllocationsLeft > 0;
  return Memory ? Memory : throw std::bad_alloc();
}
void operator delete(void *Memory) noexcept { free(Memory); }
void operator delete(void *Memory, size_t) noexcept { free(Memory); }

template <typename T, cl_int (*Release)(T)> struct Owned {
  ~Owned() {
    if (Handle)
      Release(Handle);
  }
  T Handle;
};

#define TRY(...)                                                               \
  __VA_ARGS__;                                                                 \
  if (Error)                                                                   \
  return Error

static cl_int run(int &Result) {
  const char *Source = "global int v = 40; kernel void k(global int *p) "
                       "{ *p += v++; }";
  cl_int Error;
  cl_device_id Device;
  TRY(Error = clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_CPU, 1, &Device, nullptr));
  TRY(Owned<cl_context, clReleaseContext> Ctx{
      clCreateContext(nullptr, 1, &Device, nullptr, nullptr, &Error)});
  TRY(Owned<cl_command_queue, clReleaseCommandQueue> Q{
      clCreateCommandQueueWithProperties(Ctx.Handle, Device, nullptr, &Error)});
  TRY(Owned<cl_mem, clReleaseMemObject> B{
      clCreateBuffer(Ctx.Handle, CL_MEM_COPY_HOST_PTR, 4, &Result, &Error)});
  TRY(Owned<cl_program, clReleaseProgram> P{
      clCreateProgramWithSource(Ctx.Handle, 1, &Source, nullptr, &Error)});
  TRY(Error = clBuildProgram(P.Handle, 0, nullptr, "-cl-std=CL3.0", nullptr,
                             nullptr));
  TRY(Owned<cl_kernel, clReleaseKernel> K{
      clCreateKernel(P.Handle, "k", &Error)});
  TRY(Error = clSetKernelArg(K.Handle, 0, sizeof(cl_mem), &B.Handle));
  size_t One = 1;
  auto Launch = [&] {
    return clEnqueueNDRangeKernel(Q.Handle, K.Handle, 1, nullptr, &One, nullptr,
                                  0, nullptr, nullptr);
  };
  if ((Error = Launch())) {
    // The failure must have left none of the kernel's locks held.
    AllocationsLeft = -1;
    return Launch() ? CL_INVALID_KERNEL : Error;
  }
  TRY(void *Mapped =
          clEnqueueMapBuffer(Q.Handle, B.Handle, CL_TRUE, CL_MAP_READ, 0, 4, 0,
                             nullptr, nullptr, &Error));
  Result = *static_cast<int *>(Mapped);
  return clEnqueueUnmapMemObject(Q.Handle, B.Handle, Mapped, 0, nullptr,
                                 nullptr);
}

int main() {
  alarm(300);
  // Loading the compiler asks the system for room, and not operator new.
  int Result = 0;
  if (run(Result))
    return 1;
  for (int Allowed = 0;; ++Allowed) {
    Result = 2;
    AllocationsLeft = Allowed;
    cl_int Error = run(Result);
    AllocationsLeft = -1;
    if (Error == CL_OUT_OF_HOST_MEMORY ||
        Error == CL_MEM_OBJECT_ALLOCATION_FAILURE)
      continue;
    printf("%s after %d failures: error %d\n",
           !Error && Result == 42 ? "right" : "wrong", Allowed, Error);
    return 0;
  }
}
