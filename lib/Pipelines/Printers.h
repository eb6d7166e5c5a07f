//===- Printers.h - The analyses, for a reader ------------------*- C++ -*-===//

#ifndef WEFT_LIB_PIPELINES_PRINTERS_H
#define WEFT_LIB_PIPELINES_PRINTERS_H

#include "weft/Target/Lowering.h"

namespace weft {

/// Each of these is a stage that prints to stderr. It first puts the control
/// flow into the form that the analysis needs.
void printEffects(llvm::Module &M, const Lowering &With);
void printShapes(llvm::Module &M, const Lowering &With);
void printRegions(llvm::Module &M, const Lowering &With);
void printContext(llvm::Module &M, const Lowering &With);
void printGuards(llvm::Module &M, const Lowering &With);
void printLoopOrder(llvm::Module &M, const Lowering &With);
void printAccesses(llvm::Module &M, const Lowering &With);
void printSchedule(llvm::Module &M, const Lowering &With);
void printSummary(llvm::Module &M, const Lowering &With);

} // namespace weft

#endif // WEFT_LIB_PIPELINES_PRINTERS_H
