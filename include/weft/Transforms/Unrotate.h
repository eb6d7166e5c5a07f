//===- Unrotate.h - Strided loops that test at their top --------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_UNROTATE_H
#define WEFT_TRANSFORMS_UNROTATE_H

#include "weft/Target/Optimizer.h"

namespace weft {

/// Moves the test of each loop that counts by more than one back to its header,
/// where it takes the place of the branch around the loop. That is the form in
/// which findStridedLoops knows one.
void unrotateLoops(llvm::Function &F, Optimizer &Passes);

} // namespace weft

#endif // WEFT_TRANSFORMS_UNROTATE_H
