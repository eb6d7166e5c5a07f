//===- GlobalSums.cpp - CUDA's atomic sums of floats ----------------------===//
//
// Whatever -ftz says, a GPU flushes the subnormal operands and results of these
// in global memory, and keeps them in shared memory.
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/Objects.h"
#include "weft/IR/Subnormals.h"
#include "weft/Normalize/Stages.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

/// Whether \p Pointer is seen to come from the host or from a global variable.
static bool isKnownGlobal(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects);
  return all_of(Objects, [](const Value *Object) {
    return isa<Argument, GlobalVariable>(Object) && !isLocalVariable(Object);
  });
}

/// Leaves \p Sum to global addresses, and gives the shared ones a copy.
static void setApartShared(AtomicRMWInst &Sum) {
  IRBuilder<> B(&Sum);
  Instruction *Shared, *Global, *Copy = Sum.clone();
  SplitBlockAndInsertIfThenElse(
      createMarker(B, Marker::IsLocal, Sum.getPointerOperand()), &Sum, &Shared,
      &Global);
  PHINode *Old = PHINode::Create(Sum.getType(), 2, "", Sum.getIterator());
  Sum.replaceAllUsesWith(Old);
  Sum.moveBefore(Global->getIterator());
  Copy->insertBefore(Shared->getIterator());
  Old->addIncoming(&Sum, Sum.getParent());
  Old->addIncoming(Copy, Copy->getParent());
  if (Old->use_empty())
    Old->eraseFromParent();
}

void weft::flushGlobalSums(Module &M) {
  // Clang sets this flag for CUDA, with or without -ftz.
  if (!M.getModuleFlag("nvvm-reflect-ftz") ||
      M.getNamedMetadata("opencl.ocl.version"))
    return;
  for (Function &F : M) {
    SmallVector<AtomicRMWInst *> Sums;
    for (Instruction &I : instructions(F))
      if (auto *Sum = dyn_cast<AtomicRMWInst>(&I);
          Sum && Sum->getOperation() == AtomicRMWInst::FAdd &&
          Sum->getType()->isFloatTy() &&
          !pointsIntoGroup(Sum->getPointerOperand()))
        Sums.push_back(Sum);
    bool HasShared =
        !Sums.empty() && isKernel(F) && !getLocalVariables(F).empty();
    // Last first, because splitting a block moves all that follows.
    for (AtomicRMWInst *Sum : reverse(Sums)) {
      if (HasShared && !isKnownGlobal(Sum->getPointerOperand()))
        setApartShared(*Sum);
      IRBuilder<> B(Sum);
      Sum->setOperand(1, createFlush(B, Sum->getValOperand()));
      Sum->setMetadata(FlushingSum, MDNode::get(M.getContext(), {}));
    }
  }
}
