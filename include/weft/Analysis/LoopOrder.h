//===- LoopOrder.h - Loops that belong outside the items --------*- C++ -*-===//
//
// In a grid-stride loop, neighbouring items touch neighbouring elements, and an
// item's next element is far away. Run to its end for one step's items, the
// loop would take a few cache lines from each page. With the items inside it,
// memory is read in order (Kim et al., CGO 2015).
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_ANALYSIS_LOOPORDER_H
#define WEFT_ANALYSIS_LOOPORDER_H

#include "weft/Analysis/Shapes.h"

namespace weft {

struct GridStrideLoop {
  llvm::Loop *L;
  /// What each iteration adds to the index.
  llvm::Value *Step = nullptr;
  /// The accesses that follow the index, and their bytes for each unit of it.
  llvm::SmallVector<std::pair<llvm::Instruction *, int64_t>, 4> Streams;
};

/// The outermost loops of a kernel whose iterations are better run for the
/// whole box, one after another. \p S describes the box.
llvm::SmallVector<GridStrideLoop, 1> findGridStrideLoops(const Shapes &S);

} // namespace weft

#endif // WEFT_ANALYSIS_LOOPORDER_H
