//===- TypedIndices.cpp - One index into elements of two sizes ------------===//
//
// LLVM 22's load and store vectorizer takes two GEPs with one base and one
// extended index for one address, even if their element types differ.
//
// Reproducer: test/PTX/backend-faults.cl
//
//===----------------------------------------------------------------------===//

#include "weft/Workarounds/Workarounds.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

void weft::scaleIndices(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *GEP = dyn_cast<GetElementPtrInst>(&I);
    if (!GEP || GEP->getSourceElementType()->isIntegerTy(8))
      continue;
    IRBuilder<> B(GEP);
    GEP->replaceAllUsesWith(B.CreatePtrAdd(
        GEP->getPointerOperand(), emitGEPOffset(&B, F.getDataLayout(), GEP),
        GEP->getName(), GEP->getNoWrapFlags()));
    GEP->eraseFromParent();
  }
}
