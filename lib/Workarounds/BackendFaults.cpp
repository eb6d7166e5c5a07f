//===- BackendFaults.cpp - What LLVM 22 gets wrong for NVPTX --------------===//

#include "OrderedUpdates.h"
#include "weft/GPU/Passes.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// The load and store vectorizer takes two GEPs with one base and one extended
/// index for one address, even if their element types differ.
static void scaleIndices(Function &F) {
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

/// The printer leaves the padding out of a vector of three within an aggregate,
/// which shifts all that follows. A vector of four has the same layout.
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

void weft::defineAllPhiInputs(Function &F) {
  for (BasicBlock &BB : F)
    for (PHINode &Phi : BB.phis())
      for (Use &Input : Phi.incoming_values())
        if (auto *C = dyn_cast<Constant>(Input))
          Input =
              isa<UndefValue>(C)
                  ? Constant::getNullValue(C->getType())
                  : Constant::replaceUndefsWith(
                        C,
                        Constant::getNullValue(C->getType()->getScalarType()));
}

void weft::avoidBackendFaults(Module &M) {
  for (Function &F : M) {
    scaleIndices(F);
    spellOutOrderedUpdates(F);
  }
  for (GlobalVariable &GV : M.globals())
    if (GV.hasInitializer() && !GV.hasAppendingLinkage())
      GV.replaceInitializer(padVectors(GV.getInitializer()));
}
