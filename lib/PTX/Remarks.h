//===- Remarks.h - What the PTX pipeline tells of a kernel ------*- C++ -*-===//

#ifndef WEFT_LIB_PTX_REMARKS_H
#define WEFT_LIB_PTX_REMARKS_H

#include "Plan.h"

namespace weft {

/// Emits remarks of the pass "weft", with these names and arguments:
///
///   Mapping     Mapping, Units, Tile, Block, ItemsPerThread, ThreadsPerItem,
///               SharedBytes, Reason
///   Coalescing  Operation, Buffer, Bytes, Segments, BestSegments, and Stride if
///               it is constant. A segment is 128 bytes, counted for a warp of
///               adjacent items. Without a stride, Segments is the worst case.
///   Divergence  Kind ("branch" or "loop")
void emitRemarks(llvm::Function &Kernel, const MappingPlan &Plan,
                 llvm::ArrayRef<BufferAccess> Accesses);

} // namespace weft

#endif // WEFT_LIB_PTX_REMARKS_H
