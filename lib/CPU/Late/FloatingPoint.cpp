//===- FloatingPoint.cpp - Cheaper floating-point instructions ------------===//

#include "weft/CPU/Late/Passes.h"
#include "weft/CPU/Prepare/Rounding.h"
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

/// 1 / sqrt(X), to 14 bits with AVX-512 and otherwise to 12. A lane's result
/// does not depend on how many there are.
static Value *createEstimate(IRBuilderBase &B, Value *X, bool HasAVX512) {
  auto *Ty = dyn_cast<FixedVectorType>(X->getType());
  if (!Ty)
    return B.CreateExtractElement(
        createEstimate(B, B.CreateVectorSplat(1, X), HasAVX512), uint64_t(0));
  unsigned Bits = Ty->getPrimitiveSizeInBits(), Lanes = Ty->getNumElements();
  auto Slice = [&](Value *V, unsigned First, unsigned Count,
                   unsigned Padding = 0) {
    return B.CreateShuffleVector(V,
                                 createSequentialMask(First, Count, Padding));
  };
  if (unsigned Whole =
          std::max(128u, bit_ceil(Bits)) / Ty->getScalarSizeInBits();
      Whole != Lanes) {
    Value *Padded = B.CreateFreeze(Slice(X, 0, Lanes, Whole - Lanes));
    return Slice(createEstimate(B, Padded, HasAVX512), 0, Lanes);
  }
  if (Bits > (HasAVX512 ? 512 : 256)) {
    SmallVector<Value *> Halves;
    for (unsigned First : {0U, Lanes / 2})
      Halves.push_back(
          createEstimate(B, Slice(X, First, Lanes / 2), HasAVX512));
    return concatenateVectors(B, Halves);
  }
  using namespace Intrinsic;
  if (!HasAVX512)
    return B.CreateIntrinsic(
        Bits == 128 ? x86_sse_rsqrt_ps : x86_avx_rsqrt_ps_256, X);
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
/// series bring an estimate E of 14 bits within 1.2 ULP, and one of 12
/// within 5.
static Value *createReciprocalRoot(IRBuilderBase &B, Value *X, bool HasAVX512) {
  Type *Ty = X->getType();
  auto Number = [&](double V) { return ConstantFP::get(Ty, V); };
  Value *E = createEstimate(B, X, HasAVX512);
  Value *R = B.CreateFMA(B.CreateFNeg(B.CreateFMul(X, E)), E, Number(1));
  Value *Series = Number(0.5);
  if (Ty->getScalarType()->isDoubleTy()) {
    Series = Number(35.0 / 128);
    for (double Term : {5.0 / 16, 3.0 / 8, 0.5})
      Series = B.CreateFMA(Series, R, Number(Term));
  }
  Value *Refined = B.CreateFMA(B.CreateFMul(E, Series), R, E);
  // For zero and infinity, R is a NaN and the estimate is exact. AVX takes a
  // subnormal number for zero, which makes R minus infinity.
  return B.CreateSelect(B.CreateFCmpOGT(R, Number(-1)), Refined, E);
}

/// Replaces 1 / sqrt(X), if settleRounding has allowed it.
static Value *estimateQuotient(IRBuilderBase &B, Instruction &I,
                               bool HasAVX512) {
  Value *X;
  Type *Element = I.getType()->getScalarType();
  if (!match(&I, m_FDiv(m_FPOne(), m_Sqrt(m_Value(X)))) ||
      !(Element->isFloatTy() || (HasAVX512 && Element->isDoubleTy())) ||
      cast<FPMathOperator>(I).getFPAccuracy() <
          (HasAVX512 ? AccurateRootULPs : FastRootULPs))
    return nullptr;
  return createReciprocalRoot(B, X, HasAVX512);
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
  auto Has = [&](StringRef Features) {
    return Machine.getTargetTriple().isX86() &&
           Machine.getMCSubtargetInfo()->checkFeatures(Features);
  };
  bool HasEstimates = Has("+fma"), HasAVX512 = Has("+avx512vl");
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F)) {
    if (I.getOpcode() != Instruction::FDiv && !isa<IntrinsicInst>(I))
      continue;
    IRBuilder<> B(&I);
    Value *New = compareClass(B, I);
    if (!New && HasEstimates)
      New = estimateQuotient(B, I, HasAVX512);
    if (New) {
      I.replaceAllUsesWith(New);
      Replaced.push_back(&I);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructions(Replaced);
}
