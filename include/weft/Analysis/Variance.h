//===- Variance.h - Where executions of one body part ways ------*- C++ -*-===//
//
// Takes several executions of a function that differ in some seed values, and
// finds the values and branches in which they may differ.
//
// The *detour* of such a branch is all that lies between it and its immediate
// post-dominator. Within a detour, a value that does not vary is equal in those
// executions that have taken the same way so far. This is what lets a jammed
// body share it for as long as its copies agree, and is less than Shapes
// promises.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_ANALYSIS_VARIANCE_H
#define WEFT_ANALYSIS_VARIANCE_H

#include "weft/IR/Markers.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace weft {

struct Detour {
  /// Includes the branch's own block only if the detour leads back to it.
  llvm::SetVector<llvm::BasicBlock *> Blocks;
  /// Where all ways meet again, or null if they need not.
  llvm::BasicBlock *Join = nullptr;
};

struct Variance {
  llvm::DenseSet<const llvm::Value *> Values;
  /// By the block that ends in the varying branch.
  llvm::MapVector<llvm::BasicBlock *, Detour> Detours;

  bool varies(const llvm::Value *V) const { return Values.contains(V); }
  bool isOnDetour(llvm::BasicBlock *BB) const;
};

/// Private memory and the results of side effects always vary. Changes no IR.
Variance
findVariance(llvm::Function &F,
             llvm::function_ref<bool(const llvm::Instruction &)> IsSeed);

/// The variance among the items of a group, or with \p Dim among items that
/// differ only in that dimension.
Variance findItemVariance(llvm::Function &Kernel,
                          std::optional<unsigned> Dim = std::nullopt);

/// Whether all items of a group pass the same barriers, so that none returns
/// while others go on to one.
bool hasUniformBarriers(llvm::Function &Kernel);

} // namespace weft

#endif // WEFT_ANALYSIS_VARIANCE_H
