//===- CleanUp.cpp - Optimize the entries ---------------------------------===//
//
// The code was optimized for one item already, so a short pipeline does.
//
//===----------------------------------------------------------------------===//

#include "Distribute.h"
#include "FloatingPoint.h"
#include "MaskedAccesses.h"
#include "WideMasks.h"
#include "weft/CPU/Loops/OwnLoops.h"
#include "weft/CPU/Prepare/Atomics.h"
#include "weft/CPU/Prepare/Tallies.h"
#include "weft/CPU/Stages.h"
#include "weft/Workarounds/Workarounds.h"

using namespace llvm;
using namespace weft;

void weft::finishEntries(Module &M, const Lowering &With) {
  for (Function &F : make_filter_range(M, isEntry)) {
    flushSubnormals(F, With.Machine);
    if (!With.Options.Optimize)
      continue;
    collectTallies(F);
    skipIdleUpdates(F);
  }
}

static void cleanUp(Function &F, const Lowering &With) {
  VectorUnit Unit = getVectorUnit(With.Machine);
  With.Passes.run(F, "sroa<modify-cfg>,early-cse,simplifycfg");
  compareAddressesAsIntegers(F);
  bool Vectorizes = hasOfferedLoops(F);
  pinMaskedLoads(F);
  With.Passes.run(F, "instcombine<no-verify-fixpoint>,loop-mssa(licm<"
                     "allowspeculation>),loop(indvars)");
  if (Vectorizes) {
    With.Passes.run(F, "loop-vectorize,simplifycfg");
    pinMaskedLoads(F);
  }
  With.Passes.run(F, "early-cse<memssa>,instcombine<no-verify-fixpoint>");
  unpinMaskedLoads(F);
  With.Passes.run(F, "adce,simplifycfg");
  scalarizeSingleLaneStores(F);
  distributeLoops(F, Unit);
  cheapenMaskedAccesses(F, Unit);
  expandGathers(F, Unit);
  extractIndicesInWords(F);
  cheapenFloatingPoint(F, With.Machine);
  widenMasks(F, Unit);
  freezeLaneIndices(F);
  limitSchedulingWindows(F);
}

void weft::cleanUpEntries(Module &M, const Lowering &With) {
  for (Function &F : M) {
    if (With.Options.Optimize && isEntry(F))
      cleanUp(F, With);
    expandFlushingSums(F);
  }
}
