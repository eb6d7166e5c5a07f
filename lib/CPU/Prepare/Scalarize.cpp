//===- Scalarize.cpp - An item's vectors as their components --------------===//

#include "weft/CPU/Prepare/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// The scalarizer leaves casts between a vector and one integer alone.
static void splitPackingCasts(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Cast = dyn_cast<BitCastInst>(&I);
    if (!Cast ||
        Cast->getSrcTy()->isVectorTy() == Cast->getDestTy()->isVectorTy())
      continue;
    bool Packs = Cast->getSrcTy()->isVectorTy();
    auto *Ty =
        cast<FixedVectorType>(Packs ? Cast->getSrcTy() : Cast->getDestTy());
    unsigned Bits = Ty->getScalarSizeInBits();
    IRBuilder<> B(Cast);
    Type *Whole = B.getIntNTy(Bits * Ty->getNumElements());
    Value *Source = Cast->getOperand(0);
    Value *Result =
        Packs ? Constant::getNullValue(Whole) : PoisonValue::get(Ty);
    for (unsigned Index : seq(Ty->getNumElements())) {
      if (Packs) {
        Value *Piece = B.CreateBitCast(B.CreateExtractElement(Source, Index),
                                       B.getIntNTy(Bits));
        Result = B.CreateOr(
            B.CreateShl(B.CreateZExt(Piece, Whole), Index * Bits), Result);
        continue;
      }
      Value *Piece = B.CreateTrunc(
          B.CreateLShr(B.CreateBitCast(Source, Whole), Index * Bits),
          B.getIntNTy(Bits));
      Result = B.CreateInsertElement(
          Result, B.CreateBitCast(Piece, Ty->getElementType()), Index);
    }
    Cast->replaceAllUsesWith(B.CreateBitCast(Result, Cast->getDestTy()));
    Cast->eraseFromParent();
  }
}

bool weft::usesVectors(Function &F) {
  return any_of(instructions(F), [](Instruction &I) {
    return I.getType()->isVectorTy() ||
           (isa<StoreInst>(I) && getLoadStoreType(&I)->isVectorTy());
  });
}

void weft::scalarizeVectors(Function &Kernel, const Lowering &With) {
  if (With.getForcedWidth() == 1 || !usesVectors(Kernel))
    return;
  splitPackingCasts(Kernel);
  With.Passes.run(Kernel, "scalarizer<load-store>");
}

/// Gives each lane of a gather or scatter without a mask an access of its own.
static bool splitGathers(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *Stored = nullptr, *Addresses;
    if (!match(&I, m_Intrinsic<Intrinsic::masked_gather>(m_Value(Addresses),
                                                         m_AllOnes())) &&
        !match(&I, m_Intrinsic<Intrinsic::masked_scatter>(
                       m_Value(Stored), m_Value(Addresses), m_AllOnes())))
      continue;
    auto *Ty = cast<FixedVectorType>((Stored ? Stored : &I)->getType());
    Align Alignment =
        cast<CallInst>(I).getParamAlign(Stored ? 1 : 0).valueOrOne();
    IRBuilder<> B(&I);
    Value *Loaded = PoisonValue::get(Ty);
    for (unsigned Lane : seq(Ty->getNumElements())) {
      Value *Address = B.CreateExtractElement(Addresses, Lane);
      if (Stored)
        B.CreateAlignedStore(B.CreateExtractElement(Stored, Lane), Address,
                             Alignment);
      else
        Loaded = B.CreateInsertElement(
            Loaded,
            B.CreateAlignedLoad(Ty->getElementType(), Address, Alignment),
            Lane);
    }
    if (!Stored)
      I.replaceAllUsesWith(Loaded);
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

void weft::scalarizeOverlongVectors(Function &Kernel, const Lowering &With) {
  // No source has a type that is longer than `double16`.
  constexpr unsigned MaxSourceBits = 1024;
  if (splitGathers(Kernel) || any_of(instructions(Kernel), [](Instruction &I) {
        return isa<PHINode>(I) && I.getType()->isVectorTy() &&
               I.getType()->getPrimitiveSizeInBits() > MaxSourceBits;
      }))
    scalarizeVectors(Kernel, With);
}
