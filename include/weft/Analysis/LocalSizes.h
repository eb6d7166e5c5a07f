//===- LocalSizes.h - The local size that a kernel suggests -----*- C++ -*-===//

#ifndef WEFT_ANALYSIS_LOCALSIZES_H
#define WEFT_ANALYSIS_LOCALSIZES_H

#include "weft/IR/Kernel.h"

namespace weft {

/// Whether \p Kernel asks for an item's local or global id in \p Dim.
bool usesItemId(llvm::Function &Kernel, unsigned Dim);

/// The local size that \p Kernel seems to have been written for, if its
/// attributes, indices or local arrays tell. That is only a guess. Needs the
/// kernel form, with scalars in registers. Changes no IR.
std::optional<Size3> suggestLocalSize(llvm::Function &Kernel);

} // namespace weft

#endif // WEFT_ANALYSIS_LOCALSIZES_H
