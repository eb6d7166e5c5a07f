//===- Addressing.cpp - From coordinates to pixels ------------------------===//
//
// The formulas are those of "Image Addressing and Filtering" in the OpenCL C
// specification. Each index is clamped last of all, so no coordinate
// leads outside the image, not even a NaN.
//
//===----------------------------------------------------------------------===//

#include "Addressing.h"
#include "weft/image.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft::builtins;

/// Past every image, and far from overflow.
static constexpr int FarIndex = 1 << 30;

namespace {
/// A coordinate as the pixel that it lies in, and how far into that it lies.
struct Position {
  Value *Index, *Fraction;
};
} // namespace

/// Component \p Lane of \p V, if that needs no instruction to extract it.
static Value *findComponent(Value *V, unsigned Lane) {
  return V->getType()->isVectorTy() ? findScalarElement(V, Lane) : V;
}

/// Kernels often sample at `(float2)(x, y) + 0.5f`. Taken apart as integers,
/// such coordinates keep their stride, and their pixels need no gather.
///
/// Finds the position of component \p Lane of \p V, plus \p Offset. The sums
/// are exact as floats up to 2^20. A sampled image is smaller than that, and
/// both ways give its edge or its border from there on.
static std::optional<Position> findWholePosition(AccessBuilder &B, Value *V,
                                                 unsigned Lane, double Offset,
                                                 unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  constexpr double MaxAddend = 1024, AddendsPerPixel = 8;
  Value *X, *Y;
  uint64_t From;
  if (Depth == MaxDepth)
    return std::nullopt;
  if (match(V, m_ExtractElt(m_Value(X), m_ConstantInt(From))))
    return findWholePosition(B, X, From, Offset, Depth + 1);
  if (Value *Scalar = findComponent(V, Lane); Scalar && Scalar != V)
    return findWholePosition(B, Scalar, 0, Offset, Depth + 1);

  if (match(V, m_c_FAdd(m_Value(X), m_CombineAnd(m_Constant(), m_Value(Y)))) ||
      match(V, m_FSub(m_Value(X), m_Value(Y)))) {
    auto *Addend = dyn_cast_or_null<ConstantFP>(findComponent(Y, Lane));
    double Step = Addend ? Addend->getValue().convertToDouble() : NAN;
    if (!(std::abs(Step) <= MaxAddend) || std::fmod(Step * AddendsPerPixel, 1))
      return std::nullopt;
    bool Subtracts = match(V, m_FSub(m_Value(), m_Value()));
    return findWholePosition(B, X, Lane, Offset + (Subtracts ? -Step : Step),
                             Depth + 1);
  }

  if (!match(V, m_SIToFP(m_Value(X))) ||
      X->getType()->getScalarSizeInBits() > 32)
    return std::nullopt;
  if (X->getType()->isVectorTy())
    X = B.CreateExtractElement(X, Lane);
  Value *Index = B.clamp(B.CreateSExt(X, B.getInt32Ty()), B.getInt32(-FarIndex),
                         B.getInt32(FarIndex));
  double Whole = std::floor(Offset);
  return Position{B.CreateAdd(Index, B.getInt32(int(Whole))),
                  B.getFloat(Offset - Whole)};
}

/// \p Whole is an integral float, an infinity or a NaN.
static Value *toIndex(AccessBuilder &B, Value *Whole) {
  Value *Near = B.clamp(Whole, B.getFloat(-2), B.getFloat(FarIndex));
  // Under fast math a NaN is poison, which no clamp would stop.
  return B.CreateFreeze(B.CreateFPToSI(Near, B.getInt32Ty()));
}

static Position findPosition(AccessBuilder &B, Value *U, bool IsLinear) {
  double Offset = IsLinear ? -0.5 : 0;
  if (std::optional<Position> Whole = findWholePosition(B, U, 0, Offset))
    return *Whole;
  if (IsLinear)
    U = B.CreateFAdd(U, B.getFloat(Offset));
  Value *Floor = B.CreateUnaryIntrinsic(Intrinsic::floor, U);
  return {toIndex(B, Floor), B.CreateFSub(U, Floor)};
}

