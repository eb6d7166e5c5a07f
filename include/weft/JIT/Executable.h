//===- Executable.h - Kernels that are compiled at launch -------*- C++ -*-===//

#ifndef WEFT_JIT_EXECUTABLE_H
#define WEFT_JIT_EXECUTABLE_H

#include "weft/Frontend/BuildOptions.h"
#include "weft/IR/Kernel.h"

namespace weft {

/// The kernels of a linked program. Their descriptors hold no code, but a
/// specializer that finds it in memory, finds it on the disk or compiles it.
class Executable {
public:
  /// \p M is in the kernel form for \p GPUArch, and \p Bitcode is a copy of it.
  Executable(llvm::Module &M, std::string Bitcode, BuildOptions Options,
             unsigned GPUArch);
  ~Executable();

  size_t getKernelCount() const { return Kernels.size(); }
  const weft_kernel &getKernel(size_t Index) const;
  uint64_t getVariableBytes() const { return VariableBytes; }

private:
  friend class Tuning;
  class Kernel;

  const uint64_t VariableBytes;
  std::vector<std::unique_ptr<Kernel>> Kernels;
};

} // namespace weft

#endif // WEFT_JIT_EXECUTABLE_H
