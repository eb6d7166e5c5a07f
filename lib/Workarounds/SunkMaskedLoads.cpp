//===- SunkMaskedLoads.cpp - Masked loads that move past stores -----------===//
//
// LLVM 22's InstCombine folds a select into the masked load that only it uses,
// and puts the result where the select was, past any store between them. A
// second use prevents that.
//
// Reproducer: test/Fuzz/Inputs/reduced/masked_load_before_a_store.cl
//
//===----------------------------------------------------------------------===//

#include "weft/Workarounds/Workarounds.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

void weft::pinMaskedLoads(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (match(&I, m_Intrinsic<Intrinsic::masked_load>()))
      IRBuilder<>(I.getNextNode())
          .CreateIntrinsic(Intrinsic::fake_use, ArrayRef<Value *>(&I));
}

void weft::unpinMaskedLoads(Function &F) {
  SmallVector<WeakTrackingVH> Pinned;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (match(&I, m_Intrinsic<Intrinsic::fake_use>())) {
      Pinned.push_back(I.getOperand(0));
      I.eraseFromParent();
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Pinned);
}