static Value *clampIndex(AccessBuilder &B, Value *Index, Value *Size) {
  return B.clamp(Index, B.getInt32(0), B.CreateSub(Size, B.getInt32(1)));
}

/// Turns the normalized coordinate \p S into pixels.
static Value *unnormalize(AccessBuilder &B, Value *S, Value *Mode,
                          Value *Size) {
  auto Repeat = [&] {
    return B.CreateFSub(S, B.CreateUnaryIntrinsic(Intrinsic::floor, S));
  };
  auto Mirror = [&] {
    Value *Pairs = B.CreateUnaryIntrinsic(Intrinsic::rint,
                                          B.CreateFMul(S, B.getFloat(0.5)));
    return B.CreateUnaryIntrinsic(Intrinsic::fabs,
                                  B.CreateFSub(S, B.CreateFAdd(Pairs, Pairs)));
  };
  Value *Wrapped = B.select(B.equals(Mode, WEFT_SAMPLER_REPEAT), Repeat, S);
  Wrapped = B.select(B.equals(Mode, WEFT_SAMPLER_MIRROR), Mirror, Wrapped);
  return B.CreateFMul(Wrapped, B.CreateSIToFP(Size, B.getFloatTy()));
}

Taps weft::builtins::findTaps(AccessBuilder &B, Value *Sampler, bool IsLinear,
                              unsigned Axis, Value *Coordinate, Value *Size) {
  Value *Mode = B.CreateAnd(
      Axis ? B.CreateXor(Sampler, B.CreateLShr(Sampler, 8 * Axis)) : Sampler,
      WEFT_SAMPLER_ADDRESSING);
  Value *HasBorder = B.equals(Mode, WEFT_SAMPLER_BORDER);
  auto MakeTap = [&](Value *Index) {
    return Tap{
        clampIndex(B, Index, Size),
        B.CreateSelect(HasBorder, B.CreateICmpULT(Index, Size), B.getTrue())};
  };
  if (Coordinate->getType()->isIntegerTy())
    return {MakeTap(Coordinate)};

  Value *IsNormalized = B.hasFlag(Sampler, WEFT_SAMPLER_NORMALIZED);
  Value *U = B.select(
      IsNormalized, [&] { return unnormalize(B, Coordinate, Mode, Size); },
      Coordinate);
  auto MakeWrappedTap = [&](Value *Index) {
    auto Wrap = [&] {
      Value *Back = B.CreateSelect(B.CreateICmpSLT(Index, Size), Index,
                                   B.CreateSub(Index, Size));
      return B.CreateSelect(B.CreateIsNeg(Index), B.CreateAdd(Index, Size),
                            Back);
    };
    return MakeTap(
        B.select(B.CreateAnd(IsNormalized, B.equals(Mode, WEFT_SAMPLER_REPEAT)),
                 Wrap, Index));
  };
  Position At = findPosition(B, U, IsLinear);
  Tap First = MakeWrappedTap(At.Index);
  if (!IsLinear || match(At.Fraction, m_AnyZeroFP()))
    return {First};

  auto RoundTo8Bits = [&] {
    Value *Scaled = B.CreateFMul(At.Fraction, B.getFloat(256));
    Value *Rounded = B.CreateUnaryIntrinsic(
        Intrinsic::floor, B.CreateFAdd(Scaled, B.getFloat(0.5)));
    return B.CreateFMul(Rounded, B.getFloat(1.0 / 256));
  };
  Tap Second = MakeWrappedTap(B.CreateAdd(At.Index, B.getInt32(1)));
  Second.Weight = B.select(B.hasFlag(Sampler, WEFT_SAMPLER_8_BIT_WEIGHTS),
                           RoundTo8Bits, At.Fraction);
  First.Weight = B.CreateFSub(B.getFloat(1), Second.Weight);
  return {First, Second};
}

Tap weft::builtins::findLayer(AccessBuilder &B, Value *Coordinate,
                              Value *Layers) {
  if (Coordinate->getType()->isFloatTy())
    Coordinate =
        toIndex(B, B.CreateUnaryIntrinsic(Intrinsic::rint, Coordinate));
  return {clampIndex(B, Coordinate, Layers), B.getTrue()};
}
