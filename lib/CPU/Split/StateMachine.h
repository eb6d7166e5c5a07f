//===- StateMachine.h - A copy in which items go their own ways -*- C++ -*-===//

#ifndef WEFT_LIB_CPU_SPLIT_STATEMACHINE_H
#define WEFT_LIB_CPU_SPLIT_STATEMACHINE_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/BasicBlock.h"

namespace weft {

using BlockList = llvm::SmallSetVector<llvm::BasicBlock *, 8>;

/// The blocks of a kernel that its state machine treats specially.
struct MachinePlan {
  /// Where items may come over from the kernel's own code. None has a phi.
  BlockList Entrances;
  /// Those that follow a barrier of the source. Other barriers are dropped.
  BlockList AfterBarriers;
  /// The headers of the loops that may wait for another item.
  BlockList SpinLoops;
  /// Those that no lane may run while another of its sub-group spins.
  BlockList Joint;
  /// Whether the kernel is laid out in sub-groups.
  bool HasSubGroups = false;
  /// Whether a sub-group's lanes take turns in the blocks that allow it.
  bool ByLane = false;
  /// Whether the copy replaces the kernel's own code.
  bool IsOnlyCode = false;
};

/// Adds a copy of all that \p Plan's entrances lead to. For each entrance,
/// returns a block that takes an item from there into the copy. No item runs in
/// the copy before all that have not returned are in it.
///
/// Needs loops in simplified form. Each barrier must end its block, and each
/// call that waits for members must start one.
llvm::SmallVector<llvm::BasicBlock *> addStateMachine(llvm::Function &Kernel,
                                                      const MachinePlan &Plan);

} // namespace weft

#endif // WEFT_LIB_CPU_SPLIT_STATEMACHINE_H
