//===- PathConditions.h - The comparisons that hold at a block --*- C++ -*-===//

#ifndef WEFT_LIB_ANALYSIS_PATHCONDITIONS_H
#define WEFT_LIB_ANALYSIS_PATHCONDITIONS_H

#include "IndexExprs.h"
#include "llvm/IR/Dominators.h"
#include <deque>

namespace weft {

/// `Left Relation Right` holds, of two IndexExprs, and so does all of `Before`.
/// Null stands for no condition.
struct PathCondition {
  unsigned Left;
  llvm::CmpInst::Predicate Relation;
  unsigned Right;
  const PathCondition *Before;
  unsigned Length;
};

/// Collects the conditions of the edges that dominate each block. It may leave
/// any out.
class PathConditions {
public:
  PathConditions(llvm::Function &F, const llvm::DominatorTree &DT,
                 IndexExprs &Exprs);

  const PathCondition *at(const llvm::BasicBlock *BB) const {
    return OfBlock.lookup(BB);
  }
  const PathCondition *onEdge(llvm::BasicBlock *From, llvm::BasicBlock *To);
  /// \p Known, and that the i1 \p Condition is \p Holds.
  const PathCondition *assume(const PathCondition *Known,
                              llvm::Value *Condition, bool Holds);

private:
  const PathCondition *append(const PathCondition *Known, unsigned Left,
                              llvm::CmpInst::Predicate Relation,
                              unsigned Right);
  const PathCondition *assumePhi(const PathCondition *Known, llvm::PHINode &Phi,
                                 bool Holds);

  const llvm::DominatorTree &DT;
  IndexExprs &Exprs;
  std::deque<PathCondition> Storage;
  llvm::DenseMap<const llvm::BasicBlock *, const PathCondition *> OfBlock;
  unsigned Depth = 0;
};

} // namespace weft

#endif // WEFT_LIB_ANALYSIS_PATHCONDITIONS_H
