//===- Canonicalize.cpp - The control flow that analyses need -------------===//

#include "weft/Transforms/Canonicalize.h"
#include "weft/Transforms/Reducible.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

void weft::canonicalize(Function &F, Optimizer &Passes) {
  removeUnreachableBlocks(F);
  makeReducible(F);
  Passes.run(F, "loop-simplify,lcssa");
}

bool weft::canAffordLoopPasses(const Function &F) {
  // For each loop, they may walk the whole function.
  constexpr size_t MaxLoopsTimesBlocks = 500'000;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return BackEdges.size() * F.size() <= MaxLoopsTimesBlocks;
}
