//===- KernelEffects.h - What a kernel does to memory -----------*- C++ -*-===//
//
// Every question about what a kernel reads, writes or lets others see is
// answered here, for any target. What cannot be seen counts as the worst case.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_ANALYSIS_KERNELEFFECTS_H
#define WEFT_ANALYSIS_KERNELEFFECTS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Instructions.h"

namespace weft {

struct Footprint;

/// An instruction that reads or writes memory at one of its operands.
struct PointerUse {
  llvm::Instruction *Site;
  llvm::Value *Pointer;
  bool Writes;
};

/// What happens through one pointer parameter, or to one program-scope
/// variable, and through the pointers that are computed from it.
struct PointerEffects {
  bool Read = false;
  bool Written = false;
  /// A copy of the parameter may get out of sight, and come back as an unknown
  /// pointer.
  bool Escapes = false;
  /// If all accesses are read-modify-writes in the kernel itself, these.
  llvm::SmallVector<llvm::AtomicRMWInst *, 0> OnlyUpdates;
  llvm::SmallVector<PointerUse, 0> Accesses;
};

/// The effects of a kernel and of all that it calls, outside its own private
/// and local variables.
struct KernelEffects {
  /// Has every pointer parameter, and the variables that are accessed and are
  /// not constant.
  llvm::MapVector<const llvm::Value *, PointerEffects> Pointers;
  /// There are accesses through pointers of unknown origin, such as those that
  /// were loaded from memory. They may reach any buffer, whatever the launch
  /// says of its arguments.
  bool UnknownReads = false, UnknownWrites = false;
  /// A call may lead anywhere. All the other flags are then set too.
  bool UnknownCalls = false;
  /// It may trap, or call the host's code, as `printf` and `malloc` do.
  bool CallsOut = false;
  /// It reads a constant that the host sets, such as CUDA's `__constant__`.
  bool ReadsUploadedConstants = false;

  /// Another item's store may become visible while an item runs.
  bool Synchronizes = false;
  /// An item reads what another may be changing, atomically or as volatile.
  bool Polls = false;
  /// It does so in memory that threads outside its group can reach.
  bool PollsOutside = false;
  /// A thread outside the group may rely on the order of an item's accesses:
  /// there is a fence, an ordered atomic, or an atomic or volatile store.
  bool OrdersAccesses = false;
  /// The same, but for swaps that promise no order, of which locks are made.
  bool OrdersWithoutSwaps = false;
  /// A loop may wait for another item.
  bool MayWait = false;

  /// Whether nothing is written to what \p Param points to, except through
  /// another parameter.
  bool isNeverWritten(const llvm::Argument &Param) const;
  /// Whether each access is known to go through one parameter or another, or to
  /// a constant. Only then do disjoint arguments mean disjoint accesses: the
  /// host can put an argument's address in a buffer, or pass a variable's.
  bool usesOnlyParameters() const;
  /// Bounds the accesses to buffers of \p Kernel, whose effects these are. That
  /// takes longer than all the rest. Needs the ids to be the source's still.
  Footprint findFootprint(llvm::Function &Kernel) const;

  void print(llvm::raw_ostream &OS) const;
};

/// Needs flat pointers, and the builtins to be linked. Changes no IR.
KernelEffects findEffects(llvm::Function &Kernel);

/// Whether \p I, apart from the body of a function that it names, may make
/// another item's stores visible. Even relaxed atomics and volatile accesses
/// count, because OpenCL 1 and CUDA programs build locks and flags from them.
bool synchronizes(const llvm::Instruction &I);

} // namespace weft

#endif // WEFT_ANALYSIS_KERNELEFFECTS_H
