//===- BlockSizes.h - The block sizes that a program launches ---*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_BLOCKSIZES_H
#define WEFT_LIB_NVCC_BLOCKSIZES_H

#include "weft/IR/Kernel.h"

namespace weft::nvcc {

struct KnownLaunch {
  /// The name of the host function that launches the kernel.
  std::string Stub;
  Size3 Block;
};

/// Finds the `<<<>>>` whose block size is one of a few constants. A mistake
/// costs only speed, since the runtime picks code by the real size.
std::vector<KnownLaunch> findKnownLaunches(const llvm::Module &Host);

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_BLOCKSIZES_H
