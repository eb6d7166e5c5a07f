//===- Dispatch.h - Which variant a launch runs -----------------*- C++ -*-===//

#ifndef WEFT_LIB_CPU_ENTRY_DISPATCH_H
#define WEFT_LIB_CPU_ENTRY_DISPATCH_H

#include "llvm/IR/Function.h"

namespace weft {

struct VariantEntry {
  llvm::Function *Kernel, *Entry;
};

/// Fills the empty block of \p Dispatcher, a weft_entry, with a call of the
/// variant that assumes the most and suits the launch.
void emitDispatch(llvm::Function &Dispatcher,
                  llvm::SmallVector<VariantEntry> Variants);

} // namespace weft

#endif // WEFT_LIB_CPU_ENTRY_DISPATCH_H
