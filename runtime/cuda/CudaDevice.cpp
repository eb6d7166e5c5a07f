// An NVIDIA GPU as a device of the runtime.

#include "BoundKernel.h"
#include "GpuGraph.h"
#include "Operations.h"
#include "Session.h"
#include "Tracker.h"

namespace weft::rt::cuda {

/// The first whose threads are independent, as Weft's code needs.
static constexpr uint32_t OldestArch = 70;

namespace {

class CudaDevice final : public weft_device {
public:
  explicit CudaDevice(int Handle);

  void *allocate(size_t Size) override { return Current.allocate(Size); }
  void deallocate(void *Address, size_t) noexcept override {
    Current.deallocate(Address);
  }
  void upload(void *To, const void *From, size_t Size) override {
    Current.open()->Device->upload(To, From, Size);
  }
  void attach() noexcept override { Current.attach(); }
  void detach() noexcept override { Current.detach(); }

  uint64_t reservedScratch(const weft_kernel &Kernel,
                           const weft_geometry &) override {
    if (!Kernel.gpu && !Kernel.specialize)
      fail(WEFT_ERROR_INVALID_KERNEL,
           "kernel '%s' was compiled without code for a GPU", Kernel.name);
    // The code depends on the arguments, so `bind` makes room for it later.
    return 0;
  }
  void prepare(Launch &L) override;
  std::unique_ptr<DeviceCode> instantiate(const weft_graph &Graph) override {
    return cuda::instantiate(Current.open(), Graph);
  }

  void submit(Work &W) noexcept override;
  void assist(const std::atomic<int32_t> &Status) noexcept override {
    if (!isForked())
      Commands.assist(Status);
  }

private:
  char Name[256] = "";
  Session Current;
  Tracker Commands;
};

} // namespace

CudaDevice::CudaDevice(int Handle) : Current(Handle, Info) {
  WEFT_CUDA(cuDeviceGetName, Name, sizeof(Name), Handle);
  size_t Memory = 0;
  WEFT_CUDA(cuDeviceTotalMem, &Memory, Handle);
  auto Get = [&](DeviceAttribute Attribute) {
    int Value = 0;
    WEFT_CUDA(cuDeviceGetAttribute, &Value, Attribute, Handle);
    return uint32_t(Value);
  };
  using enum DeviceAttribute;
  uint32_t Arch = Get(Major) * 10 + Get(Minor), Items = Get(MaxThreadsPerBlock);
  Info = {.kind = WEFT_DEVICE_GPU,
          .compute_units = Get(Multiprocessors),
          .name = Name,
          .vendor = "NVIDIA Corporation",
          .gpu_arch = Arch,
          .clock_mhz = Get(ClockKHz) / 1000,
          .vector_bytes = 4,
          .cache_line_bytes = 128,
          .cache_bytes = Get(L2CacheBytes),
          .unit_cache_bytes = Get(SharedBytesPerMultiprocessor),
          .memory_bytes = Memory,
          .max_local_bytes = Get(MaxSharedBytesPerBlock),
          .max_group_items = Items,
          // A group is one row of threads, whatever its shape.
          .max_local_size = {Items, Items, Items},
          .unit = {.warp_size = WEFT_GPU_WARP_SIZE,
                   .max_groups = Get(MaxBlocksPerMultiprocessor),
                   .max_items = Get(MaxThreadsPerMultiprocessor),
                   .registers = Get(RegistersPerMultiprocessor),
                   .max_registers_per_item = 255,
                   .register_partitions = 4,
                   .register_granularity = 256,
                   .local_bytes = Get(SharedBytesPerMultiprocessor),
                   .local_granularity = Arch >= 80 ? 128u : 256u,
                   .reserved_local_bytes = Get(ReservedSharedBytesPerBlock)}};
  KeepsOrder = true;
}

void CudaDevice::prepare(Launch &L) {
  if (L.empty())
    return;
  std::shared_ptr<KernelCache> Cache = Current.open();
  auto Code = std::make_shared<BoundKernel>(Cache, L, Use::WholeRange);
  // Rather than wait for the GPU, the launch loads its code in its turn. Only
  // its event can then report a failure.
  if (!Code->isLoaded() && !Commands.hasWork())
    Code->load(*Cache);
  L.Code = std::move(Code);
}

void CudaDevice::submit(Work &W) noexcept {
  try {
    Commands.submit(W, Current.open(), countSlots(W.Op, *this));
  } catch (...) {
    Error Failure = currentError();
    W.finish(&Failure);
  }
}

} // namespace weft::rt::cuda

namespace weft::rt {

std::vector<weft_device *> findGpus() {
  int Count = 0;
  WEFT_CUDA(cuDeviceGetCount, &Count);
  std::vector<weft_device *> Found;
  Error Failure;
  for (int Ordinal = 0; Ordinal < Count; ++Ordinal) {
    try {
      int Handle = 0;
      WEFT_CUDA(cuDeviceGet, &Handle, Ordinal);
      auto Device = std::make_unique<cuda::CudaDevice>(Handle);
      if (Device->Info.gpu_arch >= cuda::OldestArch)
        Found.push_back(Device.release());
    } catch (const Error &E) {
      // The others may still work.
      Failure = E;
    }
  }
  if (Found.empty() && Failure.Code)
    fail(WEFT_ERROR_NO_DEVICE, "%s", Failure.Message);
  if (Found.empty())
    fail(WEFT_ERROR_NO_DEVICE, "NVIDIA's driver finds no GPU of sm_%u or later",
         cuda::OldestArch);
  return Found;
}

} // namespace weft::rt
