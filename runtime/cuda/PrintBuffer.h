// Where the kernels of one GPU leave what they print.
//
// The driver's own printf takes only 32 arguments, lacks %F, and overwrites its
// oldest output when it is full. Its size is the program's to set.

#ifndef WEFT_RUNTIME_CUDA_PRINTBUFFER_H
#define WEFT_RUNTIME_CUDA_PRINTBUFFER_H

#include "PrimaryContext.h"

#include <mutex>

namespace weft::rt::cuda {

struct Gpu;

class PrintBuffer {
public:
  explicit PrintBuffer(const Gpu &Device) : Device(Device) {}

  /// Has \p Module print here, unless it knows only the driver's way.
  void connect(ModuleHandle Module);
  /// Writes the records to stdout, and makes room for the next launch's. Needs
  /// the context to be current, and no kernel that prints to be running.
  void flush(Stream In) noexcept;

private:
  void allocate();

  const Gpu &Device;
  /// Guards the two that follow, which the first module to connect allocates.
  std::mutex Lock;
  /// In the host's memory, so that a failed assertion's message outlives the
  /// context.
  Owned<void> Records;
  Owned<void> Used;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_PRINTBUFFER_H
