//===- NarrowPhis.cpp - Counters that only seem to be wide ----------------===//

#include "weft/Transforms/NarrowPhis.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace weft;

/// The flags of what only its low bits are used of spoke of the others too.
static void dropFlagsOfUsers(PHINode &Wide, DemandedBits &Bits,
                             SmallPtrSetImpl<Instruction *> &Seen) {
  SmallVector<Instruction *> Work = {&Wide};
  while (!Work.empty())
    for (User *U : Work.pop_back_val()->users()) {
      auto *I = cast<Instruction>(U);
      if (!Seen.insert(I).second)
        continue;
      I->dropPoisonGeneratingAnnotations();
      if (I->getType()->isIntOrIntVectorTy() &&
          !Bits.getDemandedBits(I).isAllOnes())
        Work.push_back(I);
    }
}

static void narrow(PHINode &Wide) {
  IRBuilder<> B(&Wide);
  PHINode *Narrow =
      B.CreatePHI(B.getInt32Ty(), Wide.getNumIncomingValues(), Wide.getName());
  for (auto [Incoming, From] : zip(Wide.incoming_values(), Wide.blocks())) {
    B.SetInsertPoint(From->getTerminator());
    // A block that is listed twice must have one value.
    Narrow->addIncoming(is_contained(Narrow->blocks(), From)
                            ? Narrow->getIncomingValueForBlock(From)
                            : B.CreateTrunc(Incoming, Narrow->getType()),
                        From);
  }
  B.SetInsertPoint(Wide.getParent()->getFirstInsertionPt());
  Wide.replaceAllUsesWith(B.CreateZExt(Narrow, Wide.getType()));
  Wide.eraseFromParent();
}

bool weft::narrowPhis(Function &F, Optimizer &Passes) {
  Passes.forget();
  SmallVector<PHINode *> Wide;
  SmallPtrSet<Instruction *, 16> Seen;
  for (BasicBlock &BB : F)
    for (PHINode &Phi : BB.phis()) {
      if (!Phi.getType()->isIntegerTy(64))
        continue;
      auto &Bits = Passes.getAnalyses().getResult<DemandedBitsAnalysis>(F);
      if (!Bits.getDemandedBits(&Phi).isIntN(32))
        continue;
      dropFlagsOfUsers(Phi, Bits, Seen);
      Wide.push_back(&Phi);
    }
  Passes.forget();
  for (PHINode *Phi : Wide)
    narrow(*Phi);
  return !Wide.empty();
}
