//===- Allocation.h - The memory that CUDA knows of -------------*- C++ -*-===//

#ifndef WEFT_LIB_CUDA_ALLOCATION_H
#define WEFT_LIB_CUDA_ALLOCATION_H

#include <cuda_runtime_api.h>

namespace weft::cuda {

/// What lies at an address.
struct Extent {
  cudaMemoryType Type = cudaMemoryTypeUnregistered;
  /// The bytes from there to the end of the allocation or variable.
  size_t Size = ~size_t(0);
  bool IsVariable = false;
};

Extent findExtent(const void *Address);

/// Frees all but variables. Nothing may be using the memory.
void freeAllocations();

/// Makes later allocations no larger than asked for, so that checked mode sees
/// each access beyond one.
void dropMargins();

} // namespace weft::cuda

#endif // WEFT_LIB_CUDA_ALLOCATION_H
