//===- Geometric.cpp - Products, lengths and directions -------------------===//
//
// A length is the root of a sum of squares. Where that sum overflows or nears
// underflow, a rare branch scales the vector by a power of two and starts over.
//
//===----------------------------------------------------------------------===//

#include "Math.h"

using namespace llvm;
using namespace weft::builtins;

static Value *createDot(BuiltinCall &C, Value *X, Value *Y) {
  Value *Sum = nullptr;
  for (unsigned I = 0; I < getWidth(X->getType()); ++I) {
    Value *L = C.getComponent(X, I), *R = C.getComponent(Y, I);
    Sum = Sum ? C.createMulAdd(L, R, Sum) : C.CreateFMul(L, R);
  }
  return Sum;
}

static Value *createScaled(BuiltinCall &C, Value *V, Value *Factor) {
  return C.CreateFMul(V, C.splatTo(V->getType(), Factor));
}

static Constant *getPowerOfTwo(Type *Ty, int FloatExponent,
                               int DoubleExponent) {
  return ConstantFP::get(
      Ty, std::ldexp(1.0, Ty->isFloatTy() ? FloatExponent : DoubleExponent));
}

static Value *isInfinite(BuiltinCall &C, Value *V) {
  return C.CreateFCmpOEQ(C.createFAbs(V),
                         ConstantFP::getInfinity(V->getType()));
}

static Value *needsScaling(BuiltinCall &C, Value *Sum) {
  Value *IsTiny =
      C.CreateFCmpOLT(Sum, getPowerOfTwo(Sum->getType(), -120, -1000));
  // Testing for infinity itself would become a slower test of the class.
  Value *IsHuge =
      C.CreateFCmpOGT(Sum, getPowerOfTwo(Sum->getType(), 127, 1023));
  return C.CreateOr(IsTiny, IsHuge);
}

/// The factor that brings a vector into range, or the \p Inverse of it.
static Value *createScale(BuiltinCall &C, Value *Sum, bool Inverse = false) {
  Type *Ty = Sum->getType();
  int Sign = Inverse ? -1 : 1;
  Constant *Up = getPowerOfTwo(Ty, Sign * 100, Sign * 600);
  // Any further down, and small components of a direction would underflow.
  Constant *Down = getPowerOfTwo(Ty, Sign * -65, Sign * -513);
  return C.CreateSelect(C.CreateFCmpOLT(Sum, ConstantFP::get(Ty, 1)), Up, Down);
}

static Value *createLength(BuiltinCall &C, Value *V) {
  if (!V->getType()->isVectorTy())
    return C.createFAbs(V);
  Value *Sum = createDot(C, V, V);
  Value *Length = createApproximateRoot(C, Sum);
  auto Rescale = [&] {
    Value *Scaled = createScaled(C, V, createScale(C, Sum));
    Value *Root = createApproximateRoot(C, createDot(C, Scaled, Scaled));
    return C.CreateFMul(Root, createScale(C, Sum, /*Inverse=*/true));
  };
  return C.emitIf(needsScaling(C, Sum), Rescale, Length, /*IsRare=*/true);
}

/// length(X), or distance(X, Y).
static Value *getMeasuredVector(BuiltinCall &C) {
  return C.Args.size() == 2 ? C.CreateFSub(C.Args[0], C.Args[1]) : C.Args[0];
}

static Value *emitLength(BuiltinCall &C) {
  return createLength(C, getMeasuredVector(C));
}

static Value *emitFastLength(BuiltinCall &C) {
  Value *V = getMeasuredVector(C);
  return createApproximateRoot(C, createDot(C, V, V));
}

static Value *emitHypot(BuiltinCall &C) {
  Type *Pair = FixedVectorType::get(C.type()->getScalarType(), 2);
  Value *Length = C.mapComponents(C.type(), [&](unsigned I) {
    return createLength(C, C.mapComponents(Pair, [&](unsigned Side) {
      return C.getComponent(C.Args[Side], I);
    }));
  });
  // An infinity wins even over a NaN.
  for (Value *Side : C.Args)
    Length = C.CreateSelect(isInfinite(C, Side),
                            ConstantFP::getInfinity(C.type()), Length);
  return Length;
}

/// Divides \p V by the root of \p Sum. A zero vector stays as it is.
static Value *createDirection(BuiltinCall &C, Value *V, Value *Sum) {
  Value *Factor = createReciprocalRoot(C, Sum);
  Type *Ty = Sum->getType();
  return createScaled(
      C, V,
      C.CreateSelect(C.CreateFCmpOEQ(Sum, ConstantFP::get(Ty, 0)),
                     ConstantFP::get(Ty, 1), Factor));
}

static Value *emitFastNormalize(BuiltinCall &C) {
  return createDirection(C, C.Args[0], createDot(C, C.Args[0], C.Args[0]));
}

static Value *emitNormalize(BuiltinCall &C) {
  Value *V = C.Args[0];
  Value *Sum = createDot(C, V, V);
  Value *Direction = createScaled(C, V, createReciprocalRoot(C, Sum));
  auto Rescale = [&] {
    Value *Scaled = createScaled(C, V, createScale(C, Sum));
    // If any components are infinite, they alone give the direction.
    Value *Axes =
        C.CreateCopySign(C.CreateUIToFP(isInfinite(C, V), C.type()), V);
    Scaled = C.CreateSelect(isInfinite(C, createDot(C, Scaled, Scaled)), Axes,
                            Scaled);
    return createDirection(C, Scaled, createDot(C, Scaled, Scaled));
  };
  return C.emitIf(needsScaling(C, Sum), Rescale, Direction, /*IsRare=*/true);
}

static Value *emitDot(BuiltinCall &C) {
  return createDot(C, C.Args[0], C.Args[1]);
}

static Value *emitCross(BuiltinCall &C) {
  if (getWidth(C.type()) < 3)
    return nullptr;
  auto Product = [&](unsigned I, unsigned J) {
    Value *X = C.getComponent(C.Args[0], I % 3);
    return C.CreateFMul(X, C.getComponent(C.Args[1], J % 3));
  };
  // Unfused, so that parallel vectors give exactly zero.
  return C.mapComponents(C.type(), [&](unsigned I) -> Value * {
    if (I >= 3)
      return ConstantFP::get(C.type()->getScalarType(), 0);
    Value *Forward = Product(I + 1, I + 2);
    return C.CreateFSub(Forward, Product(I + 2, I + 1));
  });
}

ArrayRef<Builtin> weft::builtins::getGeometricBuiltins() {
  static constexpr Builtin Table[] = {
      {"cross", "ff", emitCross},
      {"distance", "ff", emitLength},
      {"dot", "ff", emitDot},
      {"fast_distance", "ff", emitFastLength},
      {"fast_length", "f", emitFastLength},
      {"fast_normalize", "f", emitFastNormalize},
      {"hypot", "ff", emitHypot},
      {"length", "f", emitLength},
      {"normalize", "f", emitNormalize},
  };
  return Table;
}
