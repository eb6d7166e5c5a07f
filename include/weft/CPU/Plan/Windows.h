//===- Windows.h - Gathers from a few vectors' worth of memory --*- C++ -*-===//
//
// The lanes of `a[x / 2]`, of a resampled image or of a small table read from a
// short stretch of memory. Loading all of it and permuting that is several
// times as fast as a gather.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CPU_PLAN_WINDOWS_H
#define WEFT_CPU_PLAN_WINDOWS_H

#include "weft/CPU/Plan/LanePatterns.h"
#include "weft/Target/VectorUnit.h"

namespace weft {

struct Window {
  /// Of the first element of the access's group. It starts from a pointer that
  /// all lanes share.
  Sum Address;
  /// The words of a constant table. If there are none, the window moves with
  /// the index, and only a test at run time shows that it holds all lanes.
  llvm::SmallVector<llvm::Constant *, 0> Table;
  /// Lanes read whole words, and lie whole words apart.
  bool IsInWords = false;
  unsigned MaxWidth = 0;

  bool suits(unsigned Width) const { return Width >= 8 && Width <= MaxWidth; }
  /// How many vectors of words a window that moves has.
  unsigned getVectors() const { return IsInWords ? 2 : 1; }
  /// The permutations that fetch \p Members elements of \p Size bytes.
  unsigned countLookups(unsigned Members, unsigned Size) const {
    return IsInWords ? llvm::divideCeil(Members * Size, 4) : Members;
  }
};

/// Finds none unless the target can permute a vector of words.
std::optional<Window> findWindow(const AccessGroup &Group, const Access &A,
                                 const Shapes &S, const VectorUnit &Unit);

} // namespace weft

#endif // WEFT_CPU_PLAN_WINDOWS_H
