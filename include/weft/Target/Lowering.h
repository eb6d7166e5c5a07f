//===- Lowering.h - What the CPU's passes work with -------------*- C++ -*-===//

#ifndef WEFT_TARGET_LOWERING_H
#define WEFT_TARGET_LOWERING_H

#include "weft/Target/CPU.h"
#include "weft/Target/Optimizer.h"

namespace weft {

struct Lowering {
  const CPUOptions &Options;
  llvm::TargetMachine &Machine;
  Optimizer &Passes;

  /// The width that the options impose, or 0.
  unsigned getForcedWidth() const {
    return Options.Width ? Options.Width : !Options.Optimize;
  }
};

} // namespace weft

#endif // WEFT_TARGET_LOWERING_H
