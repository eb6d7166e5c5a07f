// The options that a binary keeps must mean the same when parsed alone.

#include "weft/Frontend/BuildOptions.h"

using namespace llvm;
using namespace weft;

static auto getLowering(const BuildOptions &O) {
  return std::tuple(O.Width, O.Mapping, O.Optimize, O.Debug, O.Check);
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  auto All =
      expectedToOptional(parseBuildOptions(splitBuildOptions({Data, Size})));
  if (!All)
    return 0;
  auto Kept = expectedToOptional(parseBuildOptions(All->LoweringArgs));
  if (!Kept || getLowering(*All) != getLowering(*Kept))
    std::abort();
  return 0;
}
