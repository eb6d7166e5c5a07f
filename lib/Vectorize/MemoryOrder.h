//===- MemoryOrder.h - Short vectors that need no transposition -*- C++ -*-===//
//
// Code such as `y[i] = a * x[i]` on float4 treats all components alike, and
//
//   interleave(f(deinterleave(X))) = f(X)
//
// so it can work on the vectors as they lie in memory.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_VECTORIZE_MEMORYORDER_H
#define WEFT_LIB_VECTORIZE_MEMORYORDER_H

#include "Interleave.h"
#include <map>

namespace weft {

/// Transposes as Interleave.h does, but remembers where elements came from.
class MemoryOrder {
public:
  Vectors deinterleave(llvm::IRBuilderBase &B, const Vectors &InMemory);
  Vectors interleave(llvm::IRBuilderBase &B, const Vectors &Elements);

private:
  bool isKnown(const Vectors &Elements, unsigned &Budget) const;
  Vectors recompute(llvm::IRBuilderBase &B, const Vectors &Elements) const;

  /// The vectors in memory, by their elements.
  std::map<Vectors, Vectors> Sources;
};

} // namespace weft

#endif // WEFT_LIB_VECTORIZE_MEMORYORDER_H
