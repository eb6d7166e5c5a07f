//===- RareUpdates.h - Searches that skip what changes nothing --*- C++ -*-===//

#ifndef WEFT_LIB_CPU_LOOPS_RAREUPDATES_H
#define WEFT_LIB_CPU_LOOPS_RAREUPDATES_H

#include "weft/Target/Optimizer.h"

namespace weft {

/// For a region whose items run one at a time. Gives each long search for an
/// extreme a test, which LLVM's vectorizer can take, for the blocks of
/// iterations that find nothing. Needs loops in simplified form, and leaves the
/// region to be tidied if it returns true.
bool skipBlocksWithoutUpdates(llvm::Function &Region, Optimizer &Passes);

} // namespace weft

#endif // WEFT_LIB_CPU_LOOPS_RAREUPDATES_H
