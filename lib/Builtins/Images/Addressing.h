//===- Addressing.h - From coordinates to pixels ----------------*- C++ -*-===//

#ifndef WEFT_LIB_BUILTINS_IMAGES_ADDRESSING_H
#define WEFT_LIB_BUILTINS_IMAGES_ADDRESSING_H

#include "AccessBuilder.h"

namespace weft::builtins {

/// A place along one axis that a read takes part of its value from.
struct Tap {
  /// The nearest pixel of the image. Unless IsInside, the tap is on the border.
  llvm::Value *Index, *IsInside;
  /// Null if this tap is the only one.
  llvm::Value *Weight = nullptr;
};

using Taps = llvm::SmallVector<Tap, 2>;

/// The one or two taps of \p Sampler along \p Axis, which has \p Size pixels.
Taps findTaps(AccessBuilder &B, llvm::Value *Sampler, bool IsLinear,
              unsigned Axis, llvm::Value *Coordinate, llvm::Value *Size);

/// The layer of an array that \p Coordinate selects.
Tap findLayer(AccessBuilder &B, llvm::Value *Coordinate, llvm::Value *Layers);

} // namespace weft::builtins

#endif // WEFT_LIB_BUILTINS_IMAGES_ADDRESSING_H
