//===- InlinePTX.h - Instructions that LLVM would not select ----*- C++ -*-===//

#ifndef WEFT_LIB_WORKAROUNDS_INLINEPTX_H
#define WEFT_LIB_WORKAROUNDS_INLINEPTX_H

#include "llvm/IR/IRBuilder.h"

namespace weft {

/// Emits \p Text, in which $0 is the result and $1 the first operand. Operands
/// are pointers or integers of 16, 32 or 64 bits, and the result has the type
/// of the last.
llvm::Value *createInlinePTX(llvm::IRBuilderBase &B, const llvm::Twine &Text,
                             llvm::ArrayRef<llvm::Value *> Operands,
                             bool TouchesMemory);

} // namespace weft

#endif // WEFT_LIB_WORKAROUNDS_INLINEPTX_H
