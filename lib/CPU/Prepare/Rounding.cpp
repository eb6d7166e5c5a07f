//===- Rounding.cpp - The same bits under every plan ----------------------===//

#include "weft/CPU/Prepare/Rounding.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

static bool allowsError(const Value *V, float ULPs) {
  const auto *Op = cast<FPMathOperator>(V);
  return Op->getFPAccuracy() >= ULPs || Op->hasApproxFunc();
}

/// `N / sqrt(X)` as `N * (1 / sqrt(X))`, and `N / D` as `N * (1 / D)` where
/// others may share that reciprocal.
static Value *
rewriteQuotient(IRBuilderBase &B, Instruction &I,
                SmallVectorImpl<std::pair<Instruction *, float>> &Roots) {
  Value *N = I.getOperand(0), *D = I.getOperand(1);
  bool IsReciprocal = match(N, m_FPOne());
  // The product is rounded once more, which a division's 2.5 ULPs and a root's
  // 3 leave room for.
  bool IsRoot = match(D, m_OneUse(m_Sqrt(m_Value()))) &&
                allowsError(&I, AccurateRootULPs) &&
                (IsReciprocal || allowsError(D, 3));
  if (!IsRoot && (IsReciprocal || !I.hasAllowReciprocal() || isa<Constant>(D) ||
                  (D->hasOneUse() && isa<Instruction>(D) &&
                   cast<Instruction>(D)->getParent() == I.getParent())))
    return nullptr;
  Instruction *Reciprocal =
      B.Insert(BinaryOperator::CreateFDiv(ConstantFP::get(I.getType(), 1), D));
  if (IsRoot)
    Roots.emplace_back(Reciprocal,
                       I.hasApproxFunc() ? FastRootULPs : AccurateRootULPs);
  return IsReciprocal ? Reciprocal : B.CreateFMulFMF(N, Reciprocal, &I);
}

/// `X * Y + Z`, with either sign, as one operation.
static Value *contract(IRBuilderBase &B, Instruction &I) {
  for (unsigned Side : {0, 1}) {
    Value *X, *Y, *Z = I.getOperand(1 - Side);
    if (!match(I.getOperand(Side), m_OneUse(m_FMul(m_Value(X), m_Value(Y)))))
      continue;
    // Fusing would bring a product that a loop has hoisted back into it.
    auto *Product = cast<Instruction>(I.getOperand(Side));
    if (!Product->hasAllowContract() || Product->getParent() != I.getParent())
      continue;
    if (I.getOpcode() == Instruction::FSub) {
      Value *&Negated = Side ? X : Z;
      Negated = B.CreateFNeg(Negated);
    }
    return B.CreateIntrinsic(Intrinsic::fmuladd, I.getType(), {X, Y, Z}, &I);
  }
  return nullptr;
}

void weft::settleRounding(Function &Kernel) {
  SmallVector<std::pair<Instruction *, float>> Roots;
  SmallVector<Instruction *> Replaced;
  for (Instruction &I : instructions(Kernel)) {
    IRBuilder<> B(&I);
    Value *New = nullptr;
    if (I.getOpcode() == Instruction::FDiv)
      New = rewriteQuotient(B, I, Roots);
    else if (is_contained({Instruction::FAdd, Instruction::FSub},
                          I.getOpcode()) &&
             I.hasAllowContract())
      New = contract(B, I);
    if (New) {
      I.replaceAllUsesWith(New);
      I.dropAllReferences();
      Replaced.push_back(&I);
    }
  }
  for (Instruction *Old : Replaced)
    Old->eraseFromParent();

  for (Instruction &I : instructions(Kernel))
    if (isa<FPMathOperator>(I)) {
      FastMathFlags Kept;
      Kept.setNoNaNs(I.hasNoNaNs());
      Kept.setNoInfs(I.hasNoInfs());
      I.copyFastMathFlags(Kept);
      I.setMetadata(LLVMContext::MD_fpmath, nullptr);
    }
  for (auto [Reciprocal, ULPs] : Roots)
    Reciprocal->setMetadata(LLVMContext::MD_fpmath,
                            MDBuilder(Kernel.getContext()).createFPMath(ULPs));
}
