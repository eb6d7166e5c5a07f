//===- NarrowIntegers.cpp - Arithmetic on bytes, in whole registers -------===//
//
// LLVM narrows arithmetic to 8 or 16 bits where it can, and PTX has 16-bit
// instructions. The GPU does not: its assembler extends the operands of each
// one again. In 32 bits, it is known when that has been done.
//
//===----------------------------------------------------------------------===//

#include "weft/GPU/NVVM/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// What an operation needs of the upper bits.
enum class Upper { Any, Zero, Sign };

static bool isNarrow(const Value *V) {
  return V->getType()->isIntegerTy(8) || V->getType()->isIntegerTy(16);
}

static Upper getUpper(bool IsSigned) {
  return IsSigned ? Upper::Sign : Upper::Zero;
}

static Value *widen(IRBuilderBase &B, Value *V, Upper Needed) {
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  unsigned Bits = V->getType()->getScalarSizeInBits();
  Value *Wide;
  if (!match(V, m_Trunc(m_Value(Wide))) || !Wide->getType()->isIntegerTy(32))
    return B.CreateIntCast(V, B.getInt32Ty(), Needed == Upper::Sign);
  if (Needed == Upper::Zero &&
      computeKnownBits(Wide, DL).countMaxActiveBits() > Bits)
    return B.CreateAnd(Wide, maskTrailingOnes<uint32_t>(Bits));
  if (Needed == Upper::Sign && ComputeMaxSignificantBits(Wide, DL) > Bits)
    return B.CreateSExt(V, B.getInt32Ty());
  return Wide;
}

/// The distance between two numbers is one instruction.
static Value *widenDistance(IRBuilderBase &B, Instruction &I) {
  Value *Larger, *Smaller, *X, *Y;
  if (!match(&I, m_Sub(m_Trunc(m_Value(Larger)), m_Trunc(m_Value(Smaller)))) ||
      !Larger->getType()->isIntegerTy(32))
    return nullptr;
  // Each has extended the operands for itself.
  auto IsSame = [](Value *A, Value *Other) {
    return A == Other ||
           (isa<CastInst, BinaryOperator>(A) && isa<Instruction>(Other) &&
            cast<Instruction>(A)->isIdenticalTo(cast<Instruction>(Other)));
  };
  Value *U, *V;
  bool IsSigned = match(Larger, m_SMax(m_Value(X), m_Value(Y))) &&
                  match(Smaller, m_SMin(m_Value(U), m_Value(V)));
  if (!IsSigned && !(match(Larger, m_UMax(m_Value(X), m_Value(Y))) &&
                     match(Smaller, m_UMin(m_Value(U), m_Value(V)))))
    return nullptr;
  if (!(IsSame(X, U) && IsSame(Y, V)) && !(IsSame(X, V) && IsSame(Y, U)))
    return nullptr;
  CallInst *Distance = B.CreateIntrinsic(IsSigned ? Intrinsic::nvvm_sad_i
                                                  : Intrinsic::nvvm_sad_ui,
                                         {X, Y, B.getInt32(0)});
  const DataLayout &DL = I.getDataLayout();
  unsigned Bits = IsSigned
                      ? 32
                      : std::max(computeKnownBits(X, DL).countMaxActiveBits(),
                                 computeKnownBits(Y, DL).countMaxActiveBits());
  if (Bits < 32)
    Distance->addRangeRetAttr({APInt(32, 0), APInt::getOneBitSet(32, Bits)});
  return Distance;
}

/// The value of \p I in the low bits of a word, or null if it is to stay.
static Value *computeInWord(IRBuilderBase &B, Instruction &I) {
  auto Operand = [&](unsigned N, Upper Needed) {
    return widen(B, I.getOperand(N), Needed);
  };
  if (Value *Distance = widenDistance(B, I))
    return Distance;
  if (auto *Op = dyn_cast<BinaryOperator>(&I)) {
    // The code generator divides narrow numbers by constants more cheaply.
    if (Op->isIntDivRem())
      return nullptr;
    bool ShiftsDown = Op->isShift() && Op->getOpcode() != Instruction::Shl;
    Value *X =
        Operand(0, ShiftsDown ? getUpper(Op->isArithmeticShift()) : Upper::Any);
    return B.CreateBinOp(Op->getOpcode(), X,
                         Operand(1, Op->isShift() ? Upper::Zero : Upper::Any));
  }
  if (auto *Op = dyn_cast<MinMaxIntrinsic>(&I)) {
    Value *X = Operand(0, getUpper(Op->isSigned()));
    return B.CreateBinaryIntrinsic(Op->getIntrinsicID(), X,
                                   Operand(1, getUpper(Op->isSigned())));
  }
  if (match(&I, m_Intrinsic<Intrinsic::abs>()))
    return B.CreateBinaryIntrinsic(Intrinsic::abs, Operand(0, Upper::Sign),
                                   B.getFalse());
  if (isa<SelectInst>(I)) {
    Value *X = Operand(1, Upper::Any);
    return B.CreateSelect(I.getOperand(0), X, Operand(2, Upper::Any));
  }
  if (isa<ZExtInst, SExtInst>(I) && isNarrow(I.getOperand(0)))
    return Operand(0, getUpper(isa<SExtInst>(I)));
  return nullptr;
}

static Value *rewrite(IRBuilderBase &B, Instruction &I) {
  if (isNarrow(&I)) {
    Value *Word = computeInWord(B, I);
    return Word ? B.CreateTrunc(Word, I.getType()) : nullptr;
  }
  if (!isa<ICmpInst, CastInst>(I) || !isNarrow(I.getOperand(0)))
    return nullptr;
  if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
    Upper Needed = getUpper(Compare->isSigned());
    Value *X = widen(B, I.getOperand(0), Needed);
    return B.CreateICmp(Compare->getPredicate(), X,
                        widen(B, I.getOperand(1), Needed));
  }
  if (!isa<TruncInst>(I.getOperand(0)) || !isa<ZExtInst, SExtInst>(I) ||
      I.getType()->getScalarSizeInBits() < 32)
    return nullptr;
  bool IsSigned = isa<SExtInst>(I);
  return B.CreateIntCast(widen(B, I.getOperand(0), getUpper(IsSigned)),
                         I.getType(), IsSigned);
}

void weft::widenNarrowIntegers(Function &F) {
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : make_early_inc_range(*BB)) {
      IRBuilder<> B(&I);
      if (Value *New = rewrite(B, I)) {
        I.replaceAllUsesWith(New);
        I.eraseFromParent();
      }
    }
}
