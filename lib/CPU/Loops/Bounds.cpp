//===- Bounds.cpp - The items of a box that have work ---------------------===//

#include "weft/CPU/Loops/Bounds.h"
#include "Hoister.h"
#include "weft/Transforms/Building.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

ItemRanges weft::emitRanges(IRBuilderBase &B, const Variant &V,
                            const Guards &Found, ArrayRef<Value *> Args) {
  ItemRanges Ranges;
  for (unsigned Dim : seq(3)) {
    Ranges[Dim] = {B.getInt32(0), createExtent(B, V, Dim)};
    // This changes nothing, but shows the item loops that they need no edge.
    if (V.Merged[Dim] && V.LocalSize && V.has(WEFT_FACT_WHOLE_GROUPS))
      Ranges[Dim].End = B.CreateAnd(
          Ranges[Dim].End, B.getInt32(~0u << countr_zero((*V.LocalSize)[Dim])));
  }

  Hoister Outside(B, Args);
  for (const Bound &Limit : Found.Bounds) {
    bool IsNarrow = all_of(Limit.Terms, [](const GuardTerm &Term) {
      return Term.V->getType()->getIntegerBitWidth() <= 32;
    });
    Type *Exact = B.getIntNTy(IsNarrow ? 64 : 128);
    Value *Sum = ConstantInt::getSigned(Exact, Limit.Constant);
    for (const GuardTerm &Term : Limit.Terms) {
      Value *Part =
          B.CreateIntCast(Outside.hoistAndFreeze(Term.V), Exact, Term.IsSigned);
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
