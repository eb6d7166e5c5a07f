//===- Subnormals.h - Floats that are taken as zero -------------*- C++ -*-===//

#ifndef WEFT_IR_SUBNORMALS_H
#define WEFT_IR_SUBNORMALS_H

#include "llvm/IR/IRBuilder.h"

namespace weft {

/// Metadata on an `atomicrmw fadd` of floats that takes a subnormal operand or
/// sum as zero.
constexpr llvm::StringLiteral FlushingSum = "weft.flushes";

/// The float or floats \p X, with a zero of the same sign for a subnormal.
inline llvm::Value *createFlush(llvm::IRBuilderBase &B, llvm::Value *X) {
  constexpr uint32_t Sign = 0x80000000, Exponent = 0x7f800000;
  llvm::Value *Bits =
      B.CreateBitCast(X, X->getType()->getWithNewType(B.getInt32Ty()));
  llvm::Value *IsTiny = B.CreateIsNull(B.CreateAnd(Bits, Exponent));
  return B.CreateBitCast(B.CreateSelect(IsTiny, B.CreateAnd(Bits, Sign), Bits),
                         X->getType());
}

} // namespace weft

#endif // WEFT_IR_SUBNORMALS_H
