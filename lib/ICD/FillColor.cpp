#include "FillColor.h"

#include <CL/cl.h>
#include <CL/cl_half.h>
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string_view>

namespace weft::icd {

static float toSRGB(float Linear) {
  return Linear < 0.0031308 ? 12.92 * Linear
                            : 1.055 * std::pow(Linear, 1 / 2.4) - 0.055;
}

/// The low bytes of the result are the channel.
static uint32_t encodeChannel(uint32_t Type, uint32_t Given, bool IsSRGB) {
  float Number = std::bit_cast<float>(Given);
  if (Type == CL_FLOAT)
    return Given;
  if (Type == CL_HALF_FLOAT)
    return cl_half_from_float(Number, CL_HALF_RTE);

  weft_scalar Scalar = weft_channel_scalar(Type);
  bool IsSigned = Scalar == WEFT_SCALAR_I8 || Scalar == WEFT_SCALAR_I16 ||
                  Scalar == WEFT_SCALAR_I32;
  int64_t High = (int64_t(1) << (8 * weft_channel_bytes(Type) - IsSigned)) - 1;
  int64_t Low = IsSigned ? ~High : 0;
  if (weft_channel_is_integer(Type))
    return std::clamp(IsSigned ? int64_t(int32_t(Given)) : Given, Low, High);
  if (std::isnan(Number))
    return 0;
  float Scaled = (IsSRGB ? toSRGB(Number) : Number) * float(High);
  return std::lrint(std::clamp<float>(Scaled, Low, High));
}

std::array<char, 16> encodeFillColor(const weft_image &Image,
                                     const void *Color) {
  std::array<char, 16> Pixel = {};
  size_t Bytes = weft_channel_bytes(Image.type), Offset = 0;
  for (char Letter : std::string_view(weft_order_channels(Image.order))) {
    size_t Component = std::string_view("rgba").find(Letter);
    uint32_t Given;
    std::memcpy(&Given, static_cast<const char *>(Color) + 4 * Component, 4);
    uint32_t Channel = encodeChannel(
        Image.type, Given, weft_order_is_srgb(Image.order) && Letter != 'a');
    std::memcpy(&Pixel[Offset], &Channel, Bytes);
    Offset += Bytes;
  }
  return Pixel;
}

} // namespace weft::icd
