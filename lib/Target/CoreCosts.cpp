//===- CoreCosts.cpp - What operations take on a core ---------------------===//

#include "weft/Target/CoreCosts.h"

using namespace weft;

static constexpr CoreCosts AVX512 = {};

static constexpr CoreCosts AVX = {
    .MaskedLoadFactor = 1.5,
    .MaskedStoreFactor = 3,
    .MaskSplit = 2,
    .Butterfly = 9,
    // With 16 registers, even the values of the inner loop are spilled.
    .Spill = 2.5,
    // Short vectors leave more of the time to the item loop's own instructions.
    .ShortStepMargin = 0.08,
};

static constexpr CoreCosts Neon = {
    .MaskSplit = 2,
    .Butterfly = 9,
    .ShortStepMargin = 0.08,
};

const CoreCosts &weft::getCoreCosts(CoreFamily Family) {
  return Family == CoreFamily::AVX512 ? AVX512
         : Family == CoreFamily::AVX  ? AVX
                                      : Neon;
}
