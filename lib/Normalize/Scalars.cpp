//===- Scalars.cpp - Variables from the stack into registers --------------===//

#include "weft/Normalize/Stages.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

/// For each variable, mem2reg walks all the blocks that its stores dominate. A
/// function with thousands of both has the variables that are little used
/// promoted by a search back from each load.
static constexpr size_t MaxVariablesTimesBlocks = 1 << 20;
static constexpr unsigned FewUses = 32;

/// Returns whether \p Slot is gone.
static bool promoteBySearch(AllocaInst *Slot) {
  if (Slot->hasNUsesOrMore(FewUses) || Slot->isUsedByMetadata())
    return false;
  SmallVector<Instruction *> Accesses;
  for (User *U : Slot->users()) {
    auto *I = cast<Instruction>(U);
    if (I->isLifetimeStartOrEnd())
      continue;
    if (!isa<LoadInst, StoreInst>(I) ||
        getLoadStoreType(I) != Slot->getAllocatedType() ||
        I->getParent() == Slot->getParent())
      return false;
    Accesses.push_back(I);
  }
  SSAUpdater Updater;
  LoadAndStorePromoter Promoter(to_vector_of<const Instruction *>(Accesses),
                                Updater);
  if (!Accesses.empty()) {
    // What is read before it is written is undefined, but not poison.
    Updater.AddAvailableValue(Slot->getParent(),
                              UndefValue::get(Slot->getAllocatedType()));
    Promoter.run(Accesses);
  }
  while (!Slot->use_empty())
    Slot->user_back()->eraseFromParent();
  Slot->eraseFromParent();
  return true;
}

void weft::promoteScalars(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    SmallVector<AllocaInst *> Slots;
    for (Instruction &I : F.getEntryBlock())
      if (auto *Slot = dyn_cast<AllocaInst>(&I);
          Slot && isAllocaPromotable(Slot))
        Slots.push_back(Slot);
    if (Slots.size() * F.size() > MaxVariablesTimesBlocks)
      erase_if(Slots, promoteBySearch);
    if (Slots.empty())
      continue;
    DominatorTree DT(F);
    PromoteMemToReg(Slots, DT);
  }
}
