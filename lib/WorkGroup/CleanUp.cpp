//===- CleanUp.cpp - Optimize the entries ---------------------------------===//
//
// The code was optimized for one item already, so a short pipeline does.
//
//===----------------------------------------------------------------------===//

#include "FloatingPoint.h"
#include "weft/WorkGroup/Stages.h"

using namespace llvm;
using namespace weft;

void weft::cleanUpEntries(Module &M, const Lowering &With) {
  if (!With.Options.Optimize)
    return;
  for (Function &F : make_filter_range(M, isEntry)) {
    With.Passes.run(F, "sroa<modify-cfg>,early-cse,simplifycfg,"
                       "instcombine<no-verify-fixpoint>,"
                       "loop-mssa(licm<allowspeculation>),loop(indvars),"
                       "early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,"
                       "simplifycfg");
    cheapenFloatingPoint(F, With.Machine);
    flushSubnormals(F, With.Machine);
  }
}
