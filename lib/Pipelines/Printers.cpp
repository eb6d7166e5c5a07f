//===- Printers.cpp - The analyses, for a reader --------------------------===//

#include "Printers.h"
#include "weft/Analysis/Context.h"
#include "weft/Analysis/Guards.h"
#include "weft/Analysis/KernelEffects.h"
#include "weft/Analysis/Summary.h"
#include "weft/CPU/Loops/Planning.h"
#include "weft/CPU/Plan/Accesses.h"
#include "weft/CPU/Plan/LoopOrder.h"
#include "weft/CPU/Split/Passes.h"
#include "weft/Transforms/Canonicalize.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

static void forEachFunction(Module &M, const Lowering &With,
                            function_ref<void(Function &)> Print) {
  // Once a kernel has been split, its regions hold all that is of interest.
  bool IsSplit = any_of(M, getRegionIndex);
  for (Function &F : make_early_inc_range(M)) {
    if (IsSplit ? !getRegionIndex(F) : !isKernel(F))
      continue;
    isolateBarriers(F);
    canonicalize(F, With.Passes);
    errs() << "@" << F.getName() << ":\n";
    Print(F);
  }
}

void weft::printEffects(Module &M, const Lowering &With) {
  forEachFunction(M, With, [](Function &F) { findEffects(F).print(errs()); });
}

void weft::printShapes(Module &M, const Lowering &With) {
  forEachFunction(M, With, [](Function &F) { Shapes(F).print(errs()); });
}

void weft::printRegions(Module &M, const Lowering &With) {
  forEachFunction(M, With, [](Function &F) {
    printRegions(errs(), findRegions(F, Shapes(F)));
  });
}

void weft::printContext(Module &M, const Lowering &With) {
  forEachFunction(M, With, [](Function &F) {
    Shapes S(F);
    planContext(findRegions(F, S), S).print(errs());
  });
}

void weft::printGuards(Module &M, const Lowering &With) {
  forEachFunction(M, With,
                  [](Function &F) { findGuards(F, Shapes(F)).print(errs()); });
}

void weft::printLoopOrder(Module &M, const Lowering &With) {
  forEachFunction(M, With, [](Function &F) {
    Shapes S(F);
    for (const StridedLoop &Found : findStridedLoops(S))
      Found.print(errs());
  });
}

void weft::printAccesses(Module &M, const Lowering &With) {
  forEachFunction(M, With, [&](Function &F) {
    Shapes S(F, Tile{With.Options.Width ? With.Options.Width : 16});
    AccessGroups Groups(F, S);
    for (Instruction &I : instructions(F)) {
      if (!isa<LoadInst, StoreInst>(I))
        continue;
      errs() << I.getOpcodeName() << " ";
      getLoadStorePointerOperand(&I)->printAsOperand(errs(), false);
      errs() << ": " << classifyAccess(I, S);
      if (unsigned Size = Groups[I].size(); Size > 1)
        errs() << ", in a group of " << Size;
      errs() << "\n";
    }
  });
}

void weft::printSchedule(Module &M, const Lowering &With) {
  forEachFunction(M, With, [&](Function &F) { printPlans(errs(), F, With); });
}

void weft::printSummary(Module &M, const Lowering &With) {
  forEachFunction(M, With, [&](Function &F) {
    KernelSummary Summary = summarize(F, With.Options.Width);
    errs() << (Summary.Flags & WEFT_KERNEL_FREE_ITEMS ? "free" : "tied")
           << " items, "
           << (Summary.Flags & WEFT_KERNEL_ORDERED_GROUPS ? "ordered"
                                                          : "unordered")
           << " groups, " << Summary.LocalBytes << " local bytes, "
           << Summary.PrivateBytes << " private bytes\n";
  });
}
