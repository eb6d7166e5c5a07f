//===- GPUOptions.cpp - The options that say how to make PTX --------------===//

#include "GPUOptions.h"
#include "weft/Codegen/Backend.h"

using namespace llvm;
using namespace weft;

GPUOptions::GPUOptions(cl::SubCommand &Command)
    : Arch("arch", cl::desc("The oldest GPU to run on (default: sm_75)"),
           cl::value_desc("sm_NN"), cl::sub(Command)),
      Facts("assume", cl::desc("What holds for every launch of the PTX"),
            cl::CommaSeparated,
            cl::values(
                clEnumValN(WEFT_FACT_WHOLE_GROUPS, "whole-groups",
                           "The local size divides the global size"),
                clEnumValN(WEFT_FACT_ZERO_OFFSET, "zero-offset",
                           "The global offset is 0"),
                clEnumValN(WEFT_FACT_SMALL_IDS, "small-ids",
                           "Ids are below 2^31 - 2^16"),
                clEnumValN(WEFT_FACT_DISJOINT_BUFFERS, "disjoint-buffers",
                           "A buffer that is written overlaps no other"),
                clEnumValN(WEFT_GPU_FACT_ALIGNED_BUFFERS, "aligned-buffers",
                           "Buffers are aligned to 16 bytes"),
                clEnumValN(WEFT_GPU_FACT_WHOLE_RANGE, "whole-range",
                           "One grid runs all groups")),
            cl::sub(Command)) {}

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
