//===- MaskedAccess.cpp - A call of one of LLVM's masked accesses ---------===//

#include "MaskedAccess.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

MaskedAccess::MaskedAccess(IntrinsicInst &Call)
    : Call(Call), IsStore(Call.getType()->isVoidTy()),
      Ty(cast<FixedVectorType>((IsStore ? getStored() : &Call)->getType())),
      Alignment(Call.getParamAlign(IsStore).valueOrOne()) {}

void MaskedAccess::skipIfEmpty() const {
  if (auto *Fixed = dyn_cast<Constant>(getMask());
      Fixed && !Fixed->isNullValue())
    return;
  IRBuilder<> B(&Call);
  BasicBlock *Before = Call.getParent();
  Instruction *Run = SplitBlockAndInsertIfThen(B.CreateOrReduce(getMask()),
                                               &Call, /*Unreachable=*/false);
  BasicBlock *Join = Call.getParent();
  Call.moveBefore(Run->getIterator());
  if (IsStore)
    return;
  PHINode *Loaded = PHINode::Create(Ty, 2, "", Join->begin());
  Call.replaceAllUsesWith(Loaded);
  Loaded->addIncoming(&Call, Run->getParent());
  Loaded->addIncoming(getInactive(), Before);
}

void MaskedAccess::replaceWith(Value *Loaded) const {
  if (!IsStore)
    Call.replaceAllUsesWith(Loaded);
  Call.eraseFromParent();
}

std::vector<MaskedAccess>
weft::findMaskedAccesses(Function &F, Intrinsic::ID Load, Intrinsic::ID Store) {
  std::vector<MaskedAccess> Found;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && is_contained({Load, Store}, Call->getIntrinsicID()))
      Found.emplace_back(*Call);
  return Found;
}
