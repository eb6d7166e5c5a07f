//===- CleanUp.cpp - Optimize the entries ---------------------------------===//
//
// The code was optimized for one item already, so a short pipeline does.
//
//===----------------------------------------------------------------------===//

#include "CleanUp.h"
#include "Atomics.h"
#include "Distribute.h"
#include "FloatingPoint.h"
#include "MaskedAccesses.h"
#include "Tallies.h"
#include "WideMasks.h"
#include "Workarounds.h"
#include "weft/WorkGroup/Stages.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace weft;

// LLVM's own hint would also let the vectorizer reorder floating-point sums.
static constexpr char OfferedLoop[] = "weft.loop.vectorize";

void weft::offerLoopsToVectorizer(Function &Region) {
  DominatorTree DT(Region);
  LoopInfo LI(DT);
  for (Loop *L : LI.getLoopsInPreorder())
    if (L->isInnermost())
      addStringMetadataToLoop(L, OfferedLoop, 1);
}

static bool hasOfferedLoops(const Function &F) {
  return any_of(F, [](const BasicBlock &BB) {
    MDNode *Loop = BB.getTerminator()->getMetadata(LLVMContext::MD_loop);
    return Loop && findOptionMDForLoopID(Loop, OfferedLoop);
  });
}

void weft::cleanUpEntries(Module &M, const Lowering &With) {
  if (!With.Options.Optimize)
    return;
  VectorUnit Unit = getVectorUnit(With.Machine);
  for (Function &F : make_filter_range(M, isEntry)) {
    With.Passes.run(F, "sroa<modify-cfg>,early-cse,simplifycfg");
    compareAddressesAsIntegers(F);
    StringRef Loops = hasOfferedLoops(F) ? "loop-vectorize,simplifycfg," : "";
    With.Passes.run(
        F, "instcombine<no-verify-fixpoint>,"
           "loop-mssa(licm<allowspeculation>),loop(indvars)," +
               Loops +
               "early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,"
               "simplifycfg");
    scalarizeSingleLaneStores(F);
    distributeLoops(F, Unit);
    cheapenMaskedAccesses(F, Unit);
    expandGathers(F, Unit);
    extractIndicesInWords(F);
    collectTallies(F);
    skipIdleUpdates(F);
    cheapenFloatingPoint(F, With.Machine);
    flushSubnormals(F, With.Machine);
    widenMasks(F, Unit);
    freezeLaneIndices(F);
    limitSchedulingWindows(F);
  }
}
