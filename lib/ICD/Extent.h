#ifndef WEFT_ICD_EXTENT_H
#define WEFT_ICD_EXTENT_H

#include <cstddef>

namespace weft::icd {

/// A run of bytes in a buffer.
struct Extent {
  size_t Offset, Size;
  size_t end() const { return Offset + Size; }
  bool overlaps(Extent Other) const {
    return Offset < Other.end() && Other.Offset < end();
  }
};

} // namespace weft::icd

#endif // WEFT_ICD_EXTENT_H
