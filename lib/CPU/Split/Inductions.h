//===- Inductions.h - Counters that all items step alike --------*- C++ -*-===//

#ifndef WEFT_LIB_CPU_SPLIT_INDUCTIONS_H
#define WEFT_LIB_CPU_SPLIT_INDUCTIONS_H

#include "weft/Analysis/Shapes.h"

namespace weft {

/// Rewrites `i = start; i += step`, where only the start differs between items,
/// as `start + k` with a uniform counter k. The index can then be recomputed
/// after a barrier and keeps its stride. Leaves \p S valid for what remains.
void splitInductions(llvm::Loop &L, const Shapes &S);

} // namespace weft

#endif // WEFT_LIB_CPU_SPLIT_INDUCTIONS_H
