//===- CleanUp.h - What the last optimizations need to be told --*- C++ -*-===//

#ifndef WEFT_CPU_LATE_CLEANUP_H
#define WEFT_CPU_LATE_CLEANUP_H

#include "llvm/IR/Function.h"

namespace weft {

/// Marks the innermost loops of \p Region for LLVM's loop vectorizer, which
/// otherwise does not run.
void offerLoopsToVectorizer(llvm::Function &Region);

} // namespace weft

#endif // WEFT_CPU_LATE_CLEANUP_H
