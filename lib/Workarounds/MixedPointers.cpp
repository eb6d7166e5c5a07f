//===- MixedPointers.cpp - Choices between constant and other memory ------===//
//
// LLVM 22's InferAddressSpaces gives no space at all to a pointer that is
// computed from generic constants, such as a table's address or null. In
//
//   p = c ? &table[i] : &in_shared_memory[j]
//
// it then takes `p` to point into shared memory, and leaves a phi with no
// operand. It knows the result of a `freeze` to be generic.
//
// Reproducer: test/PTX/mixed-pointers.ll
//
//===----------------------------------------------------------------------===//

#include "weft/Workarounds/Workarounds.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

static bool comesFromGenericConstants(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, /*LI=*/nullptr, /*MaxLookup=*/0);
  return all_of(Objects, [](const Value *Object) {
    return isa<Constant>(Object) &&
           Object->getType()->getPointerAddressSpace() == 0;
  });
}

void weft::keepMixedPointersGeneric(Function &F) {
  SmallVector<Use *> Spaceless;
  for (Instruction &I : instructions(F)) {
    if (!isa<PHINode, SelectInst>(I) || !I.getType()->isPointerTy() ||
        comesFromGenericConstants(&I))
      continue;
    for (Use &Choice : I.operands())
      if (isa<Instruction>(Choice) && Choice->getType()->isPointerTy() &&
          comesFromGenericConstants(Choice))
        Spaceless.push_back(&Choice);
  }
  // A phi must have one value for a block that it lists twice.
  DenseMap<Value *, Value *> Frozen;
  for (Use *Choice : Spaceless) {
    auto *From = cast<Instruction>(*Choice);
    Value *&Generic = Frozen[From];
    if (!Generic)
      Generic = new FreezeInst(From, "", *From->getInsertionPointAfterDef());
    *Choice = Generic;
  }
}
