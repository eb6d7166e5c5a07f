//===- Architectures.h - The GPUs that nvcc's options name ------*- C++ -*-===//

#ifndef WEFT_TOOLS_WEFT_NVCC_ARCHITECTURES_H
#define WEFT_TOOLS_WEFT_NVCC_ARCHITECTURES_H

#include "weft/NVCC/Build.h"

namespace weft::nvcc {

/// The values of the options, as they were given.
struct ArchitectureOptions {
  /// The last -arch.
  std::optional<std::string> Arch;
  Arguments Codes, Gencodes;
};

/// nvcc would compile for each, and the GPU would pick one. This picks the
/// same, and sets \p Work to compile only for that. Warns if the GPU that Weft
/// claims to be would find none.
llvm::Error chooseArchitecture(const ArchitectureOptions &Options, Job &Work);

} // namespace weft::nvcc

#endif // WEFT_TOOLS_WEFT_NVCC_ARCHITECTURES_H
