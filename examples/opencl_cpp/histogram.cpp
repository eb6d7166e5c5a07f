// A histogram on Khronos's C++ bindings. Nothing here is specific to Weft:
//
//   OCL_ICD_VENDORS=build/etc/OpenCL/vendors/ build/examples/histogram

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

#include <iostream>
#include <random>
#include <vector>

static const char *const Source = R"(
// Each group counts in local memory, and then adds its counts to the total.
kernel void histogram(global const uchar *bytes, uint size, global uint *total) {
  local uint counts[256];
  for (int bin = get_local_id(0); bin < 256; bin += get_local_size(0))
    counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (size_t i = get_global_id(0); i < size; i += get_global_size(0))
    atomic_inc(&counts[bytes[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int bin = get_local_id(0); bin < 256; bin += get_local_size(0))
    atomic_add(&total[bin], counts[bin]);
})";

static std::vector<cl_uint> countOnDevice(std::vector<cl_uchar> &Bytes) {
  cl::Device Device = cl::Device::getDefault();
  std::cout << "device: " << Device.getInfo<CL_DEVICE_NAME>() << '\n';
  cl::Context Context(Device);
  cl::CommandQueue Queue(Context, cl::QueueProperties::Profiling);
  cl::Program Program(Context, Source, /*build=*/true);
  cl::KernelFunctor<cl::Buffer, cl_uint, cl::Buffer> Histogram(Program,
                                                               "histogram");

  std::vector<cl_uint> Counts(256);
  cl::Buffer Input(Context, Bytes.begin(), Bytes.end(), /*readOnly=*/true,
                   /*useHostPtr=*/true);
  cl::Buffer Total(Queue, Counts.begin(), Counts.end(), /*readOnly=*/false);
  cl::EnqueueArgs Range(Queue, cl::NDRange(64 * 256), cl::NDRange(256));
  cl::Event Done = Histogram(Range, Input, Bytes.size(), Total);
  cl::copy(Queue, Total, Counts.begin(), Counts.end());

  cl_ulong Nanoseconds = Done.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                         Done.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  std::cout << "kernel: " << Nanoseconds * 1e-6 << " ms\n";
  return Counts;
}

int main() try {
  std::vector<cl_uchar> Bytes(4'000'003);
  std::vector<cl_uint> Expected(256);
  std::minstd_rand Random;
  for (cl_uchar &Byte : Bytes)
    ++Expected[Byte = Random()];

  bool Right = countOnDevice(Bytes) == Expected;
  std::cout << "the histogram is " << (Right ? "right" : "wrong") << '\n';
  return !Right;
} catch (const cl::BuildError &Error) {
  for (const auto &[Device, Log] : Error.getBuildLog())
    std::cerr << Log;
  return 1;
} catch (const cl::Error &Error) {
  std::cerr << Error.what() << " failed with " << Error.err() << '\n';
  return 1;
}
