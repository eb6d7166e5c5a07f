#ifndef WEFT_ICD_FILLCOLOR_H
#define WEFT_ICD_FILLCOLOR_H

#include "weft/weft.h"

#include <array>

namespace weft::icd {

/// The pixel that clEnqueueFillImage makes of \p Color: four floats or
/// integers, or one float for a depth.
std::array<char, 16> encodeFillColor(const weft_image &Image,
                                     const void *Color);

} // namespace weft::icd

#endif // WEFT_ICD_FILLCOLOR_H
