//===- FloatingPoint.cpp - Cheaper floating-point instructions ------------===//

#include "weft/CPU/Late/Passes.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// 1 / sqrt(X) to 14 bits, for a vector of 128 bits or a larger power of two.
static Value *createEstimate(IRBuilderBase &B, Value *X) {
  auto *Ty = cast<FixedVectorType>(X->getType());
  unsigned Bits = Ty->getPrimitiveSizeInBits(), Lanes = Ty->getNumElements();
  if (Bits > 512) {
    SmallVector<Value *> Halves;
    for (unsigned First : {0U, Lanes / 2})
      Halves.push_back(createEstimate(
          B,
          B.CreateShuffleVector(X, createSequentialMask(First, Lanes / 2, 0))));
    return concatenateVectors(B, Halves);
  }
  using namespace Intrinsic;
  static constexpr ID Estimates[2][3] = {
      {x86_avx512_rsqrt14_ps_128, x86_avx512_rsqrt14_ps_256,
       x86_avx512_rsqrt14_ps_512},
      {x86_avx512_rsqrt14_pd_128, x86_avx512_rsqrt14_pd_256,
       x86_avx512_rsqrt14_pd_512}};
  Value *AllLanes = B.getInt(APInt::getAllOnes(std::max(Lanes, 8U)));
  return B.CreateIntrinsic(
      Estimates[Ty->getElementType()->isDoubleTy()][Log2_32(Bits / 128)],
      {X, Constant::getNullValue(Ty), AllLanes});
}

/// 1 / sqrt(X) = E / sqrt(1 - R), where R = 1 - X E^2. The first terms of that
/// series bring the estimate E within 1.2 ULP.
static Value *createReciprocalRoot(IRBuilderBase &B, Value *X) {
  Type *Ty = X->getType();
  auto Number = [&](double V) { return ConstantFP::get(Ty, V); };
  Value *E = createEstimate(B, X);
  Value *R = B.CreateFMA(B.CreateFNeg(B.CreateFMul(X, E)), E, Number(1));
  Value *Series = Number(0.5);
  if (Ty->getScalarType()->isDoubleTy()) {
    Series = Number(35.0 / 128);
    for (double Term : {5.0 / 16, 3.0 / 8, 0.5})
      Series = B.CreateFMA(Series, R, Number(Term));
  }
  Value *Refined = B.CreateFMA(B.CreateFMul(E, Series), R, E);
  // For zero and infinity, R is a NaN and the estimate is exact.
  return B.CreateSelect(B.CreateFCmpORD(R, R), Refined, E);
}

/// Replaces N / sqrt(X), if the accuracy that the two ask for allows it.
static Value *estimateQuotient(IRBuilderBase &B, Instruction &I) {
  Value *N, *X;
  Type *Ty = I.getType();
  if (!match(&I, m_FDiv(m_Value(N), m_OneUse(m_Sqrt(m_Value(X))))) ||
      !Ty->isVectorTy() || Ty->getScalarSizeInBits() < 32 ||
      Ty->getPrimitiveSizeInBits() < 128 ||
      !isPowerOf2_64(Ty->getPrimitiveSizeInBits()))
    return nullptr;
  auto Allows = [](Value *V, float ULPs) {
    auto *Op = cast<FPMathOperator>(V);
    return Op->getFPAccuracy() >= ULPs || Op->hasApproxFunc();
  };
  if (!Allows(&I, 2))
    return nullptr;
  if (match(N, m_FPOne()))
    return createReciprocalRoot(B, X);
  if (Allows(I.getOperand(1), 3))
    return B.CreateFMul(N, createReciprocalRoot(B, X));
  return nullptr;
}

/// Tests that \p X is in one of the intervals that \p Classes make up.
static Value *createIntervalTest(IRBuilderBase &B, Value *X,
                                 FPClassTest Classes) {
  const fltSemantics &Format = X->getType()->getScalarType()->getFltSemantics();
  APFloat Infinity = APFloat::getInf(Format), Zero = APFloat::getZero(Format);
  APFloat Largest = APFloat::getLargest(Format);
  APFloat Normal = APFloat::getSmallestNormalized(Format);
  // Each class lies between two bounds, and includes the one or the other.
  const struct {
    FPClassTest Class;
    APFloat Upper;
    bool IncludesUpper;
  } Intervals[] = {
      {fcNegInf, -Largest, false},     {fcNegNormal, -Normal, true},
      {fcNegSubnormal, Zero, false},   {fcZero, Zero, true},
      {fcPosSubnormal, Normal, false}, {fcPosNormal, Largest, true},
      {fcPosInf, Infinity, true}};
  ArrayRef Line(Intervals);
  if (fneg(Classes) == Classes) {
    X = B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
    Line = Line.drop_front(3);
  }

  Value *InAny = nullptr, *InRun = nullptr;
  auto Join = [&](Instruction::BinaryOps Op, Value *L, Value *R) {
    return L ? B.CreateBinOp(Op, L, R) : R;
  };
  for (auto [Below, Above] : zip(Line, Line.drop_front())) {
    bool Leaves = Classes & Below.Class, Enters = Classes & Above.Class;
    if (Leaves == Enters)
      continue;
    auto Test = Below.IncludesUpper ? CmpInst::FCMP_OLE : CmpInst::FCMP_OLT;
    if (Enters)
      Test = CmpInst::getOrderedPredicate(CmpInst::getInversePredicate(Test));
    InRun =
        Join(Instruction::And, InRun,
             B.CreateFCmp(Test, X, ConstantFP::get(X->getType(), Below.Upper)));
    if (Leaves)
      InAny = Join(Instruction::Or, InAny, std::exchange(InRun, nullptr));
  }
  return InRun ? Join(Instruction::Or, InAny, InRun) : InAny;
}

/// InstCombine merges comparisons such as `x > 0 && x < INFINITY` into a test
/// of the class, which then takes some twenty integer instructions.
static Value *compareClass(IRBuilderBase &B, Instruction &I) {
  Value *X;
  uint64_t Mask;
  if (!match(&I, m_Intrinsic<Intrinsic::is_fpclass>(m_Value(X),
                                                    m_ConstantInt(Mask))))
    return nullptr;
  bool Inverted = Mask & fcNan;
  FPClassTest Classes = Inverted ? ~FPClassTest(Mask) : FPClassTest(Mask);
  // No comparison tells the two zeros or the two kinds of NaN apart.
  if ((Classes & fcNan) || popcount(unsigned(Classes & fcZero)) == 1 ||
      Classes == fcNone || Classes == ~fcNan)
    return nullptr;
  Value *Test = createIntervalTest(B, X, Classes);
  return Inverted ? B.CreateNot(Test) : Test;
}

void weft::cheapenFloatingPoint(Function &F, const TargetMachine &Machine) {
  bool HasEstimates = Machine.getTargetTriple().isX86() &&
                      Machine.getMCSubtargetInfo()->checkFeatures("+avx512vl");
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F)) {
    if (I.getOpcode() != Instruction::FDiv && !isa<IntrinsicInst>(I))
      continue;
    IRBuilder<> B(&I);
    Value *New = compareClass(B, I);
    if (!New && HasEstimates)
      New = estimateQuotient(B, I);
    if (New) {
      I.replaceAllUsesWith(New);
      Replaced.push_back(&I);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructions(Replaced);
}
