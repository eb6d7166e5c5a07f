//===- Executable.h - Kernels that are compiled at launch -------*- C++ -*-===//

#ifndef WEFT_JIT_EXECUTABLE_H
#define WEFT_JIT_EXECUTABLE_H

#include "weft/Frontend/BuildOptions.h"
#include "weft/JIT/GPUVariants.h"
#include "weft/JIT/LoadedObject.h"
#include "weft/JIT/Variants.h"
#include "weft/Process/Fork.h"
#include <deque>
#include <list>

namespace weft {

class CacheKey;

/// The kernels of a linked program. Their descriptors hold no code, but a
/// specializer that finds it in memory, finds it on the disk or compiles it.
class Executable {
public:
  /// \p M is in the kernel form for \p GPUArch, and \p Bitcode is a copy of it.
  Executable(llvm::Module &M, std::string Bitcode, BuildOptions Options,
             unsigned GPUArch);

  size_t getKernelCount() const { return Kernels.size(); }
  const weft_kernel &getKernel(size_t Index) const {
    return Kernels[Index].Descriptor;
  }
  uint64_t getVariableBytes() const { return VariableBytes; }

private:
  struct Kernel {
    Executable *Parent;
    /// Descriptor points into these two.
    Signature Sig;
    std::vector<weft_param> Params;
    weft_kernel Descriptor;
    Variants Forms;
    /// On a GPU, this stands in for the code and finds it among GPUForms.
    weft_gpu_code GPUCode;
    GPUVariants GPUForms;
  };

  void addKernel(llvm::Function &F);
  static const weft_kernel *specialize(const weft_kernel *Descriptor,
                                       const weft_geometry *Geometry,
                                       uint32_t GPUArch, char *Message,
                                       size_t MessageSize);
  llvm::Expected<const weft_kernel *>
  getForm(Kernel &K, const weft_geometry &Geometry, unsigned Arch);
  llvm::Expected<const weft_kernel *> compileForCPU(const Kernel &K,
                                                    const LaunchShape &Shape);
  static const weft_gpu_code *specializeForGPU(const weft_gpu_code *Code,
                                               const weft_gpu_request *Request,
                                               char *Message,
                                               size_t MessageSize);
  llvm::Expected<std::string>
  compileForGPU(const Kernel &K, const LaunchKnowledge &Launch, bool Task);
  llvm::Error loadVariables();
  CacheKey getKey(llvm::StringRef Purpose) const;

  const std::string Bitcode;
  const BuildOptions Options;
  const unsigned GPUArch;
  const uint64_t VariableBytes;
  std::string Digest;
  std::deque<Kernel> Kernels;

  /// Guards Variables and Code. Nothing allocates under it, since
  /// std::bad_alloc would leave it locked.
  ForkSafeMutex Mutex;
  std::unique_ptr<LoadedObject> Variables;
  std::list<std::unique_ptr<LoadedObject>> Code;
};

} // namespace weft

#endif // WEFT_JIT_EXECUTABLE_H
