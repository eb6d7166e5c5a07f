//===- KernelCompiler.h - From a program's kernels to code ------*- C++ -*-===//

#ifndef WEFT_LIB_JIT_KERNELCOMPILER_H
#define WEFT_LIB_JIT_KERNELCOMPILER_H

#include "LoadedObject.h"
#include "weft/Cache/DiskCache.h"
#include "weft/Frontend/BuildOptions.h"
#include "weft/IR/LaunchKnowledge.h"
#include "weft/IR/PlanChoices.h"
#include "weft/Process/Fork.h"
#include "weft/Target/PTXOptions.h"

namespace weft {

/// A kernel's code for the CPU, in this process.
struct LoadedKernel {
  std::unique_ptr<LoadedObject> Object;
  /// Points into the object.
  const weft_kernel *Descriptor = nullptr;
  std::vector<PlanChoice> Choices;
  /// What it took when it was compiled, perhaps in another process.
  uint64_t CompileNs = 0;
};

/// A steady clock.
uint64_t getNanoseconds();

/// How the disk cache holds a ratio of two times. A bad one is read as 0.
std::string encodeRatio(double Ratio);
double decodeRatio(llvm::StringRef Text);

/// Finds a kernel's code on the disk, or compiles it. Many threads may use it
/// at once. It must outlive what it loads.
class KernelCompiler {
public:
  /// \p Bitcode is a linked program in the kernel form for \p GPUArch.
  KernelCompiler(std::string Bitcode, BuildOptions Options, unsigned GPUArch,
                 bool HasVariables);

  /// Without a local size in \p Launch, the code tests the facts itself. \p
  /// Plan is empty, or one of the Choices of the code that was compiled
  /// without.
  llvm::Expected<LoadedKernel> compileForCPU(llvm::StringRef Kernel,
                                             const LaunchKnowledge &Launch,
                                             llvm::StringRef Plan);
  PTXOptions getGPUOptions(const LaunchKnowledge &Launch, bool Task) const;
  llvm::Expected<std::string> compileForGPU(llvm::StringRef Kernel,
                                            const PTXOptions &Lowering);
  /// Compiles what fuseKernels makes of \p Kernels, which may be of any
  /// program.
  llvm::Expected<std::string> compileFused(
      llvm::ArrayRef<std::pair<const KernelCompiler *, llvm::StringRef>>
          Kernels,
      llvm::ArrayRef<uint32_t> SameAs, const PTXOptions &Lowering);

  /// Where the cache keeps what has been measured of a variant.
  CacheKey getTuningKey(llvm::StringRef Kernel,
                        const LaunchKnowledge &Launch) const;

  const BuildOptions Options;
  const unsigned GPUArch;
  const bool MayTune;
  const DiskCache Cache;

private:
  llvm::Error loadVariables();
  CacheKey getKey(llvm::StringRef Purpose) const;

  const std::string Bitcode;
  const std::string Processor;
  const bool HasVariables;
  std::string Digest;

  /// Guards Variables. Nothing allocates under it, since std::bad_alloc would
  /// leave it locked.
  ForkSafeMutex Mutex;
  std::unique_ptr<LoadedObject> Variables;
};

} // namespace weft

#endif // WEFT_LIB_JIT_KERNELCOMPILER_H
