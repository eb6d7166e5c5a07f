//===- Latches.cpp - One back edge for each loop --------------------------===//
//
//   while (top) {
//     int node = stack[--top];
//     if (misses(node))
//       continue;
//     ...
//   }
//
// LoopSimplify makes two nested loops of this, one for each back edge. The
// lanes of a vector or a warp then wait at the end of the inner one for the
// slowest, each time round the outer one.
//
//===----------------------------------------------------------------------===//

#include "weft/Transforms/Latches.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

void weft::mergeLatches(Function &F) {
  DominatorTree DT(F);
  LoopInfo Loops(DT);
  for (Loop *L : Loops.getLoopsInPreorder()) {
    SmallVector<BasicBlock *> Latches;
    L->getLoopLatches(Latches);
    if (Latches.size() < 2 || any_of(Latches, [](BasicBlock *Latch) {
          return !isa<BranchInst>(Latch->getTerminator());
        }))
      continue;
    SplitBlockPredecessors(L->getHeader(), Latches, ".latch", &DT, &Loops);
  }
}
