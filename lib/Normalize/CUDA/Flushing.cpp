//===- Flushing.cpp - Subnormal floats as zero, and doubles as they are ---===//
//
// CUDA's -ftz flushes the operands and results of `float` operations. A CPU can
// do that at no cost, but only for all types at once. So a kernel uses that
// mode if it cannot meet a subnormal double, and else gets instructions that
// flush each float.
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "weft/IR/Kernel.h"
#include "weft/IR/Subnormals.h"
#include "weft/Normalize/Stages.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

static bool flushesOnlyFloats(const Function &F) {
  return F.getDenormalModeF32Raw() == DenormalMode::getPreserveSign() &&
         F.getDenormalModeRaw() == DenormalMode::getIEEE();
}

/// CUDA's math functions wrap a call each. In their callers, their operands are
/// known, and they need not suit every kernel at once.
static void inlineWrappers(Function &F, const FrameSizes &Frames) {
  constexpr unsigned MaxInstructions = 4;
  inlineCalls(findCalls(F), [&](Function *Callee) {
    return Callee && !Callee->isDeclaration() && !Frames.isRecursive(*Callee) &&
           flushesOnlyFloats(*Callee) &&
           Callee->getReturnType()->isFloatingPointTy() &&
           Callee->getInstructionCount() <= MaxInstructions;
  });
}

/// The name of the builtin that \p I calls, mangled, or "".
static StringRef getBuiltin(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Callee->isDeclaration() ||
      !Callee->getName().starts_with("_Z"))
    return "";
  return Callee->getName();
}

/// Whether \p I computes with numbers, and does not just move their bits.
static bool isArithmetic(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return isTriviallyVectorizable(Call->getIntrinsicID()) &&
           !is_contained({Intrinsic::copysign, Intrinsic::is_fpclass},
                         Call->getIntrinsicID());
  return isa<BinaryOperator, UnaryOperator, FCmpInst, FPExtInst, FPTruncInst,
             AtomicRMWInst>(I) ||
         !getBuiltin(I).empty();
}

/// A power of two that the double \p V is a multiple of. This tells that
/// `x * 0.5`, where `x` is a float, cannot be subnormal.
static int findQuantum(const Value *V, unsigned Depth = 6) {
  constexpr int OfAnyFloat = -149, OfAnyDouble = -1074, FractionBits = 52;
  if (const auto *Number = dyn_cast<ConstantFP>(V))
    return Number->getValue().isFiniteNonZero()
               ? ilogb(Number->getValue()) - FractionBits
               : 0;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !Depth)
    return OfAnyDouble;
  auto Of = [&](unsigned N) {
    return findQuantum(I->getOperand(N), Depth - 1);
  };
  if (const auto *Call = dyn_cast<IntrinsicInst>(I);
      Call && Call->getIntrinsicID() == Intrinsic::sqrt)
    return Of(0) / 2 - FractionBits - 1;
  switch (I->getOpcode()) {
  case Instruction::FPExt:
    return OfAnyFloat;
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return 0;
  case Instruction::FDiv: {
    // A divisor that was a float or an integer is below 2^128.
    const auto *Number = dyn_cast<ConstantFP>(I->getOperand(1));
    bool IsBounded =
        Number ? ilogb(Number->getValue()) < 128
               : isa<FPExtInst, SIToFPInst, UIToFPInst>(I->getOperand(1));
    return IsBounded ? Of(0) - 128 - FractionBits : OfAnyDouble;
  }
  case Instruction::FNeg:
    return Of(0);
  case Instruction::FAdd:
  case Instruction::FSub:
    return std::min(Of(0), Of(1));
  case Instruction::FMul:
    return std::min({Of(0), Of(1), Of(0) + Of(1)});
  default:
    return OfAnyDouble;
  }
}

static bool mayMeetSubnormalDouble(const Instruction &I) {
  auto MayBeOne = [](const Value *V) {
    return V->getType()->getScalarType()->isDoubleTy() &&
           findQuantum(V) <
               APFloat::semanticsMinExponent(APFloat::IEEEdouble());
  };
  return isArithmetic(I) && (MayBeOne(&I) || any_of(I.operands(), MayBeOne));
}

