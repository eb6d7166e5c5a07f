//===- GlobalIds.h - Global ids that the source spells out ------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_GLOBALIDS_H
#define WEFT_TRANSFORMS_GLOBALIDS_H

#include "weft/IR/Kernel.h"

namespace weft {

/// Finds the global id in `group * size + local`, and the global size in
/// `groups * size`. A kernel that needs its other ids for nothing else leaves
/// the grouping of its items to the compiler, and has simpler indices.
/// \p WholeGroups and \p LocalSize are what is known of the launch.
void foldGlobalIds(llvm::Function &Kernel, bool WholeGroups,
                   std::optional<Size3> LocalSize);

} // namespace weft

#endif // WEFT_TRANSFORMS_GLOBALIDS_H
