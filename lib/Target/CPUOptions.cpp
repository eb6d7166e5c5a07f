//===- CPUOptions.cpp - Settings of the CPU pipeline ----------------------===//

#include "weft/Target/CPUOptions.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace weft;

static bool parseLocalSize(StringRef Text, Size3 &Size) {
  auto Parts = to_vector(split(Text, 'x'));
  uint64_t Items = 1;
  for (auto [Extent, Part] : zip(Size, Parts))
    if (!to_integer(Part, Extent) || !Extent ||
        (Items *= Extent) > WEFT_MAX_GROUP_ITEMS)
      return false;
  return Parts.size() <= 3;
}

Expected<CPUOptions> weft::parseCPUOptions(StringRef Params) {
  CPUOptions Options;
  for (StringRef Param : split(Params, ';')) {
    auto [Name, Text] = Param.split('=');
    auto Refuse = [&](const Twine &Expected) {
      return createStringError("invalid '" + Param + "': expected " + Expected);
    };
    if (Name == "width") {
      if (!to_integer(Text, Options.Width) || !isPowerOf2_32(Options.Width) ||
          Options.Width > MaxForcedWidth)
        return Refuse("a power of two up to " + Twine(MaxForcedWidth));
    } else if (Name == "local") {
      if (!parseLocalSize(Text, Options.LocalSize.emplace(Size3{1, 1, 1})))
        return Refuse("X[xY[xZ]] with at most " + Twine(WEFT_MAX_GROUP_ITEMS) +
                      " items");
    } else if (Name == "facts") {
      if (!to_integer(Text, Options.Facts.emplace()))
        return Refuse("a number");
    } else if (Name == "pieces") {
      if (!to_integer(Text, Options.PieceSize) || Options.PieceSize < 16 ||
          Options.PieceSize > 16384)
        return Refuse("a number from 16 to 16384");
    } else if (Name == "plan") {
      Options.Plan = Text;
    } else if (Name == "triple") {
      Options.Triple = Text;
    } else if (Name == "cpu") {
      Options.CPU = Text;
    } else if (Param == "O0") {
      Options.Optimize = false;
    } else if (!Param.empty()) {
      return Refuse("width, local, facts, pieces, plan, triple, cpu or O0");
    }
  }
  return Options;
}
