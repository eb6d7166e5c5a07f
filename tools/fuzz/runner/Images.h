// The images of a generated kernel, and the oracle's way to sample them.

#ifndef WEFT_FUZZ_IMAGES_H
#define WEFT_FUZZ_IMAGES_H

#include "Memory.h"
#include "Subject.h"

#include <array>

namespace weft::fuzz {

struct Image {
  Buffer Pixels;
  /// Without a buffer. Both pitches are given.
  weft_image Layout;
};

/// `picture`, `plane`, `volume` and `canvas`, in the formats for \p R. The
/// first lies in \p Words and the last in \p Canvas.
std::array<Image, 4> getImages(const Request &R, Buffer Words, Buffer Canvas);

/// The argument `sampler`.
uint32_t getSampler(const Request &R);

} // namespace weft::fuzz

#endif // WEFT_FUZZ_IMAGES_H
