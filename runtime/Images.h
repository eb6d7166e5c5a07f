// Checks an image argument, and finds the parameters that it implies.

#ifndef WEFT_RUNTIME_IMAGES_H
#define WEFT_RUNTIME_IMAGES_H

#include "weft/weft.h"

#include <vector>

namespace weft::rt {

/// The values of the implied parameters of \p Param, in order. Fails unless
/// every pixel that they describe lies in the image's buffer.
std::vector<uint32_t> describeImage(const weft_image &Image,
                                    const weft_param &Param);

} // namespace weft::rt

#endif // WEFT_RUNTIME_IMAGES_H
