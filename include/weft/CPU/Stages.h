//===- Stages.h - The steps of the CPU pipeline -----------------*- C++ -*-===//
//
// lib/Pipelines/Passes.def has their names and their order.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CPU_STAGES_H
#define WEFT_CPU_STAGES_H

#include "weft/Target/Lowering.h"

namespace weft {

/// In unoptimized kernels with debug information, notes at the start of each
/// region where the item's variables are, and adds variables for its ids.
void bindVariables(llvm::Module &M, const Lowering &With);

/// Makes each kernel a Variant, or a fast one and a fallback if the options do
/// not say what holds at launch. Rewrites the ids in terms of the item box.
void specializeKernels(llvm::Module &M, const Lowering &With);

/// Vectorizes each region and puts it back into its kernel, inside loops over
/// the items. The kernel then runs a whole box.
void wrapInItemLoops(llvm::Module &M, const Lowering &With);

/// Replaces the variants of each kernel with one entry and its descriptor.
void emitEntries(llvm::Module &M, const Lowering &With);

/// Turns what bindVariables noted into debug information of the entries.
void declareVariables(llvm::Module &M, const Lowering &With);

/// Not part of the pipeline: shows the vectorizer's work on its own, by adding
/// a masked and an unmasked step for each kernel that is a single region.
void vectorizeKernels(llvm::Module &M, const Lowering &With);

} // namespace weft

#endif // WEFT_CPU_STAGES_H
