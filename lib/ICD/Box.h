#ifndef WEFT_ICD_BOX_H
#define WEFT_ICD_BOX_H

#include "Extent.h"
#include "Failure.h"

#include <array>

namespace weft::icd {

/// One side of a rectangular transfer.
class Box {
public:
  /// Takes the arguments as the program gave them. Fails with CL_INVALID_VALUE
  /// if they are inconsistent, or if an offset would overflow.
  Box(const size_t *Origin, const size_t *Region, size_t RowPitch,
      size_t SlicePitch);

  /// From its first byte to its last.
  Extent span() const { return Span; }
  /// This box, in the buffer or host memory of \p Base.
  weft_place within(weft_place Base) const {
    return {Base.buffer, Base.pointer, Span.Offset, RowPitch, SlicePitch};
  }
  /// The bytes of a row, the rows of a slice, and the slices.
  std::array<size_t, 3> region() const { return {RowBytes, Rows, Slices}; }
  size_t bytes() const { return RowBytes * Rows * Slices; }
  Box movedBy(size_t Bytes) const {
    Box Moved = *this;
    Moved.Span.Offset += Bytes;
    return Moved;
  }
  bool sharesPitchWith(const Box &Other) const {
    return RowPitch == Other.RowPitch || SlicePitch == Other.SlicePitch;
  }
  /// Whether a byte lies in both.
  bool overlaps(const Box &Other) const;

private:
  size_t startOfRow(size_t Row) const {
    return Span.Offset + Row / Rows * SlicePitch + Row % Rows * RowPitch;
  }

  size_t RowBytes, Rows, Slices;
  size_t RowPitch, SlicePitch;
  Extent Span;
};

} // namespace weft::icd

#endif // WEFT_ICD_BOX_H
