//===- VectorPadding.cpp - Constant vectors of three elements -------------===//
//
// LLVM 22's PTX printer leaves the padding out of a vector of three within an
// aggregate, which shifts all that follows. A vector of four has the same
// layout.
//
// Reproducer: test/PTX/backend-faults.cl
//
//===----------------------------------------------------------------------===//

#include "weft/Workarounds/Workarounds.h"

using namespace llvm;
using namespace weft;

static Constant *padVectors(Constant *C) {
  if (C->isNullValue() || isa<UndefValue>(C))
    return C;
  SmallVector<Constant *> Parts;
  if (auto *Ty = dyn_cast<FixedVectorType>(C->getType())) {
    for (unsigned I : seq(bit_ceil(Ty->getNumElements())))
      Parts.push_back(I < Ty->getNumElements()
                          ? C->getAggregateElement(I)
                          : Constant::getNullValue(Ty->getElementType()));
    return is_contained(Parts, nullptr) ? C : ConstantVector::get(Parts);
  }
  if (!isa<ConstantAggregate>(C))
    return C;
  for (Value *Part : C->operand_values())
    Parts.push_back(padVectors(cast<Constant>(Part)));
  if (equal(Parts, C->operand_values()))
    return C;
  // The elements of an array may now differ in type.
  auto *Ty = dyn_cast<StructType>(C->getType());
  return ConstantStruct::getAnon(Parts, Ty && Ty->isPacked());
}

void weft::padConstantVectors(Module &M) {
  for (GlobalVariable &GV : M.globals())
    if (GV.hasInitializer() && !GV.hasAppendingLinkage())
      GV.replaceInitializer(padVectors(GV.getInitializer()));
}
