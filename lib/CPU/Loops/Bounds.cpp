//===- Bounds.cpp - The items of a box that have work ---------------------===//

#include "Bounds.h"
#include "weft/Transforms/Building.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

/// Computes a uniform value of the region outside it.
static Value *hoist(IRBuilderBase &B, Value *V, ArrayRef<Value *> Args,
                    DenseMap<Value *, Value *> &Hoisted) {
  if (auto *Arg = dyn_cast<Argument>(V))
    return Args[Arg->getArgNo()];
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return V;
  if (Value *Known = Hoisted.lookup(I))
    return Known;
  Instruction *Copy = I->clone();
  for (Use &U : Copy->operands())
    U = hoist(B, U, Args, Hoisted);
  Copy->dropUBImplyingAttrsAndMetadata();
  return Hoisted[I] = B.Insert(Copy, I->getName());
}

std::array<ItemRange, 3> weft::emitRanges(IRBuilderBase &B, const Variant &V,
                                          const Guards &Found,
                                          ArrayRef<Value *> Args) {
  std::array<ItemRange, 3> Ranges;
  for (unsigned Dim : seq(3))
    Ranges[Dim] = {B.getInt32(0), createExtent(B, V, Dim)};

  DenseMap<Value *, Value *> Hoisted;
  for (const Bound &Limit : Found.Bounds) {
    bool IsNarrow = all_of(Limit.Terms, [](const GuardTerm &Term) {
      return Term.V->getType()->getIntegerBitWidth() <= 32;
    });
    Type *Exact = B.getIntNTy(IsNarrow ? 64 : 128);
    Value *Sum = ConstantInt::getSigned(Exact, Limit.Constant);
    for (const GuardTerm &Term : Limit.Terms) {
      Value *Part = hoist(B, Term.V, Args, Hoisted);
      if (!isa<ConstantInt>(Part))
        Part = B.CreateFreeze(Part);
      Part = B.CreateIntCast(Part, Exact, Term.IsSigned);
      Sum = Term.IsNegated ? B.CreateSub(Sum, Part) : B.CreateAdd(Sum, Part);
    }
    unsigned Dim = getDimension(*Limit.Id);
    if (isMarkerCall(Limit.Id, Marker::GlobalId))
      Sum = B.CreateSub(Sum, B.CreateZExt(createOrigin(B, V, Dim), Exact));

    auto &[Begin, End] = Ranges[Dim];
    Sum = B.CreateBinaryIntrinsic(Intrinsic::smax, Sum,
                                  B.CreateZExt(Begin, Exact));
    Sum =
        B.CreateBinaryIntrinsic(Intrinsic::smin, Sum, B.CreateZExt(End, Exact));
    (Limit.IsUpper ? End : Begin) = B.CreateTrunc(Sum, B.getInt32Ty());
  }
  return Ranges;
}

Function *weft::copyIdlePath(Function &Region, const Guards &Found) {
  auto [Branch, Idle] = Found.Branches.front();
  Value *Condition = Branch->getCondition();
  Branch->setCondition(ConstantInt::getBool(Region.getContext(), Idle == 0));
  Function *Copy = copyFunction(Region);
  Branch->setCondition(Condition);
  removeUnreachableBlocks(*Copy);
  return Copy;
}
