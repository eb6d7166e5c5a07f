//===- Spread.h - Several threads for one item's loop -----------*- C++ -*-===//
//
// An item that walks a run of memory of its own has the lanes of a warp far
// apart. If the iterations are independent, neighbouring lanes can take
// neighbouring iterations of one item instead, and their accesses coalesce.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_GPU_MAP_SPREAD_H
#define WEFT_LIB_GPU_MAP_SPREAD_H

#include "Accesses.h"

namespace weft {

struct SpreadLoop {
  llvm::BasicBlock *Preheader, *Header, *Latch, *Exit;
  uint64_t Trips;
  /// Every phi of the header, with what an iteration adds to it.
  llvm::SmallVector<std::pair<llvm::PHINode *, llvm::APInt>, 2> Inductions;
};

/// Finds a loop with a known number of independent iterations, which holds all
/// of the kernel's effects and walks memory that is not coalesced now. Needs
/// disjoint buffers. Changes no IR.
std::optional<SpreadLoop> findSpreadLoop(llvm::Function &Kernel,
                                         llvm::ArrayRef<BufferAccess> Accesses,
                                         llvm::FunctionAnalysisManager &FAM);

/// Leaves \p L with the iterations \p Lane, \p Lane + \p Lanes and so on.
/// \p Lanes is at most its trip count.
void spreadLoop(const SpreadLoop &L, llvm::Value *Lane, unsigned Lanes);

} // namespace weft

#endif // WEFT_LIB_GPU_MAP_SPREAD_H
