//===- LaneIndices.cpp - Vectors indexed by poison ------------------------===//
//
// A vector indexed by poison gives only poison, so the optimizer hoists such
// an access out of its guard. But LLVM 22 then trusts the index to be in
// range, and uses it to address the stack.
//
// Reproducer: test/Fuzz/Inputs/reduced/last_lane_of_an_empty_mask.cl
//
//===----------------------------------------------------------------------===//

#include "weft/Workarounds/Workarounds.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

void weft::freezeLaneIndices(Function &F) {
  for (Instruction &I : instructions(F))
    if (isa<ExtractElementInst, InsertElementInst>(I))
      if (Use &Index = *std::prev(I.op_end());
          !isa<Constant>(Index) && !isGuaranteedNotToBePoison(Index))
        Index = IRBuilder<>(&I).CreateFreeze(Index);
}
