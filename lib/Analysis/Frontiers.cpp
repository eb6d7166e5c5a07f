//===- Frontiers.cpp - Where other items may be waiting -------------------===//

#include "weft/Analysis/Frontiers.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace weft;

Frontiers::Frontiers(const DominatorTree &DT, const LoopInfo &LI) {
  orderBlocks(DT, LI);
  unsigned End = Nodes.size();
  Nodes.emplace_back();
  for (Node &N : Nodes) {
    if (!N.Block)
      continue;
    SmallSetVector<unsigned, 4> Targets;
    for (BasicBlock *Succ : successors(N.Block))
      Targets.insert(getTarget(*N.Block, *Succ));
    if (Targets.empty())
      Targets.insert(End);
    N.Successors.assign(Targets.begin(), Targets.end());
  }
}

/// A topological order in which each loop is contiguous, and so is all that a
/// block dominates within its loop. Skipping a block then skips its users too.
void Frontiers::orderBlocks(const DominatorTree &DT, const LoopInfo &LI) {
  DenseMap<BasicBlock *, SmallVector<BasicBlock *, 2>> Below, AfterLoop;
  for (BasicBlock *BB :
       ReversePostOrderTraversal<Function *>(DT.getRoot()->getParent())) {
    const DomTreeNode *Parent = DT.getNode(BB)->getIDom();
    if (!Parent)
      continue;
    const Loop *Left = nullptr;
    for (const Loop *L = LI.getLoopFor(Parent->getBlock());
         L && !L->contains(BB); L = L->getParentLoop())
      Left = L;
    (Left ? AfterLoop[Left->getHeader()] : Below[Parent->getBlock()])
        .push_back(BB);
  }

  SmallVector<std::pair<BasicBlock *, bool>> Stack = {{DT.getRoot(), false}};
  while (!Stack.empty()) {
    auto [BB, IsBackEdge] = Stack.pop_back_val();
    (IsBackEdge ? BackEdges : Indices)[BB] = Nodes.size();
    Node &N = Nodes.emplace_back();
    if (IsBackEdge)
      N.Repeats = LI.getLoopFor(BB);
    else
      N.Block = BB;
    if (!IsBackEdge && LI.isLoopHeader(BB))
      Stack.emplace_back(BB, true);
    for (BasicBlock *Child : reverse((IsBackEdge ? AfterLoop : Below)[BB]))
      Stack.emplace_back(Child, false);
  }
}

unsigned Frontiers::getTarget(const BasicBlock &From,
                              const BasicBlock &To) const {
  return getIndex(To) > getIndex(From) ? getIndex(To) : BackEdges.at(&To);
}

bool Frontiers::markDivergent(const BasicBlock &BB) {
  Node &N = Nodes[getIndex(BB)];
  return N.Successors.size() > 1 && !std::exchange(N.Diverges, true);
}

/// Returns whether \p Into grew.
static bool unite(SmallVectorImpl<unsigned> &Into, ArrayRef<unsigned> Others) {
  size_t Size = Into.size();
  Into.append(Others.begin(), Others.end());
  sort(Into);
  Into.erase(llvm::unique(Into), Into.end());
  return Into.size() != Size;
}

/// Sends the items of \p From to \p Targets. The earliest place with any items
/// runs next, and inherits the others as its frontier.
bool Frontiers::propagate(unsigned From, ArrayRef<unsigned> Targets) {
  auto Waiting = to_vector<8>(Nodes[From].Frontier);
  for (unsigned Target : Targets)
    Nodes[Target].IsJoin |= is_contained(Waiting, Target);
  unite(Waiting, Targets);
  return Waiting.size() > 1 &&
         unite(Nodes[Waiting.front()].Frontier, ArrayRef(Waiting).drop_front());
}

void Frontiers::update() {
  for (bool Again = true; std::exchange(Again, false);) {
    for (auto [Index, N] : enumerate(Nodes)) {
      // No item may have come this far, or gone round the loop.
      propagate(Index, {});
      if (N.Repeats)
        Again |= unite(Nodes[getIndex(*N.Repeats->getHeader())].Frontier,
                       N.Frontier);
      else if (N.Diverges)
        propagate(Index, N.Successors);
      else
        for (unsigned Target : N.Successors)
          propagate(Index, Target);
    }
  }
}

bool Frontiers::hasDivergence() const {
  return any_of(Nodes, [](const Node &N) { return N.Diverges; });
}

bool Frontiers::hasAllLiveItems(const BasicBlock &BB) const {
  return all_of((*this)[BB].Frontier, [&](unsigned Index) {
    const Node *N = &Nodes[Index];
    // Look through the empty blocks that lead to a return.
    while (N->Block && N->Block->size() == 1 && N->Successors.size() == 1)
      N = &Nodes[N->Successors.front()];
    return N == &Nodes.back();
  });
}
