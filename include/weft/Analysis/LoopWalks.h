//===- LoopWalks.h - How one item's loop moves through memory ---*- C++ -*-===//

#ifndef WEFT_ANALYSIS_LOOPWALKS_H
#define WEFT_ANALYSIS_LOOPWALKS_H

#include "weft/Analysis/Shapes.h"

namespace weft {

/// The number of times that \p L runs, if its latch counts to a constant.
std::optional<unsigned> getConstantTrips(const llvm::Loop &L);

/// Whether \p L is a long innermost loop whose iterations take neighbouring
/// elements and carry only integer sums, as LLVM's loop vectorizer wants. With
/// \p MayCarry, they may carry anything. Each iteration is \p Copies of those
/// before unrolling.
bool walksContiguously(const llvm::Loop &L, const Variant &Assumed,
                       bool MayBranch, bool MayCarry = false,
                       unsigned Copies = 1);

} // namespace weft

#endif // WEFT_ANALYSIS_LOOPWALKS_H
