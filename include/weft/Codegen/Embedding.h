//===- Embedding.h - PTX inside an object for the CPU -----------*- C++ -*-===//

#ifndef WEFT_CODEGEN_EMBEDDING_H
#define WEFT_CODEGEN_EMBEDDING_H

#include "weft/Target/PTXOptions.h"

namespace weft {

/// Gives each descriptor of \p Host, which has been lowered for the CPU, the
/// code of its kernel in \p Kernels, which is the kernel form for a GPU. That
/// is an entry and a task, each for the usual launch and for any launch.
llvm::Error embedPTX(llvm::Module &Host, const llvm::Module &Kernels,
                     const PTXOptions &Options);

} // namespace weft

#endif // WEFT_CODEGEN_EMBEDDING_H
