//===- Variance.cpp - Where executions of one body part ways --------------===//

#include "weft/Analysis/Variance.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

bool Variance::isOnDetour(BasicBlock *BB) const {
  return any_of(make_second_range(Detours),
                [&](const Detour &D) { return D.Blocks.contains(BB); });
}

static Detour findDetour(BasicBlock &From, const PostDominatorTree &PDT) {
  Detour D;
  if (const DomTreeNode *Parent = PDT.getNode(&From)->getIDom())
    D.Join = Parent->getBlock();
  auto AddSuccessors = [&](BasicBlock *BB) {
    for (BasicBlock *Next : successors(BB))
      if (Next != D.Join)
        D.Blocks.insert(Next);
  };
  AddSuccessors(&From);
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows meanwhile.
  for (unsigned I = 0; I != D.Blocks.size(); ++I)
    AddSuccessors(D.Blocks[I]);
  return D;
}

static bool alwaysVaries(const Instruction &I) {
  return isa<AllocaInst>(I) ||
         (!I.getType()->isVoidTy() && I.mayHaveSideEffects());
}

Variance weft::findVariance(Function &F,
                            function_ref<bool(const Instruction &)> IsSeed) {
  DominatorTree DT(F);
  PostDominatorTree PDT(F);
  Variance Result;
  SmallVector<Instruction *> Work;
  auto Mark = [&](Instruction &I) {
    if (Result.Values.insert(&I).second)
      Work.push_back(&I);
  };
  for (Instruction &I : instructions(F))
    if (IsSeed(I) || alwaysVaries(I))
      Mark(I);

  while (!Work.empty()) {
    Instruction *I = Work.pop_back_val();
    for (User *U : I->users())
      Mark(*cast<Instruction>(U));
    if (!I->isTerminator() || I->getNumSuccessors() < 2)
      continue;

    BasicBlock *From = I->getParent();
    const Detour &D = Result.Detours[From] = findDetour(*From, PDT);
    if (D.Join)
      for (PHINode &Phi : D.Join->phis())
        Mark(Phi);
    auto IsOutside = [&](const User *U) {
      return !D.Blocks.contains(
          const_cast<BasicBlock *>(cast<Instruction>(U)->getParent()));
    };
    for (BasicBlock *BB : D.Blocks) {
      // Such a block's values are live at the branch and change after it.
      bool InCycle = DT.dominates(BB, From);
      for (Instruction &Def : *BB)
        if (!Def.getType()->isVoidTy() && !Def.use_empty() &&
            (InCycle || any_of(Def.users(), IsOutside)))
          Mark(Def);
    }
  }
  return Result;
}

Variance weft::findItemVariance(Function &Kernel, std::optional<unsigned> Dim) {
  return findVariance(Kernel, [&](const Instruction &I) {
    std::optional<Marker> Kind = getCalledMarker(&I);
    if (Kind == Marker::LocalId || Kind == Marker::GlobalId)
      return !Dim || getDimension(cast<CallBase>(I)) == Dim;
    return Kind == Marker::LocalLinearId;
  });
}

bool weft::hasUniformBarriers(Function &Kernel) {
  Variance Items = findItemVariance(Kernel);
  return none_of(findMarkerCalls(Kernel, Marker::Barrier), [&](CallInst *Call) {
    return Items.isOnDetour(Call->getParent());
  });
}
