//===- TargetOptions.cpp - The options that say what to compile for -------===//

#include "TargetOptions.h"
#include "weft/Codegen/Backend.h"
#include "weft/Data/Arguments.h"

using namespace llvm;
using namespace weft;

TargetOptions::TargetOptions(cl::SubCommand &Command)
    : LocalSize("local", cl::desc("Compile for this local size alone"),
                cl::value_desc("X[,Y[,Z]]"), cl::sub(Command)),
      Triple("triple", cl::desc("The CPU's triple (default: this machine's)"),
             cl::value_desc("triple"), cl::sub(Command)),
      CPU("cpu",
          cl::desc(
              "The processor, such as x86-64-v3 (default: this machine's)"),
          cl::value_desc("name"), cl::sub(Command)),
      Features("features",
               cl::desc("Processor features, such as +avx2,-avx512f"),
               cl::value_desc("list"), cl::sub(Command)) {}

Expected<std::optional<Size3>> TargetOptions::getLocalSize() const {
  if (!LocalSize.getNumOccurrences())
    return std::nullopt;
  auto Sizes = parseSizes(LocalSize);
  if (!Sizes)
    return createStringError("--local: " + toString(Sizes.takeError()));
  Size3 Size = {1, 1, 1};
  uint64_t Items = 1;
  for (auto [Extent, Given] : zip(Size, *Sizes)) {
    Extent = Given;
    Items = SaturatingMultiply(Items, Given);
  }
  if (!Items || Items > WEFT_MAX_GROUP_ITEMS)
    return createStringError("--local: a group has from 1 to %d items",
                             WEFT_MAX_GROUP_ITEMS);
  return Size;
}

Expected<CPUOptions>
TargetOptions::getCPUOptions(const BuildOptions &Options) const {
  CPUOptions Result = weft::getCPUOptions(Options);
  Result.Triple = Triple;
  Result.CPU = CPU;
  Result.Features = Features;
  if (Error Err = getLocalSize().moveInto(Result.Launch.LocalSize))
    return Err;
  return Result;
}
