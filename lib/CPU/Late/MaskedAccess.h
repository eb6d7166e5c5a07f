//===- MaskedAccess.h - A call of one of LLVM's masked accesses -*- C++ -*-===//

#ifndef WEFT_LIB_CPU_LATE_MASKEDACCESS_H
#define WEFT_LIB_CPU_LATE_MASKEDACCESS_H

#include "llvm/IR/IntrinsicInst.h"

namespace weft {

/// A masked load, store, gather or scatter.
struct MaskedAccess {
  explicit MaskedAccess(llvm::IntrinsicInst &Call);

  llvm::Value *getStored() const { return Call.getArgOperand(0); }
  /// What a load gives its inactive lanes.
  llvm::Value *getInactive() const { return Call.getArgOperand(2); }
  /// These change when an earlier access is replaced.
  llvm::Value *getPointer() const { return Call.getArgOperand(IsStore); }
  llvm::Value *getMask() const { return Call.getArgOperand(IsStore + 1); }
  uint64_t getBytes() const {
    return Call.getDataLayout().getTypeStoreSize(Ty);
  }

  /// Moves the call into a block that runs only if some lane is active.
  void skipIfEmpty() const;
  /// Replaces the call with a loop that copies the active lanes between memory
  /// and the stack. Needs there to be one. LLVM would emit a branch for each.
  void loopOverLanes() const;
  /// Erases the call. A store ignores \p Loaded.
  void replaceWith(llvm::Value *Loaded) const;

  llvm::IntrinsicInst &Call;
  bool IsStore;
  llvm::FixedVectorType *Ty;
  llvm::Align Alignment;
};

std::vector<MaskedAccess> findMaskedAccesses(llvm::Function &F,
                                             llvm::Intrinsic::ID Load,
                                             llvm::Intrinsic::ID Store);

} // namespace weft

#endif // WEFT_LIB_CPU_LATE_MASKEDACCESS_H
