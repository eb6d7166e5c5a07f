//===- Assertions.h - cf.assert in a kernel ---------------------*- C++ -*-===//

#ifndef WEFT_LIB_MLIR_ASSERTIONS_H
#define WEFT_LIB_MLIR_ASSERTIONS_H

#include "llvm/IR/Module.h"

namespace weft {

/// Defines the `__assertfail` that upstream calls. As on a GPU, it names the
/// block and the thread and ends only that thread. Adds the kernel through
/// which the runtime then learns of it.
void defineAssertions(llvm::Module &M);

} // namespace weft

#endif // WEFT_LIB_MLIR_ASSERTIONS_H
