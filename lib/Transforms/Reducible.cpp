//===- Reducible.cpp - One entry for every cycle --------------------------===//
//
// All edges to the entries of a cycle go to one new block instead, which
// switches on where each was headed. LLVM's fix-irreducible has the same aim,
// but turns some functions with nested cycles into endless loops.
//
//===----------------------------------------------------------------------===//

#include "weft/Transforms/Reducible.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace weft;

/// Whatever dominates one entry dominates them all, so only phis need care.
static void mergeEntries(ArrayRef<BasicBlock *> Entries,
                         SmallVectorImpl<AllocaInst *> &Demoted) {
  Function &F = *Entries.front()->getParent();
  IRBuilder<> B(
      BasicBlock::Create(F.getContext(), "cycle", &F, Entries.front()));
  BasicBlock *Dispatch = B.GetInsertBlock();
  PHINode *Target = B.CreatePHI(B.getInt32Ty(), Entries.size(), "entry");
  for (auto [Index, Entry] : enumerate(Entries)) {
    for (PHINode &Phi : make_early_inc_range(Entry->phis()))
      if (AllocaInst *Variable = DemotePHIToStack(&Phi))
        Demoted.push_back(Variable);
    for (BasicBlock *From :
         SmallSetVector<BasicBlock *, 4>(from_range, predecessors(Entry))) {
      BasicBlock *Edge =
          BasicBlock::Create(F.getContext(), "enter", &F, Dispatch);
      From->getTerminator()->replaceSuccessorWith(Entry, Edge);
      BranchInst::Create(Dispatch, Edge);
      Target->addIncoming(B.getInt32(Index), Edge);
    }
  }
  SwitchInst *Switch = B.CreateSwitch(Target, Entries.front());
  for (auto [Index, Entry] : drop_begin(enumerate(Entries)))
    Switch->addCase(B.getInt32(Index), Entry);
}

void weft::makeReducible(Function &F) {
  SmallVector<AllocaInst *> Demoted;
  for (bool Changed = true; std::exchange(Changed, false);) {
    CycleInfo Cycles;
    Cycles.compute(F);
    // Merging changes the cycles within, so those wait for the next round.
    auto Work = to_vector(Cycles.toplevel_cycles());
    while (!Work.empty()) {
      const Cycle *C = Work.pop_back_val();
      if (C->isReducible()) {
        append_range(Work, C->children());
        continue;
      }
      mergeEntries(C->getEntries(), Demoted);
      Changed = true;
    }
  }
  if (!Demoted.empty()) {
    DominatorTree DT(F);
    PromoteMemToReg(Demoted, DT);
  }
}
