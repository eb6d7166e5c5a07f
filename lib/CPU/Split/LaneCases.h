//===- LaneCases.h - A state machine's cases as scalar code -----*- C++ -*-===//

#ifndef WEFT_LIB_CPU_SPLIT_LANECASES_H
#define WEFT_LIB_CPU_SPLIT_LANECASES_H

#include "weft/IR/Variant.h"

namespace weft {

/// A switch on a uniform value whose cases the active lanes of a sub-group run
/// one after another, in a function of its own.
class LaneCases {
public:
  /// The switch is emitted at the end of \p From, and goes on to \p To.
  LaneCases(llvm::BasicBlock &From, llvm::BasicBlock &To);

  /// Cuts \p BB into blocks that \p admits takes or refuses as a whole.
  static void isolateLockStep(llvm::BasicBlock &BB);
  /// Whether the lanes can run a copy of \p BB in turn. An address of private
  /// memory escapes by that, unless \p KeepsPrivateMemory refuses the block.
  static bool admits(llvm::BasicBlock &BB, bool KeepsPrivateMemory);

  /// \p Case is one block, which must end with a branch to getCaseEnd().
  void add(llvm::ConstantInt *Number, llvm::BasicBlock &Case);
  llvm::BasicBlock *getCaseEnd() const { return Latch; }

  /// Makes the function. Every item must have passed \p Setup by the time that
  /// it comes to the switch.
  void finish(llvm::Value *Condition, llvm::Instruction &Setup);

private:
  void passPrivateAddresses(llvm::Instruction &Setup);
  void packItemVariables();
  void passMarkers();
  void passLocalVariables();

  llvm::Function &Kernel;
  llvm::IRBuilder<> B;
  /// Only the first active lane comes here, and does the work of all.
  llvm::BasicBlock *Caller;
  llvm::BasicBlock *Latch;
  /// The distance from that lane to the running one.
  llvm::Value *Distance;
  llvm::SwitchInst *Switch;
  /// The blocks of the function to be, with its first in front.
  llvm::SmallSetVector<llvm::BasicBlock *, 16> Blocks;
};

} // namespace weft

#endif // WEFT_LIB_CPU_SPLIT_LANECASES_H
