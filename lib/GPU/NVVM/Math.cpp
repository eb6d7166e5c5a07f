//===- Math.cpp - The GPU's approximate instructions ----------------------===//

#include "Lowering.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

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

/// Whether \p V depends on memory or an argument, whichever item computes it.
static bool isOpaque(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  if (auto *Load = dyn_cast<LoadInst>(V))
    return isa<Argument>(getUnderlyingObject(Load->getPointerOperand()));
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == MaxDepth || I->getNumOperands() > 4)
    return isa<Argument>(V);
  auto Recurse = [&](const Value *Op) { return isOpaque(Op, Depth + 1); };
  if (isa<PHINode, SelectInst>(I))
    return all_of(drop_begin(I->operand_values(), isa<SelectInst>(I)), Recurse);
  return any_of(I->operand_values(), Recurse);
}

/// The assembler rounds a function of a constant correctly, where the GPU would
/// not. So what some mapping could make a constant is hidden from it.
static Value *keepVariable(Instruction &Before, Value *V) {
  if (isa<Constant>(V) || isOpaque(V))
    return V;
  IRBuilder<> B(&Before);
  Value *Zero = B.CreateLShr(
      B.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_nsmid, {}), 31);
  if (auto *Ty = dyn_cast<VectorType>(V->getType()))
    Zero = B.CreateVectorSplat(Ty->getElementCount(), Zero);
  return B.CreateBitCast(B.CreateOr(B.CreateBitCast(V, Zero->getType()), Zero),
                         V->getType());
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
    return replace(I, keepVariable(I, Square),
                   call(Intrinsic::nvvm_rsqrt_approx_f));
  if (I.hasApproxFunc())
    replace(I, {Dividend, keepVariable(I, Divisor)},
            call(Intrinsic::nvvm_div_full));
}

/// `cvt` rounds, clamps and makes a NaN 0, for which LLVM takes five steps.
static void selectSaturation(IntrinsicInst &I) {
  Value *X = I.getOperand(0);
  StringRef Rounding =
      match(X, m_Intrinsic<Intrinsic::rint>(m_Value(X)))    ? "rni"
      : match(X, m_Intrinsic<Intrinsic::floor>(m_Value(X))) ? "rmi"
      : match(X, m_Intrinsic<Intrinsic::ceil>(m_Value(X)))  ? "rpi"
                                                            : "rzi";
  Type *To = I.getType()->getScalarType();
  std::string Text =
      formatv("cvt.{0}.sat.{1}{2}.f32 $0, $1;", Rounding,
              I.getIntrinsicID() == Intrinsic::fptosi_sat ? 's' : 'u',
              To->getIntegerBitWidth());
  replace(I, X, [&](IRBuilderBase &B, ArrayRef<Value *> Args) {
    auto *Ty = FunctionType::get(B.getInt32Ty(), B.getFloatTy(), false);
    CallInst *Call =
        B.CreateCall(InlineAsm::get(Ty, Text, "=r,f", false), Args);
    Call->setDoesNotAccessMemory();
    Call->setDoesNotThrow();
    Call->addFnAttr(Attribute::WillReturn);
    return B.CreateTrunc(Call, To);
  });
}

/// Under `-ftz`, `cvt` would need to be told, as LLVM's own instructions are.
static bool isSaturation(const IntrinsicInst &I) {
  return is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat},
                      I.getIntrinsicID()) &&
         I.getOperand(0)->getType()->getScalarType()->isFloatTy() &&
         is_contained({8u, 16u, 32u}, I.getType()->getScalarSizeInBits()) &&
         I.getFunction()->getDenormalMode(APFloat::IEEEsingle()) ==
             DenormalMode::getIEEE();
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
    // Only `rsqrt` gives a division of doubles an accuracy.
    else if (Value *Square;
             I.getType()->isDoubleTy() &&
             match(&I, m_FDiv(m_FPOne(), m_Sqrt(m_Value(Square)))) &&
             cast<FPMathOperator>(I).getFPAccuracy() >= 2 && isOpaque(Square))
      replace(I, Square, [](IRBuilderBase &B, ArrayRef<Value *> Args) {
        return B.CreateIntrinsic(Intrinsic::nvvm_rsqrt_approx_d, Args);
      });

  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call)
      continue;
    Intrinsic::ID ID = Call->getIntrinsicID();
    bool IsFloat = I.getType()->getScalarType()->isFloatTy();
    if (isSaturation(*Call))
      selectSaturation(*Call);
    else if (ID == Intrinsic::sqrt && IsFloat && I.hasApproxFunc())
      replace(I, keepVariable(I, I.getOperand(0)),
              call(Intrinsic::nvvm_sqrt_approx_f));
    else if (Emitter Emit = findApproximation(ID);
             Emit && IsFloat && I.hasApproxFunc())
      replace(I, keepVariable(I, I.getOperand(0)), Emit);
    else if (lacksInstruction(ID))
      reportError(I, "the GPU has no instruction for " +
                         Call->getCalledFunction()->getName());
  }
}
