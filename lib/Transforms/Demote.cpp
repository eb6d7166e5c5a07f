//===- Demote.cpp - Leave SSA form, to rewire blocks freely ---------------===//

#include "weft/Transforms/Demote.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace weft;

void weft::splitBranchEdges(Function &F) {
  for (BasicBlock *BB : to_vector(make_pointer_range(F)))
    if (succ_size(BB) > 1)
      for (BasicBlock *Next :
           SmallSetVector<BasicBlock *, 4>(from_range, successors(BB)))
        SplitBlockPredecessors(Next, BB, ".edge");
}

SmallVector<Demoted> weft::demoteValues(Function &F) {
  SmallVector<Instruction *> Escaping;
  SmallVector<PHINode *> Phis;
  for (Instruction &I : instructions(F)) {
    if (auto *Phi = dyn_cast<PHINode>(&I))
      Phis.push_back(Phi);
    bool IsStatic = isa<AllocaInst>(I) && I.getParent()->isEntryBlock();
    if (!IsStatic && any_of(I.users(), [&](User *U) {
          return isa<PHINode>(U) ||
                 cast<Instruction>(U)->getParent() != I.getParent();
        }))
      Escaping.push_back(&I);
  }
  SmallVector<Demoted> Variables;
  for (Instruction *I : Escaping)
    Variables.push_back({DemoteRegToStack(*I), I});
  for (PHINode *Phi : Phis)
    if (AllocaInst *Alloca = DemotePHIToStack(Phi))
      Variables.push_back({Alloca, Phi});
  return Variables;
}

void weft::promoteVariables(Function &F, ArrayRef<AllocaInst *> Variables) {
  DominatorTree DT(F);
  PromoteMemToReg(filter_to_vector(Variables, isAllocaPromotable), DT);
}
