//===- ReductionTable.h - The updates that a thread holds back --*- C++ -*-===//
//
// A direct-mapped cache of atomic updates of one kind, on the entry's stack. It
// starts out closed, and updates go straight to memory. A burst of them opens
// it. If it then keeps missing, it closes again for a long while, since a miss
// costs more than the update itself.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CPU_PREPARE_REDUCTIONTABLE_H
#define WEFT_LIB_CPU_PREPARE_REDUCTIONTABLE_H

#include "llvm/IR/IRBuilder.h"

namespace weft {

class ReductionTable {
public:
  ReductionTable(llvm::Function &Entry, llvm::AtomicRMWInst::BinOp Op,
                 llvm::Type *Ty);
  /// Replaces \p RMW, whose result is not used.
  void collect(llvm::AtomicRMWInst &RMW) const;
  void flushBefore(llvm::Instruction &Return) const;

private:
  llvm::Function *emitFlush(llvm::Function &Entry) const;
  void emitOpening(llvm::IRBuilderBase &B) const;
  void emitInsertion(llvm::IRBuilderBase &B, llvm::Value *Bucket,
                     llvm::Value *Address, llvm::Value *Operand) const;
  void emitClosing(llvm::IRBuilderBase &B, unsigned For) const;

  llvm::AtomicRMWInst::BinOp Op;
  llvm::Type *Ty;
  /// By bucket. An empty one's address is null.
  llvm::AllocaInst *Addresses, *Operands;
  /// The numbers of the buckets that are not empty.
  llvm::AllocaInst *Used, *NumUsed;
  /// For a bucket's number. A closed table has one bucket, which is empty.
  llvm::AllocaInst *Mask;
  llvm::AllocaInst *Credit;
  /// The updates that go to memory before the clock is read again, and what it
  /// showed last.
  llvm::AllocaInst *Direct, *Since;
  llvm::Function *Flush;
};

} // namespace weft

#endif // WEFT_LIB_CPU_PREPARE_REDUCTIONTABLE_H
