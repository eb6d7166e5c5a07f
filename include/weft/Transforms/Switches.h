//===- Switches.h - Large switches as trees of small ones -------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_SWITCHES_H
#define WEFT_TRANSFORMS_SWITCHES_H

#include "llvm/IR/Function.h"

namespace weft {

/// Replaces each switch of many cases with a search for a switch of few.
void splitLargeSwitches(llvm::Function &F);

} // namespace weft

#endif // WEFT_TRANSFORMS_SWITCHES_H
