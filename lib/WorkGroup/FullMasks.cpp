//===- FullMasks.cpp - Plain accesses where all lanes are active ----------===//

#include "FullMasks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

static void branchOnFullMask(IntrinsicInst &Masked, bool IsStore) {
  Value *Ptr = Masked.getArgOperand(IsStore);
  Value *Mask = Masked.getArgOperand(IsStore + 1);
  Align Alignment = Masked.getParamAlign(IsStore).valueOrOne();
  IRBuilder<> B(&Masked);
  Instruction *Full, *Partial;
  SplitBlockAndInsertIfThenElse(B.CreateAndReduce(Mask), &Masked, &Full,
                                &Partial);
  BasicBlock *Join = Masked.getParent();
  Masked.moveBefore(Partial->getIterator());
  B.SetInsertPoint(Full);
  if (IsStore) {
    B.CreateAlignedStore(Masked.getArgOperand(0), Ptr, Alignment);
    return;
  }
  Value *Plain = B.CreateAlignedLoad(Masked.getType(), Ptr, Alignment);
  PHINode *Loaded = PHINode::Create(Masked.getType(), 2, "", Join->begin());
  Masked.replaceAllUsesWith(Loaded);
  Loaded->addIncoming(Plain, Full->getParent());
  Loaded->addIncoming(&Masked, Partial->getParent());
}

void weft::branchOnFullMasks(Function &F, const VectorUnit &Unit) {
  if (Unit.HasMasks)
    return;
  SmallVector<std::pair<IntrinsicInst *, bool>> Costly;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call)
      continue;
    bool IsStore = Call->getIntrinsicID() == Intrinsic::masked_store;
    // AVX loads words and wider elements under a mask at little cost.
    bool IsSlowLoad =
        Call->getIntrinsicID() == Intrinsic::masked_load &&
        (Unit.Bits < 256 || Call->getType()->getScalarSizeInBits() < 32);
    if ((IsStore || IsSlowLoad) &&
        !isa<Constant>(Call->getArgOperand(IsStore + 1)))
      Costly.emplace_back(Call, IsStore);
  }
  for (auto [Call, IsStore] : Costly)
    branchOnFullMask(*Call, IsStore);
}
