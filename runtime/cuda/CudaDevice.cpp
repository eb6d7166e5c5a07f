// An NVIDIA GPU as a device of the runtime.

#include "BoundKernel.h"
#include "GpuGraph.h"
#include "Tracker.h"
#include "Transfers.h"

#include <algorithm>
#include <cstdio>

namespace weft::rt::cuda {

/// The first whose threads are independent, as Weft's code needs.
static constexpr uint32_t OldestArch = 70;

namespace {

class CudaDevice final : public weft_device {
public:
  explicit CudaDevice(int Ordinal);

  void *allocate(size_t Size) override {
    return session().Device.allocate(Size);
  }
  void deallocate(void *Address, size_t) noexcept override {
    Ready.load()->Device.deallocate(Address);
  }
  void upload(void *To, const void *From, size_t Size) override {
    session().Device.upload(To, From, Size);
  }

  uint64_t reservedScratch(const weft_kernel &Kernel,
                           const weft_geometry &) override {
    if (!Kernel.gpu)
      fail(WEFT_ERROR_INVALID_KERNEL,
           "kernel '%s' was compiled without code for a GPU", Kernel.name);
    // The code depends on the arguments, so `bind` makes room for it later.
    return 0;
  }
  void prepare(Launch &L) override {
    if (!L.empty())
      L.Code = std::make_unique<BoundKernel>(session().Device, Cache, L,
                                             Use::WholeRange);
  }
  std::unique_ptr<DeviceCode> instantiate(const weft_graph &Graph) override {
    return cuda::instantiate(session().Device, Cache, Graph);
  }

  void submit(Work &W) noexcept override;
  void assist(const std::atomic<int32_t> &Status) noexcept override {
    if (Session *S = Ready.load(std::memory_order_acquire))
      S->Pending.assist(Status);
  }

private:
  /// A context takes time and memory, so listing the devices makes none.
  struct Session {
    Session(int Handle, const weft_device_info &Info)
        : Device(Handle, Info), Pending(Device) {}
    Gpu Device;
    Tracker Pending;
  };
  Session &session();
  void enqueue(const Operation &Op, Stream S);

  int Handle = 0;
  char Name[256] = "";
  KernelCache Cache;
  std::mutex StartLock;
  std::atomic<Session *> Ready = nullptr;
};

} // namespace

CudaDevice::CudaDevice(int Ordinal) {
  WEFT_CUDA(cuDeviceGet, &Handle, Ordinal);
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

CudaDevice::Session &CudaDevice::session() {
  if (Session *S = Ready.load(std::memory_order_acquire))
    return *S;
  std::lock_guard Guard(StartLock);
  if (!Ready)
    Ready = new Session(Handle, Info);
  return *Ready;
}

static bool prints(const Launch &L) {
  return L.Kernel->flags & WEFT_KERNEL_PRINTS;
}

void CudaDevice::enqueue(const Operation &Op, Stream S) {
  bool Prints = false;
  if (const auto *L = std::get_if<Launch>(&Op)) {
    static_cast<const BoundKernel &>(*L->Code).enqueue(L->allGroups());
    Prints = prints(*L);
  } else if (const auto *Graph = std::get_if<Ref<weft_graph>>(&Op)) {
    static_cast<const GpuGraph &>(*(*Graph)->Code).enqueue();
    Prints = std::ranges::any_of(
        (*Graph)->Grids, [](const auto &Grid) { return prints(*Grid); });
  } else if (const auto *C = std::get_if<Copy>(&Op)) {
    enqueueCopy(*C, S);
  } else if (const auto *F = std::get_if<Fill>(&Op)) {
    enqueueFill(*F, S);
  }
  // The driver writes a kernel's output only when the host waits for it.
  if (Prints) {
    WEFT_CUDA(cuStreamSynchronize, S);
    std::fflush(stdout);
  }
}

void CudaDevice::submit(Work &W) noexcept {
  try {
    Session &S = session();
    S.Pending.submit(W,
                     [&W, this] { enqueue(W.Op, session().Device.Commands); });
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
  for (int Ordinal = 0; Ordinal < Count; ++Ordinal) {
    auto Device = std::make_unique<cuda::CudaDevice>(Ordinal);
    if (Device->Info.gpu_arch >= cuda::OldestArch)
      Found.push_back(Device.release());
  }
  if (Found.empty())
    fail(WEFT_ERROR_NO_DEVICE, "NVIDIA's driver finds no GPU of sm_%u or later",
         cuda::OldestArch);
  return Found;
}

} // namespace weft::rt
