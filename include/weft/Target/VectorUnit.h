//===- VectorUnit.h - What a CPU's vectors can do ---------------*- C++ -*-===//

#ifndef WEFT_TARGET_VECTORUNIT_H
#define WEFT_TARGET_VECTORUNIT_H

namespace weft {

struct CoreCosts;

/// The target of the CPU pipeline, as a value. getVectorUnit makes one.
struct VectorUnit {
  unsigned Bits = 128;
  unsigned Registers = 16;
  /// Masks have registers of their own, and masked accesses are cheap.
  bool HasMasks = false;
  /// Of words and wider elements, each faster than one lane at a time.
  bool HasMaskedLoads = false, HasMaskedStores = false, HasGathers = false;
  /// Vectors convert between 64-bit integers and doubles.
  bool ConvertsLongs = false;
  /// The most words that x86's VPERMD moves, or 0 if there is none.
  unsigned PermuteWords = 0;
  /// Memory is protected in aligned pieces of at least this size. 0 if unknown.
  unsigned PageBytes = 0;
  const CoreCosts *Costs = nullptr;

  /// The 32-bit lanes of a register.
  unsigned getWords() const { return Bits / 32; }
};

} // namespace weft

#endif // WEFT_TARGET_VECTORUNIT_H
