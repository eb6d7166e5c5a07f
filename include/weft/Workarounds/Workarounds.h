//===- Workarounds.h - IR that LLVM 22 handles badly ------------*- C++ -*-===//
//
// Each has a file that describes the fault, and names the test that reproduces
// it.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_WORKAROUNDS_WORKAROUNDS_H
#define WEFT_WORKAROUNDS_WORKAROUNDS_H

#include "weft/Target/Optimizer.h"
#include "llvm/IR/Module.h"

namespace weft {

// For the CPU.

/// Compares and subtracts vectors of pointers as integers. Must precede
/// InstCombine.
void compareAddressesAsIntegers(llvm::Function &F);

/// Keeps LLVM's vectorizer, now and in any later pipeline, from the loops whose
/// counters wrap in other than 32 bits.
void keepNarrowWrapsScalar(llvm::Function &F, Optimizer &Passes);

/// Between these two, InstCombine leaves each masked load where it is.
void pinMaskedLoads(llvm::Function &F);
void unpinMaskedLoads(llvm::Function &F);

/// Makes a plain store of a masked one whose mask is one constant lane.
void scalarizeSingleLaneStores(llvm::Function &F);

/// Makes opaque each vector of longs that extends reinterpreted words.
void hideExtendedBits(llvm::Function &F);

/// Freezes each variable index into a vector that may be poison.
void freezeLaneIndices(llvm::Function &F);

/// Bounds the accesses that the code generator schedules together.
void fenceLongBlocks(llvm::Function &F);

/// For unoptimized code: keeps the code generator from narrowing loads.
void keepVectorLoadsWhole(llvm::Function &F);

// For PTX.

/// Counts every GEP in bytes. Must precede the load and store vectorizer.
void scaleIndices(llvm::Function &F);

/// Rewrites the atomic updates whose order or scope the code generator would
/// drop. Needs NVPTX's scopes, and gains from address spaces being inferred.
void spellOutOrderedUpdates(llvm::Function &F);

/// Gives the vectors in initializers a power of two of elements.
void padConstantVectors(llvm::Module &M);

/// Keeps the code generator from widening index arithmetic that may wrap. Even
/// EarlyCSE would undo it.
void hideWrappingIndices(llvm::Function &F);

/// Gives every register a value on every path.
void defineAllPhiInputs(llvm::Function &F);

/// Must precede each inference of address spaces, the code generator's too.
void keepMixedPointersGeneric(llvm::Function &F);

/// Keeps NVIDIA's assembler from converting a float whose bits are stored in
/// part. Needs the stores that the code generator will see.
void separateStoresFromFloats(llvm::Function &F);

} // namespace weft

#endif // WEFT_WORKAROUNDS_WORKAROUNDS_H
