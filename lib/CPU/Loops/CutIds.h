//===- CutIds.h - A flat group as rows and columns --------------*- C++ -*-===//
//
//   row = l / 32, column = l % 32
//
// has no stride in a box of 256 x 1 x 1 items, so neither vectors nor rows can
// share anything. In a box of 32 x 1 x 8, the two are plain ids.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CPU_LOOPS_CUTIDS_H
#define WEFT_LIB_CPU_LOOPS_CUTIDS_H

#include "weft/Target/Optimizer.h"

namespace weft {

struct IdCut {
  /// The items of a row, and the rows.
  unsigned Columns, Rows;
  /// The dimension that the rows get, in which the box had one item.
  unsigned RowDim;
};

/// Finds where \p Region takes its local id in x apart, if the box can be cut
/// there.
std::optional<IdCut> findIdCut(llvm::Function &Region);

/// Rewrites \p Region and its Variant for the box that has been cut.
void cutIds(llvm::Function &Region, const IdCut &Cut, Optimizer &Passes);

} // namespace weft

#endif // WEFT_LIB_CPU_LOOPS_CUTIDS_H
