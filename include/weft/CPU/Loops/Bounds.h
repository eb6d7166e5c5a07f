//===- Bounds.h - The items of a box that have work in a region -*- C++ -*-===//

#ifndef WEFT_CPU_LOOPS_BOUNDS_H
#define WEFT_CPU_LOOPS_BOUNDS_H

#include "weft/Analysis/Guards.h"

namespace weft {

/// Indices into the box, as i32. End is exclusive.
struct ItemRange {
  llvm::Value *Begin;
  llvm::Value *End;
};
using ItemRanges = std::array<ItemRange, 3>;

/// Emits the range in each dimension that the \p Found guards leave, for a
/// region that is called with \p Args. A range may be empty.
ItemRanges emitRanges(llvm::IRBuilderBase &B, const Variant &V,
                      const Guards &Found, llvm::ArrayRef<llvm::Value *> Args);

/// A copy of \p Region for an item that fails its guards. It makes the commits
/// that all items make, and nothing else.
llvm::Function *copyIdlePath(llvm::Function &Region, const Guards &Found);

} // namespace weft

#endif // WEFT_CPU_LOOPS_BOUNDS_H
