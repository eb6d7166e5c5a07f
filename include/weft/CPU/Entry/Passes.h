//===- Passes.h - From variants to an entry ---------------------*- C++ -*-===//

#ifndef WEFT_CPU_ENTRY_PASSES_H
#define WEFT_CPU_ENTRY_PASSES_H

#include "weft/Target/Lowering.h"

namespace weft {

/// In unoptimized kernels with debug information, notes at the start of each
/// region where the item's variables are, and adds variables for its ids.
void bindVariables(llvm::Module &M, const Lowering &With);

/// Replaces the variants of each kernel with one entry and its descriptor.
void emitEntries(llvm::Module &M, const Lowering &With);

/// Turns what bindVariables noted into debug information of the entries.
void declareVariables(llvm::Module &M, const Lowering &With);

} // namespace weft

#endif // WEFT_CPU_ENTRY_PASSES_H
