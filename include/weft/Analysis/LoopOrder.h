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

/// `for (Index = start; Index < Limit; Index += Step)`, which all items reach
/// and only its header leaves. Limit and Step are uniform, and can be computed
/// before the loop. The test may extend the index.
struct GridStrideLoop {
  llvm::Loop *L;
  llvm::PHINode *Index = nullptr;
  llvm::Value *Limit = nullptr, *Step = nullptr;
  bool IsLimitSigned = false;
  /// How much later each item starts than its neighbour in x. Rows start alike.
  uint64_t Spacing = 0;
  /// The accesses that follow the index, and their bytes for each unit of it.
  llvm::SmallVector<std::pair<llvm::Instruction *, int64_t>, 4> Streams;

  void print(llvm::raw_ostream &OS) const;
};

/// The outermost loops of a kernel whose iterations are better run for the
/// whole box, one after another. \p S describes the box. Rotated loops are not
/// recognized.
llvm::SmallVector<GridStrideLoop, 1> findGridStrideLoops(const Shapes &S);

} // namespace weft

#endif // WEFT_ANALYSIS_LOOPORDER_H
