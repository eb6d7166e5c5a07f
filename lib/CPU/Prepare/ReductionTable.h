//===- ReductionTable.h - The updates that a thread holds back --*- C++ -*-===//
//
// A direct-mapped cache of atomic updates of one kind, in the arena. It
// starts out closed, and updates go straight to memory. A burst of them opens
// it. If it then keeps missing, it closes again for a long while, since a miss
// costs more than the update itself.
//
// A bucket combines integers into one operand. Of floats it keeps a list.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CPU_PREPARE_REDUCTIONTABLE_H
#define WEFT_LIB_CPU_PREPARE_REDUCTIONTABLE_H

#include "UpdateKind.h"

namespace weft {

class ReductionTable {
public:
  ReductionTable(llvm::Function &Entry, const UpdateKind &Kind);
  /// Replaces \p RMW, whose result is not used.
  void collect(llvm::AtomicRMWInst &RMW) const;
  void flushBefore(llvm::Instruction &Return) const;

private:
  struct Policy;
  static const Policy Combining, Listing;

  /// The table's arrays. All but Used are by bucket.
  enum Field {
    /// An empty bucket's is all ones, since an update of null has to fault.
    Addresses,
    Operands,
    /// How many operands a list has.
    Lengths,
    /// The numbers of the buckets that are not empty.
    Used
  };
  llvm::Value *at(llvm::IRBuilderBase &B, llvm::Value *In, Field Which,
                  llvm::Value *Index) const;

  llvm::Function *createDrain(llvm::Function &Entry) const;
  llvm::Function *createFlush(llvm::Function &Entry) const;
  void emitDrain(llvm::IRBuilderBase &B, llvm::Value *In,
                 llvm::Value *Bucket) const;
  void emitHit(llvm::IRBuilderBase &B, llvm::Value *Bucket,
               llvm::Value *Operand) const;
  void emitOpening(llvm::IRBuilderBase &B) const;
  void emitInsertion(llvm::IRBuilderBase &B, llvm::Value *Bucket,
                     llvm::Value *Address, llvm::Value *Operand) const;
  void emitClosing(llvm::IRBuilderBase &B, unsigned For) const;

  UpdateKind Kind;
  const Policy &Rules;
  llvm::StructType *Layout;
  llvm::Value *Table;
  llvm::AllocaInst *NumUsed;
  /// For a bucket's number. A closed table has one bucket, which is empty.
  llvm::AllocaInst *Mask;
  llvm::AllocaInst *Credit;
  /// The updates that go to memory before the clock is read again, and what it
  /// showed last.
  llvm::AllocaInst *Direct, *Since;
  /// Takes the table and a bucket, and adds its list to memory.
  llvm::Function *Drain = nullptr;
  /// Takes the table and NumUsed.
  llvm::Function *Flush;
};

} // namespace weft

#endif // WEFT_LIB_CPU_PREPARE_REDUCTIONTABLE_H
