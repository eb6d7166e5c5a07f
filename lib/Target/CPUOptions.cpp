//===- CPUOptions.cpp - Settings of the CPU pipeline ----------------------===//

#include "weft/Target/CPUOptions.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace weft;

Expected<CPUOptions> weft::parseCPUOptions(StringRef Params) {
  CPUOptions Options;
  for (StringRef Param : split(Params, ';')) {
    auto [Name, Text] = Param.split('=');
    auto Refuse = [&](const Twine &Expected) {
      return createStringError("invalid '" + Param + "': expected " + Expected);
    };
    Expected<bool> OfLaunch = Options.Launch.parseOption(Param);
    if (!OfLaunch)
      return createStringError("invalid '" + Param +
                               "': " + toString(OfLaunch.takeError()));
    if (*OfLaunch) {
      Options.KnowsFacts |= Name == "facts";
    } else if (Name == "width") {
      if (!to_integer(Text, Options.Width) || !isPowerOf2_32(Options.Width) ||
          Options.Width > MaxForcedWidth)
        return Refuse("a power of two up to " + Twine(MaxForcedWidth));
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
      return Refuse("width, local, facts, global, argN, items, share, pieces, "
                    "plan, triple, cpu or O0");
    }
  }
  return Options;
}
