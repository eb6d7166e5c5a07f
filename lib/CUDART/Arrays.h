//===- Arrays.h - CUDA arrays, the memory of textures -----------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_ARRAYS_H
#define WEFT_LIB_CUDART_ARRAYS_H

#include "Allocation.h"
#include <optional>
#include <vector>

namespace weft::cuda {

/// Its texels lie row by row, without gaps.
struct Array {
  /// Each is at least 1. The depth counts slices, or layers and their faces.
  cudaExtent getSize() const;
  cudaPitchedPtr getTexels() const;

  cudaChannelFormatDesc Format;
  /// As the program gave it, with 0 for an axis that it lacks.
  cudaExtent Extent;
  unsigned Flags;
  std::shared_ptr<Allocation> Memory;
  bool IsLevel = false;
};

/// 0 unless a texture can have this format.
size_t getTexelBytes(const cudaChannelFormatDesc &Format);

std::optional<Array> findArray(cudaArray_const_t Handle);
/// The largest first. Empty for a handle that names no mipmap.
std::vector<Array> findLevels(cudaMipmappedArray_const_t Handle);

/// Frees all arrays. No work may be using them.
void resetArrays();

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_ARRAYS_H
