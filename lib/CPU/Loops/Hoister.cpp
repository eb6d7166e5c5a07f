//===- Hoister.cpp - A region's values, computed outside it ---------------===//

#include "Hoister.h"
#include "weft/IR/Markers.h"

using namespace llvm;
using namespace weft;

Value *Hoister::hoist(Value *V) {
  if (auto *Arg = dyn_cast<Argument>(V))
    return Args[Arg->getArgNo()];
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return V;
  if (Value *Known = Hoisted.lookup(I))
    return Known;
  if (std::optional<Marker> Kind = getCalledMarker(I);
      ItemId && Kind && isItemId(*Kind))
    return ItemId(cast<CallInst>(*I));
  Instruction *Copy = I->clone();
  for (Use &U : Copy->operands())
    U = hoist(U);
  Copy->dropUBImplyingAttrsAndMetadata();
  // One item's sum may overflow where those that use theirs do not.
  if (ItemId && !getCalledMarker(I))
    Copy->dropPoisonGeneratingAnnotations();
  return Hoisted[I] = B.Insert(Copy, I->getName());
}

Value *Hoister::hoistAndFreeze(Value *V) {
  Value *Copy = hoist(V);
  return isa<ConstantInt>(Copy) ? Copy : B.CreateFreeze(Copy);
}
