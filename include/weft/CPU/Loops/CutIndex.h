//===- CutIndex.h - A flat range as rows and columns ------------*- C++ -*-===//
//
//   y = i / width, x = i % width
//
// has no stride, since a vector may span two rows. So the items run in
// *segments*: the end of one row, then whole rows, then the start of another.
// Each is a box in which the quotient and the remainder are plain ids.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CPU_LOOPS_CUTINDEX_H
#define WEFT_CPU_LOOPS_CUTINDEX_H

#include "weft/CPU/Loops/Bounds.h"
#include "weft/Target/Optimizer.h"

namespace weft {

struct IndexCut {
  /// The id in x plus an offset. All items agree on that, and on the divisor.
  llvm::Value *Index, *Divisor;
  bool IsSigned;
  /// The dimension that the rows get, in which the box had one item. Without
  /// one, each row is a segment.
  std::optional<unsigned> RowDim;

  /// The divisor, or 0 if it is no constant.
  unsigned getColumns() const;
};

/// Finds a division by which \p Region takes a flat index apart.
std::optional<IndexCut> findIndexCut(llvm::Function &Region);

/// A copy of \p Region, which has such a division, for the items of a segment.
/// It has more parameters, and a Variant of its own.
llvm::Function *copyForSegments(llvm::Function &Region, Optimizer &Passes);

/// Emits a loop over the segments of \p Ranges, none of which is empty, for a
/// region that is called with \p Args. \p Body gets the arguments and the
/// ranges for its copy.
void emitSegments(
    llvm::IRBuilderBase &B, const Variant &V, const IndexCut &Cut,
    llvm::ArrayRef<llvm::Value *> Args, const ItemRanges &Ranges,
    llvm::function_ref<void(llvm::ArrayRef<llvm::Value *>, const ItemRanges &)>
        Body);

} // namespace weft

#endif // WEFT_CPU_LOOPS_CUTINDEX_H
