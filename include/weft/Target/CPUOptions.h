//===- CPUOptions.h - Settings of the CPU pipeline --------------*- C++ -*-===//

#ifndef WEFT_TARGET_CPUOPTIONS_H
#define WEFT_TARGET_CPUOPTIONS_H

#include "weft/IR/LaunchKnowledge.h"
#include "weft/Target/PassControls.h"

namespace weft {

constexpr unsigned MaxForcedWidth = 64;

struct CPUOptions {
  /// Items per step: a power of two up to MaxForcedWidth, or 0 to let each
  /// region choose. 1 also turns LLVM's own vectorizers off.
  unsigned Width = 0;
  /// False keeps variables in memory and runs one item at a time, for a
  /// debugger.
  bool Optimize = true;
  /// The runtime refuses another local size, and nothing tests the rest.
  LaunchKnowledge Launch;
  /// If not, the code tests for the facts that it gains from, and has a
  /// fallback.
  bool KnowsFacts = false;
  /// If not 0, every function is cut into pieces of about so many instructions,
  /// however small it is.
  unsigned PieceSize = 0;
  /// How many kernels share the budget for variants, if the module has only
  /// some.
  std::optional<size_t> ProgramKernels;
  /// The text of a plan to follow in place of the cost model's, or empty.
  std::string Plan;

  /// The target. Each one left empty is taken from the module, or from this
  /// machine if the module was made for a GPU or for SPIR.
  std::string Triple;
  std::string CPU;
  std::string Features;

  PassControls Controls;
};

/// Parses the parameters of a pass:
/// `width=8;O0;cpu=znver4`, and those of LaunchKnowledge.
llvm::Expected<CPUOptions> parseCPUOptions(llvm::StringRef Params);

} // namespace weft

#endif // WEFT_TARGET_CPUOPTIONS_H
