//===- MemoryPools.h - Accounts of what streams allocate --------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_MEMORYPOOLS_H
#define WEFT_LIB_CUDART_MEMORYPOOLS_H

#include "Allocation.h"

namespace weft::cuda {

/// Whether they ask for the one kind of memory that a pool or a graph can have.
cudaError_t checkPoolProperties(const cudaMemPoolProps &Properties);

bool isPool(cudaMemPool_t Handle);
/// Counts \p Memory as in use in the pool, for as long as it lives.
void chargePool(cudaMemPool_t Handle, Allocation &Memory);

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_MEMORYPOOLS_H
