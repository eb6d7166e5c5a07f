//===- Kernels.h - A program's kernels and their launches -------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_KERNELS_H
#define WEFT_LIB_CUDART_KERNELS_H

#include "Operation.h"
#include <vector>

namespace weft::cuda {

/// What weft-nvcc says of a kernel.
struct KernelCode {
  const weft_kernel *Code;
  /// Its launch bounds, or 0.
  unsigned MaxThreads;
  /// 90 for compute_90.
  unsigned Arch;
};

/// \p Function is the host function that launches the kernel.
void addKernel(const void *Function, const KernelCode &Code);
void removeKernel(const void *Function);

/// A launch with its own copy of the arguments.
class Launch {
public:
  Launch() = default;
  Launch(const Launch &) = delete;
  Launch &operator=(const Launch &) = delete;

  /// Checks \p Params as a GPU would.
  cudaError_t prepare(const cudaKernelNodeParams &Params,
                      bool Cooperative = false);
  const weft_launch &get() const { return Prepared; }
  /// They point to its own arguments.
  const cudaKernelNodeParams &getParams() const { return Given; }
  bool isCooperative() const { return IsCooperative; }

private:
  cudaKernelNodeParams Given = {};
  bool IsCooperative = false;
  weft_launch Prepared = {};
  std::vector<weft_arg> Args;
  std::vector<char> Values;
  std::vector<void *> Addresses;
};

bool isCooperative(const Operation &Work);

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_KERNELS_H
