//===- Schedule.h - How a region's items are run ----------------*- C++ -*-===//

#ifndef WEFT_CPU_PLAN_SCHEDULE_H
#define WEFT_CPU_PLAN_SCHEDULE_H

#include "weft/Analysis/Guards.h"

namespace weft {

/// What the choice of a schedule depends on in a CPU.
struct VectorUnit {
  unsigned Bits = 128;
  unsigned Registers = 16;
  /// Masks have registers of their own, and masked accesses are cheap.
  bool HasMasks = false;
  /// Of words and wider elements, each faster than one lane at a time.
  bool HasMaskedLoads = false, HasMaskedStores = false, HasGathers = false;
  /// Vectors convert between 64-bit integers and doubles.
  bool ConvertsLongs = false;
  /// Memory is protected in aligned pieces of at least this size. 0 if unknown.
  unsigned PageBytes = 0;
};

/// A function attribute: the most words that the target's VPERMD moves.
constexpr llvm::StringLiteral X86PermuteWords = "weft-x86-permute-words";
/// A function attribute: vectors convert between 64-bit integers and doubles.
constexpr llvm::StringLiteral ConvertsLongs = "weft-converts-longs";

struct Schedule {
  Tile Step;
  /// The dimensions that need a loop. Along the others, all items would do the
  /// very same.
  std::array<bool, 3> Loops = {};
  /// Completes "because ...".
  llvm::StringRef Reason;
  /// The region's own loops are left to LLVM's vectorizer.
  bool VectorizeInside = false;

  void print(llvm::raw_ostream &OS) const;
};

/// Picks the tile that should run \p Region fastest. \p ForcedWidth is 0 or the
/// width to use wherever the region's meaning allows it. Changes no IR.
Schedule chooseSchedule(llvm::Function &Region, const VectorUnit &Unit,
                        unsigned ForcedWidth, const ExpectedItems &Items = {});

} // namespace weft

#endif // WEFT_CPU_PLAN_SCHEDULE_H
