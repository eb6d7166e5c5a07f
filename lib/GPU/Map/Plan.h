//===- Plan.h - How a kernel's work is shared out ---------------*- C++ -*-===//

#ifndef WEFT_LIB_GPU_MAP_PLAN_H
#define WEFT_LIB_GPU_MAP_PLAN_H

#include "Spread.h"
#include "weft/GPU/Map/Launcher.h"

namespace weft {

struct MappingPlan {
  Launcher Launch;
  /// The items that a thread runs in step. With free items they are its tile,
  /// which a loop runs if this is 1.
  unsigned Copies = 1;
  /// Otherwise they are runs of this many adjacent items of its group, and the
  /// block's threads take runs in turn.
  unsigned Run = 1;
  /// The loop that the threads of one item share, if it has several.
  std::optional<SpreadLoop> Spread;
  /// The most that a thread may have, or 0 to leave it to the assembler.
  unsigned Registers = 0;
  llvm::StringRef Reason = "it was asked for";
};

/// Follows \p Options where they give a mapping, and otherwise chooses from the
/// kernel's accesses and from how many threads the launch leaves room for.
/// Needs a kernel with one return, its loops in LCSSA form. Changes no IR.
MappingPlan planMapping(llvm::Function &Kernel, const PTXOptions &Options,
                        llvm::ArrayRef<BufferAccess> Accesses,
                        llvm::FunctionAnalysisManager &FAM);

} // namespace weft

#endif // WEFT_LIB_GPU_MAP_PLAN_H
