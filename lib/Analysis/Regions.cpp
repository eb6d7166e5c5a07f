//===- Regions.cpp - The code between barriers ----------------------------===//

#include "weft/Analysis/Regions.h"

using namespace llvm;
using namespace weft;

bool weft::hasBarrier(const BasicBlock *BB) {
  return any_of(*BB, [](const Instruction &I) { return isBarrier(&I); });
}

static CallInst *getClosingBarrier(BasicBlock &BB) {
  Instruction *Last = BB.getTerminator()->getPrevNode();
  return Last && isBarrier(Last) ? cast<CallInst>(Last) : nullptr;
}

Regions weft::findRegions(Function &Kernel, const Shapes &S) {
  Regions All(1);
  All.front().Blocks.insert(&Kernel.getEntryBlock());
  DenseMap<BasicBlock *, unsigned> Following;
  for (const Frontiers::Node &N : S.getFrontiers().nodes()) {
    CallInst *Barrier = N.Block ? getClosingBarrier(*N.Block) : nullptr;
    if (!Barrier)
      continue;
    Following[N.Block] = All.size();
    Region &R = All.emplace_back();
    R.Barrier = Barrier;
    R.Blocks.insert(N.Block->getSingleSuccessor());
    R.IsPartial = !N.Frontier.empty();
  }

  for (Region &R : All)
    for (unsigned Next = 0; Next != R.Blocks.size(); ++Next) {
      BasicBlock *BB = R.Blocks[Next];
      if (auto Found = Following.find(BB); Found != Following.end())
        R.Exits[BB] = Found->second;
      else if (succ_empty(BB))
        R.Returns = true;
      else
        R.Blocks.insert_range(successors(BB));
    }
  return All;
}

void weft::printRegions(raw_ostream &OS, const Regions &All) {
  for (auto [Index, R] : enumerate(All)) {
    OS << "region " << Index << (R.IsPartial ? " (some items):" : ":");
    for (BasicBlock *BB : R.Blocks)
      BB->printAsOperand(OS << " ", /*PrintType=*/false);
    OS << " ->";
    for (unsigned Next : make_second_range(R.Exits))
      OS << " " << Next;
    OS << (R.Returns ? " return\n" : "\n");
  }
}
