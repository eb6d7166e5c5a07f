//===- MemoryOrder.h - Short vectors that need no transposition -*- C++ -*-===//
//
// Code such as `sum += w * x[i]` on float4 treats all components alike, and
//
//   interleave(f(deinterleave(X))) = f(X)
//
// so it can work on the vectors as they lie in memory.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CPU_VECTORIZE_MEMORYORDER_H
#define WEFT_LIB_CPU_VECTORIZE_MEMORYORDER_H

#include "Interleave.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/ValueHandle.h"

namespace weft {

/// Transposes as Interleave.h does, and keeps a record.
class Transpositions {
public:
  Vectors deinterleave(VectorBuilder &B, const Vectors &InMemory);
  Vectors interleave(VectorBuilder &B, const Vectors &Elements);

  /// Computes what is stored in memory's order, if that saves shuffles. Needs
  /// \p F to be finished, and leaves dead code.
  void cancel(llvm::Function &F, const llvm::DominatorTree &DT,
              const VectorUnit &Unit) const;

private:
  using Handles = llvm::SmallVector<llvm::WeakTrackingVH, 4>;
  struct Record {
    Handles Elements, InMemory;
  };
  std::vector<Record> Loaded, Stored;
  /// The instructions that interleave what is stored.
  Handles Shuffles;
};

} // namespace weft

#endif // WEFT_LIB_CPU_VECTORIZE_MEMORYORDER_H
