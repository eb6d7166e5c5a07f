//===- Passes.h - From mapped kernels to NVVM IR ----------------*- C++ -*-===//

#ifndef WEFT_GPU_NVVM_PASSES_H
#define WEFT_GPU_NVVM_PASSES_H

#include "weft/IR/LaunchKnowledge.h"

namespace weft {

/// Turns a module of mapped kernels into NVVM IR, with no markers left.
void lowerToNVVM(llvm::Module &M);

/// Loads a run of read-only bytes of unknown alignment as the words that hold
/// it. Needs the accesses that are aligned to have been merged.
void loadBytesAsWords(llvm::Function &F);

/// Does arithmetic of 8 and 16 bits in 32. InstCombine would undo it.
void widenNarrowIntegers(llvm::Function &F);

/// Makes one instruction of four terms of a sum that take the bytes of the same
/// words. Needs them to be computed in 32 bits, and leaves the old ones unused.
void sumBytesInWords(llvm::Function &F);

/// Moves the private arrays of each entry that has a fixed block to shared
/// memory, as far as they fit and their addresses are only used for accesses.
void moveArraysToShared(llvm::Module &M);

/// Makes each entry as WEFT_GPU_STARTS_EARLY says. Needs optimization to be
/// over.
void awaitPredecessor(llvm::Module &M);

/// Has each PTX entry fail an assertion on a launch that is not as \p Known
/// says. Needs optimization to be over, which would take the tests to hold.
void guardEntries(llvm::Module &M, const LaunchKnowledge &Known);

} // namespace weft

#endif // WEFT_GPU_NVVM_PASSES_H
