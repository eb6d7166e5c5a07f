// Finds launches whose items each keep to memory of their own. Nothing here
// needs a driver.

#ifndef WEFT_RUNTIME_CUDA_ELEMENTWISE_H
#define WEFT_RUNTIME_CUDA_ELEMENTWISE_H

#include "Launch.h"

#include <array>

namespace weft::rt::cuda {

/// The item at `Id`, counted from the launch's offset, may touch `Bytes` at
/// `Pointer + First + Steps . Id`.
struct AffineAccess {
  uintptr_t Pointer;
  std::array<int64_t, 3> Steps;
  int64_t First;
  uint32_t Bytes;
  bool Writes;
  /// All that the pointer may reach.
  uintptr_t Begin, End;
};

/// Appends the accesses of \p L. Returns false unless its footprint shows them
/// all to be affine, and it does nothing else.
bool findAffineAccesses(const Launch &L, std::vector<AffineAccess> &Into);

/// Whether it is enough that each item of \p Geometry makes \p Earlier before
/// \p Later. Different pointers must also be apart, unless both only read.
bool needsOnlyItemOrder(const AffineAccess &Earlier, const AffineAccess &Later,
                        const weft_geometry &Geometry);

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_ELEMENTWISE_H
