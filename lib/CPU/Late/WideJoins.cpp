//===- WideJoins.cpp - Indices that are extended before a join ------------===//
//
// InstCombine moves an extension into the inputs of a phi if the others are
// constants, as they are where a loop may be skipped. A gather that the phi
// indexes then has lanes of 64 bits, and takes twice the instructions.
//
//===----------------------------------------------------------------------===//

#include "weft/CPU/Late/Passes.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace weft;

/// What gives \p V if it is extended as \p Like is, or null.
static Value *getNarrow(Value *V, const CastInst &Like) {
  if (auto *Cast = dyn_cast<CastInst>(V))
    return Cast->isSameOperationAs(&Like) ? Cast->getOperand(0) : nullptr;
  auto *C = dyn_cast<Constant>(V);
  return C ? getLosslessInvCast(C, Like.getSrcTy(), Like.getOpcode(),
                                Like.getDataLayout())
           : nullptr;
}

static void narrow(PHINode &Wide) {
  auto Found = find_if(Wide.incoming_values(), IsaPred<SExtInst, ZExtInst>);
  if (Found == Wide.incoming_values().end())
    return;
  const auto &Like = *cast<CastInst>(*Found);
  auto Inputs = map_to_vector(Wide.incoming_values(),
                              [&](Value *V) { return getNarrow(V, Like); });
  if (is_contained(Inputs, nullptr))
    return;
  IRBuilder<> B(&Wide);
  PHINode *Narrow = B.CreatePHI(Like.getSrcTy(), Inputs.size());
  for (auto [Input, From] : zip(Inputs, Wide.blocks()))
    Narrow->addIncoming(Input, From);
  B.SetInsertPoint(Wide.getParent()->getFirstInsertionPt());
  Wide.replaceAllUsesWith(
      B.CreateCast(Like.getOpcode(), Narrow, Wide.getType()));
  Wide.eraseFromParent();
}

void weft::narrowJoinedIndices(Function &Entry) {
  for (BasicBlock &BB : Entry)
    for (PHINode &Phi : make_early_inc_range(BB.phis()))
      if (Phi.getType()->isVectorTy() && Phi.getType()->isIntOrIntVectorTy(64))
        narrow(Phi);
}
