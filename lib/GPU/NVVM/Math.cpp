//===- Math.cpp - The GPU's approximate instructions ----------------------===//

#include "Lowering.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// The error of `div.full` and of `sqrt.approx` is no more than this.
static constexpr float ApproximateULPs = 2;

using Emitter = std::function<Value *(IRBuilderBase &, ArrayRef<Value *>)>;

static Emitter call(Intrinsic::ID ID) {
  return [ID](IRBuilderBase &B, ArrayRef<Value *> Args) -> Value * {
    return B.CreateIntrinsic(B.getFloatTy(), ID, Args);
  };
}

static Value *scale(IRBuilderBase &B, Value *V, double Factor) {
  return B.CreateFMul(V, ConstantFP::get(V->getType(), Factor));
}

static Emitter exponential(double Log2OfBase) {
  return [=](IRBuilderBase &B, ArrayRef<Value *> Args) {
    return call(Intrinsic::nvvm_ex2_approx)(B, scale(B, Args[0], Log2OfBase));
  };
}

static Emitter logarithm(double Log2OfBase) {
  return [=](IRBuilderBase &B, ArrayRef<Value *> Args) {
    return scale(B, call(Intrinsic::nvvm_lg2_approx_f)(B, Args),
                 1 / Log2OfBase);
  };
}

/// For the intrinsics that PTX has only in approximate form.
static Emitter findApproximation(Intrinsic::ID ID) {
  constexpr double Log2Of10 = numbers::ln10 / numbers::ln2;
  switch (ID) {
  case Intrinsic::exp2:
    return exponential(1);
  case Intrinsic::exp:
    return exponential(numbers::log2e);
  case Intrinsic::exp10:
    return exponential(Log2Of10);
  case Intrinsic::log2:
    return logarithm(1);
  case Intrinsic::log:
    return logarithm(numbers::log2e);
  case Intrinsic::log10:
    return logarithm(Log2Of10);
  case Intrinsic::sin:
    return call(Intrinsic::nvvm_sin_approx_f);
  case Intrinsic::cos:
    return call(Intrinsic::nvvm_cos_approx_f);
  default:
    return nullptr;
  }
}

static bool mayApproximate(const Instruction &I) {
  return I.hasApproxFunc() ||
         cast<FPMathOperator>(I).getFPAccuracy() >= ApproximateULPs;
}

static void replace(Instruction &I, ArrayRef<Value *> Args,
                    const Emitter &Emit) {
  IRBuilder<> B(&I);
  auto *VectorTy = dyn_cast<FixedVectorType>(I.getType());
  Value *Result = VectorTy ? PoisonValue::get(VectorTy) : Emit(B, Args);
  for (unsigned Lane : seq(VectorTy ? VectorTy->getNumElements() : 0)) {
    auto Scalars = map_to_vector(
        Args, [&](Value *V) { return B.CreateExtractElement(V, Lane); });
    Result = B.CreateInsertElement(Result, Emit(B, Scalars), Lane);
  }
  I.replaceAllUsesWith(Result);
  I.eraseFromParent();
}

static void selectDivision(Instruction &I) {
  Value *Dividend = I.getOperand(0), *Divisor = I.getOperand(1), *Square;
  if (I.hasApproxFunc() && match(Dividend, m_FPOne()) &&
      match(Divisor, m_Sqrt(m_Value(Square))) &&
      cast<Instruction>(Divisor)->hasApproxFunc())
    return replace(I, Square, call(Intrinsic::nvvm_rsqrt_approx_f));
  if (mayApproximate(I))
    replace(I, {Dividend, Divisor}, call(Intrinsic::nvvm_div_full));
}

static bool lacksInstruction(Intrinsic::ID ID) {
  return findApproximation(ID) ||
         is_contained({Intrinsic::pow, Intrinsic::tan, Intrinsic::asin,
                       Intrinsic::acos, Intrinsic::atan, Intrinsic::atan2,
                       Intrinsic::sinh, Intrinsic::cosh, Intrinsic::tanh},
                      ID);
}

void weft::selectMath(Function &F) {
  // Divisions go first, while the roots that they divide by are still there.
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (I.getOpcode() == Instruction::FDiv &&
        I.getType()->getScalarType()->isFloatTy())
      selectDivision(I);

  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call)
      continue;
    Intrinsic::ID ID = Call->getIntrinsicID();
    bool IsFloat = I.getType()->getScalarType()->isFloatTy();
    if (ID == Intrinsic::sqrt && IsFloat && mayApproximate(I))
      replace(I, I.getOperand(0), call(Intrinsic::nvvm_sqrt_approx_f));
    else if (Emitter Emit = findApproximation(ID);
             Emit && IsFloat && I.hasApproxFunc())
      replace(I, I.getOperand(0), Emit);
    else if (lacksInstruction(ID))
      reportError(I, "the GPU has no instruction for " +
                         Call->getCalledFunction()->getName());
  }
}