/// The functions that run in a launch that may meet a subnormal double.
static FunctionSet findMixed(Module &M) {
  FunctionSet Mixed;
  for (Function &F : M)
    if (!F.isDeclaration() && any_of(instructions(F), mayMeetSubnormalDouble))
      Mixed.insert(&F);
  auto CallsPointer = [](Instruction &I) {
    auto *Call = dyn_cast<CallBase>(&I);
    return Call && Call->isIndirectCall();
  };
  // A pointer may lead anywhere, and another file may not flush at all.
  for (Function &F : M)
    if (!F.isDeclaration() && (!flushesOnlyFloats(F) || F.hasAddressTaken() ||
                               any_of(instructions(F), CallsPointer)))
      Mixed.insert(&F);
  addCallers(Mixed);
  addCallees(Mixed);
  return Mixed;
}

/// Whether the processor's mode may let a subnormal number through \p I, since
/// that works on bits.
static bool escapesMode(Instruction &I) {
  if (StringRef Name = getBuiltin(I); !Name.empty())
    return !Name.contains("native_") && !Name.contains("rsqrt");
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  bool SetsSign = isa<UnaryOperator>(I) ||
                  (Call && Call->getIntrinsicID() == Intrinsic::fabs);
  return SetsSign && !all_of(I.users(), IsaPred<BinaryOperator, FCmpInst>);
}

/// A flush between a product and its sum would keep them from being fused.
static bool isFusedProduct(Instruction &I) {
  return I.getOpcode() == Instruction::FMul && I.hasAllowContract() &&
         I.hasOneUse() &&
         is_contained({Instruction::FAdd, Instruction::FSub},
                      I.user_back()->getOpcode());
}

static void flushAround(ArrayRef<Instruction *> Operations) {
  auto IsFloat = [](Value *V) {
    return V->getType()->getScalarType()->isFloatTy();
  };
  SmallPtrSet<Value *, 32> Done;
  for (Instruction *I : Operations) {
    if (!IsFloat(I) || isFusedProduct(*I)) {
      Done.insert(I);
      continue;
    }
    SmallVector<Use *> Uses(make_pointer_range(I->uses()));
    IRBuilder<> B(I->getNextNode());
    Value *Flushed = createFlush(B, I);
    for (Use *U : Uses)
      U->set(Flushed);
    Done.insert(Flushed);
  }
  auto IsDone = [&](Value *V) {
    auto *Number = dyn_cast<ConstantFP>(V);
    return Number ? !Number->getValue().isDenormal() : Done.contains(V);
  };
  auto MergesDone = [&](Value *V) {
    auto *Phi = dyn_cast<PHINode>(V);
    return Phi && all_of(Phi->incoming_values(), IsDone);
  };
  for (Instruction *I : Operations)
    for (Use &Operand : I->operands())
      if (IsFloat(Operand) && !IsDone(Operand) && !MergesDone(Operand)) {
        IRBuilder<> B(I);
        Operand = createFlush(B, Operand);
      }
}

void weft::flushFloats(Module &M, bool MayUseMode) {
  if (none_of(M, flushesOnlyFloats))
    return;
  if (MayUseMode) {
    FrameSizes Order(M);
    for (Function *F : Order.getBottomUp())
      if (flushesOnlyFloats(*F))
        inlineWrappers(*F, Order);
    eraseUnreachable(M);
  }
  FunctionSet Mixed = findMixed(M);
  for (Function &F : M) {
    if (F.isDeclaration() || !flushesOnlyFloats(F))
      continue;
    bool UsesMode = MayUseMode && !Mixed.contains(&F);
    SmallVector<Instruction *> Operations;
    for (Instruction &I : instructions(F))
      if (isArithmetic(I) && !isa<AtomicRMWInst>(I) &&
          (!UsesMode || escapesMode(I)))
        Operations.push_back(&I);
    flushAround(Operations);
    F.removeFnAttr("denormal-fp-math-f32");
    if (UsesMode)
      F.addFnAttr("denormal-fp-math", DenormalMode::getPreserveSign().str());
  }
}
