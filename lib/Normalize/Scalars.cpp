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

/// Returns whether \p Alloca is gone.
static bool promoteBySearch(AllocaInst *Alloca) {
  if (Alloca->hasNUsesOrMore(FewUses) || Alloca->isUsedByMetadata())
    return false;
  SmallVector<Instruction *> Accesses;
  for (User *U : Alloca->users()) {
    auto *I = cast<Instruction>(U);
    if (I->isLifetimeStartOrEnd())
      continue;
    if (!isa<LoadInst, StoreInst>(I) ||
        getLoadStoreType(I) != Alloca->getAllocatedType() ||
        I->getParent() == Alloca->getParent())
      return false;
    Accesses.push_back(I);
  }
  SSAUpdater Updater;
  LoadAndStorePromoter Promoter(to_vector_of<const Instruction *>(Accesses),
                                Updater);
  if (!Accesses.empty()) {
    // What is read before it is written is undefined, but not poison.
    Updater.AddAvailableValue(Alloca->getParent(),
                              UndefValue::get(Alloca->getAllocatedType()));
    Promoter.run(Accesses);
  }
  while (!Alloca->use_empty())
    Alloca->user_back()->eraseFromParent();
  Alloca->eraseFromParent();
  return true;
}

void weft::promoteScalars(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    SmallVector<AllocaInst *> Allocas;
    for (Instruction &I : F.getEntryBlock())
      if (auto *Alloca = dyn_cast<AllocaInst>(&I);
          Alloca && isAllocaPromotable(Alloca))
        Allocas.push_back(Alloca);
    if (Allocas.size() * F.size() > MaxVariablesTimesBlocks)
      erase_if(Allocas, promoteBySearch);
    if (Allocas.empty())
      continue;
    DominatorTree DT(F);
    PromoteMemToReg(Allocas, DT);
  }
}
