//===- Poison.cpp - Some value of the type, in place of poison ------------===//
//
// OpenCL leaves some results to the implementation, such as that of `(uchar)x`
// for a large x, or the fourth component of a float3. Each is still a value of
// its type, so `table[(uchar)x]` stays in its table. To LLVM they are poison,
// which no mask or clamp brings back into range.
//
//===----------------------------------------------------------------------===//

#include "weft/Normalize/Stages.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

/// No processor converts to less than a word. The code generator would convert
/// to one, and then trust its upper bits to be in range.
static void freezeConversion(CastInst &Cast) {
  IRBuilder<> B(&Cast);
  Type *Ty = Cast.getType();
  Value *X = Cast.getOperand(0);
  Value *Converted = Ty->getScalarSizeInBits() < 32
                         ? B.CreateFPToSI(X, Ty->getWithNewBitWidth(32))
                         : B.CreateCast(Cast.getOpcode(), X, Ty);
  Value *Result = B.CreateTrunc(B.CreateFreeze(Converted), Ty);
  Result->takeName(&Cast);
  Cast.replaceAllUsesWith(Result);
  Cast.eraseFromParent();
}

/// Whether \p U only assembles a vector, whose missing lanes are filled later
/// or are padding.
static bool leavesLanesUnused(const Use &U) {
  return U->getType()->isVectorTy() &&
         isa<ShuffleVectorInst, InsertElementInst, StoreInst>(U.getUser());
}

/// `as_int4` and `.hi` of a vector of three read a lane that it does not have.
static void fillLanes(ShuffleVectorInst &Shuffle) {
  if (all_of(Shuffle.uses(), leavesLanesUnused))
    return;
  int Lanes =
      cast<FixedVectorType>(Shuffle.getOperand(0)->getType())->getNumElements();
  bool HasOneSource = isa<PoisonValue>(Shuffle.getOperand(1));
  Shuffle.setShuffleMask(map_to_vector(Shuffle.getShuffleMask(), [&](int Lane) {
    return Lane < 0 || (HasOneSource && Lane >= Lanes) ? 0 : Lane;
  }));
}

static Constant *withZeroForPoison(Constant *C) {
  if (auto *Expr = dyn_cast<ConstantExpr>(C))
    return Expr->getWithOperands(map_to_vector(Expr->operands(), [](Use &U) {
      return withZeroForPoison(cast<Constant>(U));
    }));
  Type *Element = C->getType()->getScalarType();
  if (!Element->isIntegerTy() && !Element->isFloatingPointTy())
    return C;
  if (isa<PoisonValue>(C))
    return Constant::getNullValue(C->getType());
  return C->containsPoisonElement()
             ? Constant::replaceUndefsWith(C, Constant::getNullValue(Element))
             : C;
}

/// Clang folds the conversion of a constant as it emits it, and then what is
/// computed from that, be it a float or an address.
static void replaceFoldedPoison(Use &U) {
  auto *C = dyn_cast<Constant>(U);
  if (C && (!leavesLanesUnused(U) || isa<StoreInst>(U.getUser())))
    U = withZeroForPoison(C);
}

void weft::removePoison(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      for_each(I.operands(), replaceFoldedPoison);
      if (isa<FPToSIInst, FPToUIInst>(I))
        freezeConversion(cast<CastInst>(I));
      else if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I))
        fillLanes(*Shuffle);
    }
}
