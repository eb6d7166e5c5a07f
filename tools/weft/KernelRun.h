//===- KernelRun.h - One kernel with its arguments on a device --*- C++ -*-===//

#ifndef WEFT_TOOLS_WEFT_KERNELRUN_H
#define WEFT_TOOLS_WEFT_KERNELRUN_H

#include "weft/Data/Arguments.h"
#include "weft/weft.h"

namespace weft {

class KernelRun {
public:
  /// \p SharedBytes is the size of CUDA's `extern __shared__` memory.
  KernelRun(const weft_kernel &Kernel, const weft_range &Range,
            llvm::MutableArrayRef<ArgumentValue> Values, size_t SharedBytes)
      : Kernel(Kernel), Range(Range), Values(Values), SharedBytes(SharedBytes) {
  }
  KernelRun(const KernelRun &) = delete;
  ~KernelRun();

  /// Copies each buffer's value to \p Device.
  llvm::Error upload(weft_device *Device);
  /// Runs the kernel to its end, and returns the seconds that it took there.
  llvm::Expected<double> launch();
  /// Launches until the fastest plan is found, or for some seconds. Needs one
  /// launch to have been made.
  llvm::Error tune();
  /// Copies each buffer back over its value.
  llvm::Error download();

private:
  llvm::Error addBuffer(weft_device *Device, ArgumentValue &Value);

  const weft_kernel &Kernel;
  weft_range Range;
  llvm::MutableArrayRef<ArgumentValue> Values;
  size_t SharedBytes;
  weft_queue *Queue = nullptr;
  std::vector<weft_arg> Args;
  std::vector<std::pair<weft_buffer *, Array *>> Buffers;
};

/// Has a kernel's crash end the process with a message.
void explainCrashes();

/// A CUDA kernel has no `local` parameter, so a `local:` value among
/// \p Arguments is for its `extern __shared__` array.
uint64_t takeDynamicSharedBytes(const weft_kernel &Kernel,
                                std::vector<std::string> &Arguments);

} // namespace weft

#endif // WEFT_TOOLS_WEFT_KERNELRUN_H
