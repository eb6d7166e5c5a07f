//===- Frontiers.h - Where other items may be waiting -----------*- C++ -*-===//
//
// Items that run together but disagree at a branch take turns. The blocks get
// one order, and the earliest block at which any item waits always runs next.
// This is the schedule of partial linearization (Moll and Hack, PLDI 2018).
//
// A block's frontier is the set of later places at which items may be waiting
// while it runs. All that is known of divergence follows from it:
//  - with an empty frontier, every item is in the block;
//  - items that reach a block in their frontier join others there, who may have
//    come by another edge or in another iteration.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_ANALYSIS_FRONTIERS_H
#define WEFT_ANALYSIS_FRONTIERS_H

#include "llvm/Analysis/LoopInfo.h"

namespace weft {

class Frontiers {
public:
  /// A place in the order: a block, the back edge of a loop (after all of its
  /// blocks), or the end of the function (last).
  struct Node {
    llvm::BasicBlock *Block = nullptr;
    /// Set for a back edge.
    const llvm::Loop *Repeats = nullptr;
    /// Distinct, in the order of the terminator's operands.
    llvm::SmallVector<unsigned, 2> Successors;
    /// Sorted.
    llvm::SmallVector<unsigned, 4> Frontier;
    bool Diverges = false;
    bool IsJoin = false;
  };

  /// Needs reducible control flow. Starts with every branch uniform.
  Frontiers(const llvm::DominatorTree &DT, const llvm::LoopInfo &LI);

  /// Notes that items may disagree at the end of \p BB. Returns false if that
  /// was known. The frontiers are stale until update().
  bool markDivergent(const llvm::BasicBlock &BB);
  void update();

  llvm::ArrayRef<Node> nodes() const { return Nodes; }
  unsigned getIndex(const llvm::BasicBlock &BB) const {
    return Indices.at(&BB);
  }
  const Node &operator[](const llvm::BasicBlock &BB) const {
    return Nodes[getIndex(BB)];
  }
  /// The node that the edge from \p From to \p To leads to.
  unsigned getTarget(const llvm::BasicBlock &From,
                     const llvm::BasicBlock &To) const;

  bool hasDivergence() const;
  /// Whether every item is in \p BB while it runs.
  bool hasAllItems(const llvm::BasicBlock &BB) const {
    return (*this)[BB].Frontier.empty();
  }
  /// Whether every item that has anything left to do is.
  bool hasAllLiveItems(const llvm::BasicBlock &BB) const;

private:
  void orderBlocks(const llvm::DominatorTree &DT, const llvm::LoopInfo &LI);
  bool propagate(unsigned From, llvm::ArrayRef<unsigned> Targets);

  std::vector<Node> Nodes;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Indices;
  /// By the loop's header.
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> BackEdges;
};

} // namespace weft

#endif // WEFT_ANALYSIS_FRONTIERS_H
