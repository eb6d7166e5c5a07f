#include "PrintBuffer.h"

#include "Gpu.h"
#include "PrintRecord.h"
#include "weft/gpu_code.h"

#include <cstring>
#include <utility>

namespace weft::rt::cuda {

/// OpenCL promises 1 MiB of output. One byte of it, as from `%c`, takes a
/// record of 24.
static constexpr size_t Capacity = 32 << 20;

void PrintBuffer::allocate() {
  Owned<void> Counter = Device.allocate(sizeof(uint64_t));
  const uint64_t Zero = 0;
  Device.upload(Counter.get(), &Zero, sizeof(Zero));
  void *Memory = nullptr;
  WEFT_CUDA(cuMemHostAlloc, &Memory, Capacity + 1, MappedHostMemory);
  std::memset(Memory, 0, Capacity + 1);
  Records = Device.Primary.own(Memory, driver().cuMemFreeHost);
  Used = std::move(Counter);
}

void PrintBuffer::connect(ModuleHandle Module) {
  ContextScope Scope(Device.Primary);
  void *Variable = nullptr;
  size_t Size = 0;
  if (driver().cuModuleGetGlobal(&Variable, &Size, Module,
                                 WEFT_GPU_PRINT_BUFFER) != Result::Success ||
      Size != sizeof(weft_gpu_print_buffer))
    return;
  std::lock_guard Guard(Lock);
  if (!Records)
    allocate();
  weft_gpu_print_buffer Buffer = {static_cast<char *>(Records.get()), Capacity,
                                  static_cast<uint64_t *>(Used.get())};
  Device.upload(Variable, &Buffer, sizeof(Buffer));
}

void PrintBuffer::flush(Stream In) noexcept {
  std::lock_guard Guard(Lock);
  if (char *Begin = static_cast<char *>(Records.get())) {
    size_t Bytes = printRecords({Begin, Capacity}, stdout);
    std::memset(Begin, 0, Bytes);
    ignore(driver().cuMemsetD8Async(Used.get(), 0, sizeof(uint64_t), In));
    // The next kernel to print may be in another stream.
    ignore(driver().cuStreamSynchronize(In));
    if (std::exchange(Begin[Capacity], 0))
      std::fputs("weft: a kernel printed more than the GPU's buffer holds, and "
                 "its later calls of printf failed\n",
                 stderr);
  }
  std::fflush(stdout);
}

} // namespace weft::rt::cuda
