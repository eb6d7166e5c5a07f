//===- Heap.h - What kernels allocate ---------------------------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_HEAP_H
#define WEFT_LIB_CUDART_HEAP_H

#include <cstddef>

namespace weft::cuda {

constexpr size_t DefaultHeapSize = size_t(8) << 20;

/// Frees all that kernels have allocated. None may be running.
void resetHeap();

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_HEAP_H
