//===- BlockSizes.h - The block sizes that a program launches ---*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_BLOCKSIZES_H
#define WEFT_LIB_NVCC_BLOCKSIZES_H

#include "weft/IR/Kernel.h"

namespace weft::nvcc {

struct KnownLaunch {
  /// The name of the host function that launches the kernel.
  std::string Stub;
  /// Zeros if the launch may have a size that no other entry has.
  Size3 Block;
};

/// Finds each `<<<>>>`, and guesses its block size. A mistake costs only speed,
/// since a kernel picks its code by the real size.
std::vector<KnownLaunch> findKnownLaunches(const llvm::Module &Host);

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_BLOCKSIZES_H
