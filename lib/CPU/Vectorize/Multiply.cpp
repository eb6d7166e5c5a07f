//===- Multiply.cpp - Products of 128 bits --------------------------------===//
//
// No vector unit has them, and LLVM would take the lanes apart. With the
// factors in halves of 32 bits, each partial product is one instruction:
//
//   (a 2^32 + b) (c 2^32 + d) = ac 2^64 + (ad + bc) 2^32 + bd
//
//===----------------------------------------------------------------------===//

#include "Widen.h"

using namespace llvm;
using namespace weft;

Value *weft::createWideProduct(StepBuilder &B, BinaryOperator &I,
                               unsigned Part) {
  auto *WideTy = cast<VectorType>(B.getWideType(I.getType()));
  Type *Ty = WideTy->getWithNewBitWidth(64);
  Value *X = B.CreateTrunc(B.getVector(I.getOperand(0), Part), Ty);
  Value *Y = B.CreateTrunc(B.getVector(I.getOperand(1), Part), Ty);
  auto Low = [&](Value *V) { return B.CreateAnd(V, UINT32_MAX); };
  auto High = [&](Value *V) { return B.CreateLShr(V, 32); };
  auto Multiply = [&](auto HalfOfX, auto HalfOfY) {
    Value *First = HalfOfX(X);
    return B.CreateMul(First, HalfOfY(Y));
  };
  // A product of halves leaves room for two more halves.
  Value *Bottom = Multiply(Low, Low);
  Value *Middle = B.CreateAdd(Multiply(High, Low), High(Bottom));
  Value *Carried = B.CreateAdd(Multiply(Low, High), Low(Middle));
  Value *Top = B.CreateAdd(B.CreateAdd(Multiply(High, High), High(Middle)),
                           High(Carried));
  // As unsigned, a negative factor is 2^64 too large.
  if (getWideProductKind(I) == WideProduct::Signed)
    for (auto [Factor, Other] : {std::pair(X, Y), {Y, X}})
      Top = B.CreateSub(Top, B.CreateAnd(B.CreateAShr(Factor, 63), Other));
  Value *Rest = B.CreateZExt(B.CreateMul(X, Y), WideTy);
  return B.CreateOr(B.CreateShl(B.CreateZExt(Top, WideTy), 64), Rest);
}
