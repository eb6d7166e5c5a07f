//===- UpdateKind.h - Atomic updates that can be made together --*- C++ -*-===//

#ifndef WEFT_LIB_CPU_PREPARE_UPDATEKIND_H
#define WEFT_LIB_CPU_PREPARE_UPDATEKIND_H

#include "llvm/IR/IRBuilder.h"

namespace weft {

/// What an update does, with a difference taken as a sum.
struct UpdateKind {
  explicit UpdateKind(const llvm::AtomicRMWInst &RMW);
  bool operator==(const UpdateKind &) const = default;

  bool canBeCollected() const;
  /// Whether two operands may be combined before they reach memory.
  bool isAssociative() const { return Ty->isIntegerTy(); }

  /// The operand that \p RMW has as an update of this kind.
  llvm::Value *emitOperand(llvm::IRBuilderBase &B,
                           llvm::AtomicRMWInst &RMW) const;
  void emitUpdate(llvm::IRBuilderBase &B, llvm::Value *Address,
                  llvm::Value *Operand) const;
  /// Adds \p Count floats from \p Terms to memory in their order, with one
  /// swap. There is at least one, and the count is an i64.
  void emitSums(llvm::IRBuilderBase &B, llvm::Value *Address,
                llvm::Value *Terms, llvm::Value *Count) const;

  llvm::AtomicRMWInst::BinOp Op;
  llvm::Type *Ty;
  /// Whether it is a FlushingSum.
  bool Flushes;
};

} // namespace weft

#endif // WEFT_LIB_CPU_PREPARE_UPDATEKIND_H
