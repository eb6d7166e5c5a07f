//===- LanePatterns.h - Order in scattered lanes ----------------*- C++ -*-===//
//
// Shapes knows only constant strides. The terms of an address show more order
// in what it calls a gather.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CPU_PLAN_LANEPATTERNS_H
#define WEFT_CPU_PLAN_LANEPATTERNS_H

#include "weft/Analysis/Addresses.h"
#include "weft/CPU/Plan/Accesses.h"

namespace weft {

/// The address of \p I, in as many bits as decide it.
Sum decomposeAddress(llvm::Instruction &I, const Access &A);

/// A constant times values that are the same in all lanes.
struct Product {
  int64_t Factor = 1;
  llvm::SmallVector<llvm::Value *, 2> Values;
};

/// For a gather such as `a[id * n + k]`, whose lanes are evenly spaced, the
/// products that add up to the bytes between them, modulo 2^32. Else empty.
llvm::SmallVector<Product, 1> findSpacing(llvm::Instruction &I, const Access &A,
                                          const Shapes &S);

/// A gather such as `a[id ^ gap]`, whose lanes exchange the elements of one
/// vector.
struct Butterfly {
  /// Only the term that is `Index ^ Gap` differs between lanes.
  Sum Address;
  llvm::Value *Index, *Gap;
  /// In wider vectors, the low bits of Index are not the lane's number.
  unsigned MaxWidth;
};
std::optional<Butterfly> findButterfly(llvm::Instruction &I, const Access &A,
                                       const Shapes &S);

/// Whether \p I loads bytes or shorts at offsets from a pointer that all lanes
/// share, and may load the aligned words around them instead.
bool liesInWords(llvm::Instruction &I, const Access &A, const Shapes &S);

/// If each lane walks along a row of its own in the loop that holds \p I, the
/// number of iterations to unroll, so that their accesses make a group. Else 0.
unsigned getRowUnrolling(llvm::Instruction &I, const Access &A, const Shapes &S,
                         const AccessGroups &Groups);

/// Whether the rows of a tile take neighbouring elements in each lane, as they
/// do in a transposition.
bool isAdjacentAcrossRows(llvm::Instruction &I, const Access &A,
                          const Shapes &S);

} // namespace weft

#endif // WEFT_CPU_PLAN_LANEPATTERNS_H
