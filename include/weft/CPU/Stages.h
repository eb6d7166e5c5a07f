//===- Stages.h - The steps of the CPU pipeline -----------------*- C++ -*-===//
//
// They run in the order in which they are declared. Each needs what the one
// before it leaves, and each is also a pass of its own.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CPU_STAGES_H
#define WEFT_CPU_STAGES_H

#include "weft/Target/CPU.h"
#include "weft/Target/Optimizer.h"

namespace weft {

/// What every stage works with.
struct Lowering {
  const CPUOptions &Options;
  llvm::TargetMachine &Machine;
  Optimizer &Passes;

  /// The width that the options impose, or 0.
  unsigned getForcedWidth() const {
    return Options.Width ? Options.Width : !Options.Optimize;
  }
};

using Stage = void (*)(llvm::Module &, const Lowering &);

/// In unoptimized kernels with debug information, notes at the start of each
/// region where the item's variables are, and adds variables for its ids.
void bindVariables(llvm::Module &M, const Lowering &With);

/// Makes each kernel a Variant, or a fast one and a fallback if the options do
/// not say what holds at launch. Rewrites the ids in terms of the item box.
void specializeKernels(llvm::Module &M, const Lowering &With);

/// Optimizes each kernel as the code of one item, without moving or copying a
/// barrier. Splits vectors into their components.
void simplifyKernels(llvm::Module &M, const Lowering &With);

/// Has the functions that were not inlined return structs and vectors of floats
/// as integers, where the calling convention would change their bits.
void returnFloatsAsBits(llvm::Module &M, const Lowering &With);

/// Cuts those that are too large for LLVM to compile quickly into pieces.
void cutLargeHelpers(llvm::Module &M, const Lowering &With);

/// Moves the large variables of those functions from the stack to the arena.
void moveCallFrames(llvm::Module &M, const Lowering &With);

/// After barriers with members, has all items read local memory before any
/// overwrites it, where a GPU's timing would.
void protectBroadcasts(llvm::Module &M, const Lowering &With);

/// Where lock step may keep an item from one that it has to meet or waits for,
/// adds tests, and a copy of the kernel to go on in if one fails. No call has
/// members afterwards.
void allowIndependentItems(llvm::Module &M, const Lowering &With);

/// Adds barriers where regions would otherwise overlap, or where the items are
/// better run inside a loop than around it. Each barrier then ends its block.
void placeBarriers(llvm::Module &M, const Lowering &With);

/// Moves each region into a function for one item. What is left of the kernel
/// calls these in turn, and a call stands for running all items of the box.
void splitAtBarriers(llvm::Module &M, const Lowering &With);

/// Vectorizes each region and puts it back into its kernel, inside loops over
/// the items. The kernel then runs a whole box.
void wrapInItemLoops(llvm::Module &M, const Lowering &With);

/// Replaces the variants of each kernel with one entry and its descriptor.
void emitEntries(llvm::Module &M, const Lowering &With);

/// Turns what bindVariables noted into debug information of the entries.
void declareVariables(llvm::Module &M, const Lowering &With);

/// Adds what lasts for a whole call of an entry: the floating-point mode and
/// the tables of tallies.
void finishEntries(llvm::Module &M, const Lowering &With);

/// Cuts the entries that are too large for LLVM to compile quickly into pieces.
/// From here on each piece counts as an entry.
void cutLargeEntries(llvm::Module &M, const Lowering &With);

/// Optimizes the entries, for the code generator.
void cleanUpEntries(llvm::Module &M, const Lowering &With);

/// Not part of the pipeline: shows the vectorizer's work on its own, by adding
/// a masked and an unmasked step for each kernel that is a single region.
void vectorizeKernels(llvm::Module &M, const Lowering &With);

/// Retargets \p M and runs \p Stages on it, unless it has no kernel.
class CPULoweringPass : public llvm::PassInfoMixin<CPULoweringPass> {
public:
  /// All the stages.
  explicit CPULoweringPass(CPUOptions Options);
  CPULoweringPass(CPUOptions Options, Stage Only)
      : Options(std::move(Options)), Stages{Only} {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  CPUOptions Options;
  llvm::SmallVector<Stage> Stages;
};

} // namespace weft

#endif // WEFT_CPU_STAGES_H
