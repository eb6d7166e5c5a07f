//===- Regions.h - The code between barriers --------------------*- C++ -*-===//

#ifndef WEFT_ANALYSIS_REGIONS_H
#define WEFT_ANALYSIS_REGIONS_H

#include "weft/Analysis/Shapes.h"

namespace weft {

/// All that can run from one barrier, or from the start, to the next barriers.
/// Regions may overlap.
struct Region {
  /// Null for the first region.
  llvm::CallInst *Barrier = nullptr;
  /// The first is where the region starts.
  llvm::SmallSetVector<llvm::BasicBlock *, 8> Blocks;
  /// For each block that ends at a barrier, the region that follows.
  llvm::SmallMapVector<llvm::BasicBlock *, unsigned, 2> Exits;
  bool Returns = false;
  /// Some items may be elsewhere when it runs: returned, as a rule.
  bool IsPartial = false;

  llvm::BasicBlock &getEntry() const { return *Blocks.front(); }
};

using Regions = llvm::SmallVector<Region, 0>;

bool hasBarrier(const llvm::BasicBlock *BB);

/// Lists the regions in the order of \p S's frontiers, so that when items wait
/// at several barriers, the earliest goes first. Needs each barrier to be
/// followed by a branch to a block that has no other predecessor.
Regions findRegions(llvm::Function &Kernel, const Shapes &S);

void printRegions(llvm::raw_ostream &OS, const Regions &All);

} // namespace weft

#endif // WEFT_ANALYSIS_REGIONS_H
