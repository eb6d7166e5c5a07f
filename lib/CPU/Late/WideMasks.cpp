//===- WideMasks.cpp - Masks as vectors of words --------------------------===//

#include "weft/CPU/Late/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// Whether \p I only combines masks, and so needs none in its narrow form.
static bool isLogic(const Instruction &I) {
  return isa<PHINode, FreezeInst, SelectInst>(I) || I.isBitwiseLogicOp();
}

static Value *emitWide(IRBuilderBase &B, Instruction &I, Type *WideTy,
                       function_ref<Value *(Value *)> Wide) {
  Value *X, *Y;
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return B.CreatePHI(WideTy, Phi->getNumIncomingValues(), I.getName());
  if (isa<FreezeInst>(I))
    return B.CreateFreeze(Wide(I.getOperand(0)));
  if (I.isBitwiseLogicOp())
    return B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(),
                         Wide(I.getOperand(0)), Wide(I.getOperand(1)));
  if (match(&I, m_LogicalAnd(m_Value(X), m_Value(Y))))
    return B.CreateAnd(Wide(X), B.CreateFreeze(Wide(Y)));
  if (match(&I, m_LogicalOr(m_Value(X), m_Value(Y))))
    return B.CreateOr(Wide(X), B.CreateFreeze(Wide(Y)));
  if (match(&I, m_Select(m_Value(X), m_Value(), m_Value())))
    return B.CreateSelect(X->getType()->isVectorTy() ? B.CreateIsNeg(Wide(X))
                                                     : X,
                          Wide(I.getOperand(1)), Wide(I.getOperand(2)));
  if (match(&I, m_Shuffle(m_InsertElt(m_Value(), m_Value(X), m_Zero()),
                          m_Value(), m_ZeroMask())))
    return B.CreateVectorSplat(cast<VectorType>(WideTy)->getElementCount(),
                               B.CreateSExt(X, B.getInt32Ty()));
  return B.CreateSExt(&I, WideTy);
}

/// Whether \p Compare is of bytes or shorts, and only words use its result.
static bool servesWords(const ICmpInst &Compare) {
  unsigned Bits = Compare.getOperand(0)->getType()->getScalarSizeInBits();
  return (Bits == 8 || Bits == 16) &&
         all_of(Compare.users(), [](const User *U) {
           return isa<SelectInst, CastInst>(U) &&
                  U->getType()->getScalarSizeInBits() == 32;
         });
}

/// Extends each operand where it is made, which is often outside the loop.
static void compareAsWords(ICmpInst &Compare) {
  auto Extend = Compare.isSigned() ? Instruction::SExt : Instruction::ZExt;
  Compare.setSameSign(false);
  for (Use &Operand : Compare.operands()) {
    IRBuilder<> B(&Compare);
    if (auto *Made = dyn_cast<Instruction>(Operand))
      B.SetInsertPoint(*Made->getInsertionPointAfterDef());
    Operand = B.CreateCast(Extend, Operand,
                           Operand->getType()->getWithNewBitWidth(32));
  }
}

void weft::widenMasks(Function &F, const VectorUnit &Unit) {
  if (Unit.HasMasks)
    return;
  removeUnreachableBlocks(F);
  IRBuilder<> B(F.getContext());
  Type *MaskTy = FixedVectorType::get(B.getInt1Ty(), Unit.Bits / 32);
  Type *WideTy = MaskTy->getWithNewBitWidth(32);
  SmallVector<Instruction *> Masks;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB)
      if (I.getType() == MaskTy)
        Masks.push_back(&I);
  for (Instruction *Mask : Masks)
    if (auto *Compare = dyn_cast<ICmpInst>(Mask);
        Compare && servesWords(*Compare))
      compareAsWords(*Compare);

  DenseMap<Value *, Value *> Widened;
  auto Wide = [&](Value *Mask) {
    return isa<Constant>(Mask) ? B.CreateSExt(Mask, WideTy) : Widened.at(Mask);
  };
  for (Instruction *Mask : Masks) {
    B.SetInsertPoint(Mask->getNextNode());
    Value *New = emitWide(B, *Mask, WideTy, Wide);
    Widened[Mask] = New;
  }
  for (Instruction *Mask : Masks) {
    if (auto *Phi = dyn_cast<PHINode>(Mask))
      for (auto [Incoming, From] : zip(Phi->incoming_values(), Phi->blocks()))
        cast<PHINode>(Wide(Phi))->addIncoming(Wide(Incoming), From);
    for (Use &U : make_early_inc_range(Mask->uses())) {
      auto *User = cast<Instruction>(U.getUser());
      if ((User->getType() == MaskTy && isLogic(*User)) ||
          (!isLogic(*Mask) && User->getParent() == Mask->getParent()))
        continue;
      B.SetInsertPoint(User);
      U.set(B.CreateIsNeg(Wide(Mask)));
    }
  }
  auto Replaced =
      filter_to_vector(Masks, [](Instruction *I) { return isLogic(*I); });
  for (Instruction *Mask : Replaced)
    Mask->dropAllReferences();
  for (Instruction *Mask : Replaced)
    Mask->eraseFromParent();
}
