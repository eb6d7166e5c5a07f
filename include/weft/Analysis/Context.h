//===- Context.h - Homes for values that cross a barrier --------*- C++ -*-===//

#ifndef WEFT_ANALYSIS_CONTEXT_H
#define WEFT_ANALYSIS_CONTEXT_H

#include "weft/Analysis/Regions.h"

namespace weft {

struct Home {
  enum Kind {
    /// Computed again from its operands in each region that needs it.
    Recomputed,
    /// One scalar for the whole group.
    Uniform,
    /// An array with an element for each item.
    PerItem,
  };
  Kind Where;
  /// Which array. Values that are never live together may share one.
  unsigned Array = 0;
};

struct ContextPlan {
  /// Covers the values that are live across a barrier, and those that they are
  /// recomputed from.
  llvm::MapVector<llvm::Instruction *, Home> Homes;
  /// By region, the values that must be in their scalar or array at its start.
  llvm::SmallVector<llvm::SmallSetVector<llvm::Instruction *, 8>, 0> Kept;
  /// The type of each array's values.
  llvm::SmallVector<llvm::Type *> Arrays;

  void print(llvm::raw_ostream &OS) const;
};

/// Chooses a home for every value that is live across a barrier. An alloca
/// counts as recomputed: its contents are no concern here. Changes no IR.
ContextPlan planContext(const Regions &All, const Shapes &S);

/// Whether no contents of \p Alloca, and no pointer to it, outlive a region.
bool isConfinedToRegion(llvm::AllocaInst &Alloca, const Regions &All,
                        const Shapes &S);

} // namespace weft

#endif // WEFT_ANALYSIS_CONTEXT_H
