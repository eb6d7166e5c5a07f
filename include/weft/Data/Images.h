//===- Images.h - Image formats and samplers as text ------------*- C++ -*-===//

#ifndef WEFT_DATA_IMAGES_H
#define WEFT_DATA_IMAGES_H

#include "weft/Data/Array.h"
#include "weft/weft.h"

namespace weft {

struct ImageFormat {
  weft_channel_order Order;
  weft_channel_type Type;

  unsigned getChannels() const { return strlen(weft_order_channels(Order)); }
};

/// Parses `ORDER-TYPE`, such as `rgba-unorm8`.
llvm::Expected<ImageFormat> parseImageFormat(llvm::StringRef Text);

/// Parses words such as `linear,edge,normalized` to weft_sampler_flag bits.
llvm::Expected<uint32_t> parseSampler(llvm::StringRef Text);

/// Describes \p Pixels as an image of \p Type, but for its buffer. The array's
/// dimensions are the coordinates, last first, and then the channels unless
/// there is only one. Without \p Format, the array implies one.
llvm::Expected<weft_image> describeAsImage(const Array &Pixels,
                                           weft_image_type Type,
                                           std::optional<ImageFormat> Format);

} // namespace weft

#endif // WEFT_DATA_IMAGES_H
