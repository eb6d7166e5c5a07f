//===- Workarounds.cpp - IR that LLVM 22 handles badly --------------------===//

#include "weft/Workarounds/Workarounds.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// \p Pointers as integers, computed without the vector GEPs that made them.
static Value *emitAddresses(IRBuilderBase &B, Value *Pointers,
                            ElementCount Lanes) {
  auto Widen = [&](Value *V) {
    return V->getType()->isVectorTy() ? V : B.CreateVectorSplat(Lanes, V);
  };
  auto *GEP = dyn_cast<GetElementPtrInst>(Pointers);
  if (!GEP || !GEP->getType()->isVectorTy())
    return Widen(B.CreatePtrToInt(
        Pointers, Pointers->getType()->getWithNewType(B.getInt64Ty())));
  Value *Bases = emitAddresses(B, GEP->getPointerOperand(), Lanes);
  return B.CreateAdd(Bases, emitGEPOffset(&B, GEP->getDataLayout(), GEP,
                                          /*NoAssumptions=*/true));
}

void weft::compareAddressesAsIntegers(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Ty = isa<ICmpInst, PtrToIntInst>(I)
                   ? dyn_cast<VectorType>(I.getOperand(0)->getType())
                   : nullptr;
    if (!Ty || !Ty->getElementType()->isPointerTy())
      continue;
    IRBuilder<> B(&I);
    auto Addresses = map_to_vector(I.operands(), [&](Value *Pointers) {
      return emitAddresses(B, Pointers, Ty->getElementCount());
    });
    auto *Compare = dyn_cast<ICmpInst>(&I);
    I.replaceAllUsesWith(
        Compare
            ? B.CreateICmp(Compare->getPredicate(), Addresses[0], Addresses[1])
            : B.CreateZExtOrTrunc(Addresses[0], I.getType()));
    I.eraseFromParent();
  }
}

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

void weft::scalarizeSingleLaneStores(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *Stored, *Ptr;
    Constant *Mask;
    if (!match(&I, m_Intrinsic<Intrinsic::masked_store>(
                       m_Value(Stored), m_Value(Ptr), m_Constant(Mask))))
      continue;
    APInt Lanes = possiblyDemandedEltsInMask(Mask);
    if (!Lanes.isPowerOf2())
      continue;
    IRBuilder<> B(&I);
    unsigned Lane = Lanes.logBase2();
    Value *Element = B.CreateExtractElement(Stored, Lane);
    B.CreateAlignedStore(
         Element, B.CreateConstGEP1_32(Element->getType(), Ptr, Lane), Align(1))
        ->setAAMetadata(I.getAAMetadata());
    I.eraseFromParent();
  }
}

void weft::freezeLaneIndices(Function &F) {
  for (Instruction &I : instructions(F))
    if (isa<ExtractElementInst, InsertElementInst>(I))
      if (Use &Index = *std::prev(I.op_end()); !isa<Constant>(Index))
        Index = IRBuilder<>(&I).CreateFreeze(Index);
}

void weft::limitSchedulingWindows(Function &F) {
  constexpr unsigned Window = 256;
  for (BasicBlock &BB : F) {
    unsigned Accesses = 0;
    for (Instruction &I : BB)
      if (I.mayReadOrWriteMemory() && ++Accesses % Window == 0)
        IRBuilder<>(&I).CreateFence(AtomicOrdering::SequentiallyConsistent,
                                    SyncScope::SingleThread);
  }
}
