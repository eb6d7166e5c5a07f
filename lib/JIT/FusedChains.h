//===- FusedChains.h - Code for chains of a GPU's launches ------*- C++ -*-===//

#ifndef WEFT_LIB_JIT_FUSEDCHAINS_H
#define WEFT_LIB_JIT_FUSEDCHAINS_H

#include "KernelCompiler.h"
#include <map>
#include <mutex>

namespace weft {

/// What a GPU's variant is compiled from.
struct VariantSource {
  std::shared_ptr<KernelCompiler> Compiler;
  std::string Kernel;
  LaunchKnowledge Assumed;
  unsigned ParamCount;
  /// Its tuner's.
  uint64_t Id;
};

/// The chains that end with one variant. Many threads may use it at once.
class FusedChains {
public:
  /// As weft_gpu_tuner::fuse. Until there is code, each call tries to start its
  /// compilation in the background.
  const weft_gpu_code *get(llvm::ArrayRef<const VariantSource *> Steps,
                           const uint32_t *SameAs,
                           weft_gpu_assembler *Assembler);

private:
  class Chain;

  std::mutex Mutex;
  /// By the ids of the steps, and then SameAs.
  std::map<std::vector<uint64_t>, std::shared_ptr<Chain>> Chains;
};

} // namespace weft

#endif // WEFT_LIB_JIT_FUSEDCHAINS_H
