//===- Vectorize.h - The code of one item to that of many -------*- C++ -*-===//

#ifndef WEFT_CPU_VECTORIZE_VECTORIZE_H
#define WEFT_CPU_VECTORIZE_VECTORIZE_H

#include "weft/CPU/Plan/RegionPlan.h"

namespace weft {

/// Makes a function that runs all the items of \p Plan's tile through \p F.
///
/// \p F returns nothing, has no barrier or alloca, and is in the form that
/// Shapes needs, with simplified loops. If it has sub-group operations, the
/// tile is one sub-group.
///
/// The new function takes the arguments of \p F, which are the same for all
/// items, and its id markers stand for the first item, whose index along the
/// lanes must be a multiple of the width. If \p Masked, the tile is a single
/// vector and a last argument says which lanes, at least one, are active.
llvm::Function *vectorize(llvm::Function &F, const RegionPlan &Plan,
                          bool Masked);

} // namespace weft

#endif // WEFT_CPU_VECTORIZE_VECTORIZE_H
