//===- Blocks.h - The blocks that are running -------------------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_BLOCKS_H
#define WEFT_LIB_CUDART_BLOCKS_H

#include <cstdint>

namespace weft::cuda {

/// How many blocks of \p Threads the device's properties call resident on one
/// multiprocessor.
uint64_t getResidentBlocks(uint64_t Threads);

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_BLOCKS_H
