//===- Alignment.cpp - Vectors that are not aligned -----------------------===//
//
// Programs pass arrays from malloc to kernels on vectors, and GPUs let them.
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/Objects.h"
#include "weft/CPU/Prepare/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

void weft::relaxAlignment(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (auto *Transfer = dyn_cast<MemIntrinsic>(&I)) {
      if (!pointsIntoGroup(Transfer->getDest()))
        Transfer->setDestAlignment(Align(1));
      if (auto *Copy = dyn_cast<MemTransferInst>(&I);
          Copy && !pointsIntoGroup(Copy->getSource()))
        Copy->setSourceAlignment(Align(1));
    }
    if (!isa<LoadInst, StoreInst>(I) || I.isAtomic() ||
        pointsIntoGroup(getLoadStorePointerOperand(&I)))
      continue;
    Align Element = F.getDataLayout().getABITypeAlign(
        getLoadStoreType(&I)->getScalarType());
    setLoadStoreAlignment(&I, std::min(Element, getLoadStoreAlignment(&I)));
  }
}
