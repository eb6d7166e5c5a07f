//===- Guards.h - Branches that only bound the items ------------*- C++ -*-===//
//
// In `if (l < n) ...`, where the other items have nothing to do, the item loop
// can stop at n. The branch then goes, and with it the masks.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_ANALYSIS_GUARDS_H
#define WEFT_ANALYSIS_GUARDS_H

#include "weft/Analysis/Shapes.h"

namespace weft {

/// A uniform value, to be extended to an exact integer and added or subtracted.
struct GuardTerm {
  llvm::Value *V;
  bool IsSigned;
  bool IsNegated;
  bool operator==(const GuardTerm &) const = default;
};

/// Only items with `Id >= Limit`, or `Id < Limit`, do any work. Limit is the
/// sum of the terms and the constant, and does not wrap.
struct Bound {
  llvm::CallInst *Id;
  bool IsUpper;
  llvm::SmallVector<GuardTerm, 2> Terms;
  int64_t Constant = 0;
};

/// What bounds are likely to leave of a box, in each dimension.
struct ExpectedItems {
  Size3 AtMost = {~0u, ~0u, ~0u};
  /// The ends of the range that move, and so mostly fall within a vector.
  Size3 LooseEnds = {};
};

struct Guards {
  llvm::SmallVector<Bound, 4> Bounds;
  /// Conditions, and the value that each has for every item within the bounds.
  llvm::SmallVector<std::pair<llvm::Instruction *, bool>, 4> Decided;
  /// The branches that those conditions are, or are part of. The flag tells the
  /// successor that has no work.
  llvm::SmallVector<std::pair<llvm::BranchInst *, unsigned>, 2> Branches;

  ExpectedItems estimateItems() const;
  void print(llvm::raw_ostream &OS) const;
};

/// Whether \p V, a value of a region, is the same for all items, and can be
/// computed before any has run by copying the instructions that it depends on.
bool canHoist(llvm::Value *V, unsigned Depth = 0);

/// Finds the guards at the start of \p F, a region. Each term canHoist.
Guards findGuards(llvm::Function &F, const Shapes &S);

} // namespace weft

#endif // WEFT_ANALYSIS_GUARDS_H
