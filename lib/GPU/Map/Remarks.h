//===- Remarks.h - What the PTX pipeline tells of a kernel ------*- C++ -*-===//

#ifndef WEFT_LIB_GPU_MAP_REMARKS_H
#define WEFT_LIB_GPU_MAP_REMARKS_H

#include "Plan.h"

namespace weft {

/// Reports the mapping, how well each access to a buffer coalesces, and the
/// branches at which a warp may diverge. A warp is taken to be 32 items that
/// are adjacent in x.
void emitRemarks(llvm::Function &Kernel, const MappingPlan &Plan,
                 llvm::ArrayRef<BufferAccess> Accesses);

} // namespace weft

#endif // WEFT_LIB_GPU_MAP_REMARKS_H
