/// \file
/// Replaces the runtime's search for GPUs with two devices that run their work
/// on the CPU. Each has buffers of its own, so contents that the driver fails
/// to move are missed just as on real hardware.

#include "Device.h"

#include <cstdlib>
#include <cstring>

using namespace weft::rt;

namespace {
struct MockGpu final : weft_device {
  MockGpu() {
    Info = Cpu.Info;
    Info.kind = WEFT_DEVICE_GPU;
    Info.name = "Mock GPU";
    Info.unit.warp_size = 32;
  }

  void *allocate(size_t Size) override {
    return std::memset(Cpu.allocate(Size), 0xee, Size);
  }
  void deallocate(void *Address, size_t Size) noexcept override {
    Cpu.deallocate(Address, Size);
  }
  void upload(void *To, const void *From, size_t Size) override {
    std::memcpy(To, From, Size);
  }
  uint64_t reservedScratch(const weft_kernel &Kernel,
                           const weft_geometry &Geometry) override {
    return Cpu.reservedScratch(Kernel, Geometry);
  }
  void prepare(Launch &L) override { Cpu.prepare(L); }
  std::unique_ptr<DeviceCode> instantiate(const weft_graph &Graph) override {
    return Cpu.instantiate(Graph);
  }
  void submit(Work &W) noexcept override {
    static const Error Failure{WEFT_ERROR_DEVICE, "the mock GPU failed"};
    if (std::getenv("MOCK_GPU_FAILS"))
      return W.finish(&Failure);
    Cpu.submit(W);
  }

  weft_device &Cpu = *weft_cpu_device();
};
} // namespace

std::vector<weft_device *> weft::rt::findGpus() {
  return {new MockGpu, new MockGpu};
}
