//===- GPUOptions.cpp - The options that say how to make PTX --------------===//

#include "GPUOptions.h"
#include "weft/Codegen/Backend.h"

using namespace llvm;
using namespace weft;

GPUOptions::GPUOptions(cl::SubCommand &Command)
    : Arch("arch", cl::desc("The oldest GPU to run on (default: sm_75)"),
           cl::value_desc("sm_NN"), cl::sub(Command)),
      Facts("assume", cl::desc("What holds for every launch of the PTX"),
            cl::CommaSeparated, cl::sub(Command)) {
  for (const LaunchFact &Row : getLaunchFacts())
    if (Row.Bit & getUsefulFacts(DeviceKind::GPU))
      Facts.getParser().addLiteralOption(Row.Name, Row.Bit, Row.Meaning);
}

bool GPUOptions::isGiven() const {
  return Arch.getNumOccurrences() || !Facts.empty();
}

Expected<PTXOptions> GPUOptions::get(const BuildOptions &Options,
                                     const TargetOptions &Machine) const {
  PTXOptions Result = getPTXOptions(Options);
  if (Arch.getNumOccurrences())
    if (Error Err = parseArch(Arch).moveInto(Result.Arch))
      return Err;
  if (Error Err = Machine.getLocalSize().moveInto(Result.Launch.LocalSize))
    return Err;
  for (Fact Assumed : Facts)
    Result.Launch.Facts |= Assumed;
  return Result;
}
