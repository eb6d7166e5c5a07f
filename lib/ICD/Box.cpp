#include "Box.h"

namespace weft::icd {

static size_t multiplyAdd(size_t A, size_t B, size_t C) {
  size_t Result;
  require(!__builtin_mul_overflow(A, B, &Result) &&
              !__builtin_add_overflow(Result, C, &Result),
          CL_INVALID_VALUE);
  return Result;
}

Box::Box(const size_t *Origin, const size_t *Region, size_t GivenRowPitch,
         size_t GivenSlicePitch) {
  require(Origin && Region && Region[0] && Region[1] && Region[2],
          CL_INVALID_VALUE);
  RowBytes = Region[0];
  Rows = Region[1];
  Slices = Region[2];
  RowPitch = GivenRowPitch ? GivenRowPitch : RowBytes;
  size_t PackedSlice = multiplyAdd(Rows, RowPitch, 0);
  SlicePitch = GivenSlicePitch ? GivenSlicePitch : PackedSlice;
  require(RowPitch >= RowBytes && SlicePitch >= PackedSlice &&
              SlicePitch % RowPitch == 0,
          CL_INVALID_VALUE);

  auto OffsetOf = [&](size_t X, size_t Y, size_t Z) {
    return multiplyAdd(Z, SlicePitch, multiplyAdd(Y, RowPitch, X));
  };
  Span = {OffsetOf(Origin[0], Origin[1], Origin[2]),
          OffsetOf(RowBytes, Rows - 1, Slices - 1)};
  require(Span.end() > Span.Offset, CL_INVALID_VALUE);
}

bool Box::overlaps(const Box &Other) const {
  if (!Span.overlaps(Other.Span))
    return false;
  // The rows of each box ascend, so walk them as in a merge.
  for (size_t I = 0, J = 0;
       I < Rows * Slices && J < Other.Rows * Other.Slices;) {
    size_t Mine = startOfRow(I), Theirs = Other.startOfRow(J);
    if (Mine + RowBytes <= Theirs)
      ++I;
    else if (Theirs + Other.RowBytes <= Mine)
      ++J;
    else
      return true;
  }
  return false;
}

} // namespace weft::icd
