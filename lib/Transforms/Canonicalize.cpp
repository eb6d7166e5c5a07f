//===- Canonicalize.cpp - The control flow that analyses need -------------===//

#include "weft/Transforms/Canonicalize.h"
#include "weft/Transforms/Reducible.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

void weft::canonicalize(Function &F, Optimizer &Passes) {
  removeUnreachableBlocks(F);
  makeReducible(F);
  Passes.run(F, "loop-simplify,lcssa");
}

bool weft::isCanonical(Function &F) {
  DominatorTree DT(F);
  LoopInfo Loops(DT);
  ReversePostOrderTraversal<Function *> Order(&F);
  return range_size(Order) == F.size() &&
         !containsIrreducibleCFG<BasicBlock *>(Order, Loops) &&
         all_of(Loops.getLoopsInPreorder(), [&](Loop *L) {
           return L->getLoopPreheader() && L->getLoopLatch() &&
                  L->isLCSSAForm(DT);
         });
}

bool weft::canAffordLoopPasses(const Function &F) {
  // For each loop, they may walk the whole function.
  constexpr size_t MaxLoopsTimesBlocks = 500'000;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return BackEdges.size() * F.size() <= MaxLoopsTimesBlocks;
}
