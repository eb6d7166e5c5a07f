//===- NarrowPhis.cpp - Counters that only seem to be wide ----------------===//

#include "weft/Transforms/NarrowPhis.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

static bool usesLowWord(User *U) {
  const APInt *C;
  if (isa<TruncInst>(U))
    return U->getType()->getIntegerBitWidth() <= 32;
  return (match(U, m_Shl(m_Value(), m_APInt(C))) && C->uge(32)) ||
         (match(U, m_And(m_Value(), m_APInt(C))) && C->isIntN(32));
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
  // The flags spoke of the upper bits.
  for (User *U : Wide.users())
    cast<Instruction>(U)->dropPoisonGeneratingFlags();
  B.SetInsertPoint(Wide.getParent()->getFirstInsertionPt());
  Wide.replaceAllUsesWith(B.CreateZExt(Narrow, Wide.getType()));
  Wide.eraseFromParent();
}

bool weft::narrowPhis(Function &F) {
  SmallVector<PHINode *> Wide;
  for (BasicBlock &BB : F)
    for (PHINode &Phi : BB.phis())
      if (Phi.getType()->isIntegerTy(64) && all_of(Phi.users(), usesLowWord))
        Wide.push_back(&Phi);
  for (PHINode *Phi : Wide)
    narrow(*Phi);
  return !Wide.empty();
}
