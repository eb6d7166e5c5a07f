//===- RangeOptions.cpp - The options that give an NDRange ----------------===//

#include "RangeOptions.h"
#include "weft/Data/Arguments.h"

using namespace llvm;
using namespace weft;

RangeOptions::RangeOptions(cl::SubCommand &Command)
    : GlobalSize("global", cl::Required, cl::desc("The number of work-items"),
                 cl::value_desc("X[,Y[,Z]]"), cl::sub(Command)),
      LocalSize("local", cl::desc("The size of a group (default: chosen)"),
                cl::value_desc("X[,Y[,Z]]"), cl::sub(Command)),
      Offset("offset", cl::desc("The first global id"),
             cl::value_desc("X[,Y[,Z]]"), cl::sub(Command)) {}

Expected<weft_range> RangeOptions::get() const {
  weft_range Range = {};
  for (auto [Option, Extents] :
       {std::pair(&GlobalSize, Range.global),
        std::pair(&LocalSize, Range.local), std::pair(&Offset, Range.offset)}) {
    if (!Option->getNumOccurrences())
      continue;
    auto Refuse = [&](const Twine &Reason) {
      return createStringError("--" + Option->ArgStr + ": " + Reason);
    };
    auto Sizes = parseSizes(*Option);
    if (!Sizes)
      return Refuse(toString(Sizes.takeError()));
    if (Range.dims && Sizes->size() != Range.dims)
      return Refuse("expected as many dimensions as --global has");
    if (Option == &LocalSize && is_contained(*Sizes, 0))
      return Refuse("a group cannot be empty");
    Range.dims = Sizes->size();
    copy(*Sizes, Extents);
  }
  return Range;
}
