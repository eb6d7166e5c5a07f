//===- Wrap.h - From a call of a region to its item loops -------*- C++ -*-===//

#ifndef WEFT_CPU_LOOPS_WRAP_H
#define WEFT_CPU_LOOPS_WRAP_H

#include "weft/Target/Lowering.h"

namespace weft {

/// Vectorizes each region and puts it back into its kernel, inside loops over
/// the items. The kernel then runs a whole box.
void wrapInItemLoops(llvm::Module &M, const Lowering &With);

/// Not part of the pipeline: shows the vectorizer's work on its own, by adding
/// a masked and an unmasked step for each kernel that is a single region.
void vectorizeKernels(llvm::Module &M, const Lowering &With);

} // namespace weft

#endif // WEFT_CPU_LOOPS_WRAP_H
