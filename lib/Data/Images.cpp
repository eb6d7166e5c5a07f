//===- Images.cpp - Image formats and samplers as text --------------------===//

#include "weft/Data/Images.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace weft;

using Name = std::pair<StringLiteral, uint32_t>;

// Of the orders with one number of channels, and of the types that are stored
// alike, the first is the one that an array implies.
static constexpr Name Orders[] = {{"r", WEFT_ORDER_R},
                                  {"rg", WEFT_ORDER_RG},
                                  {"rgba", WEFT_ORDER_RGBA},
                                  {"a", WEFT_ORDER_A},
                                  {"ra", WEFT_ORDER_RA},
                                  {"bgra", WEFT_ORDER_BGRA},
                                  {"argb", WEFT_ORDER_ARGB},
                                  {"abgr", WEFT_ORDER_ABGR},
                                  {"srgba", WEFT_ORDER_SRGBA},
                                  {"sbgra", WEFT_ORDER_SBGRA},
                                  {"intensity", WEFT_ORDER_INTENSITY},
                                  {"luminance", WEFT_ORDER_LUMINANCE},
                                  {"depth", WEFT_ORDER_DEPTH}};
static constexpr Name Types[] = {
    {"unorm8", WEFT_CHANNEL_UNORM8}, {"unorm16", WEFT_CHANNEL_UNORM16},
    {"snorm8", WEFT_CHANNEL_SNORM8}, {"snorm16", WEFT_CHANNEL_SNORM16},
    {"uint8", WEFT_CHANNEL_UINT8},   {"uint16", WEFT_CHANNEL_UINT16},
    {"uint32", WEFT_CHANNEL_UINT32}, {"int8", WEFT_CHANNEL_INT8},
    {"int16", WEFT_CHANNEL_INT16},   {"int32", WEFT_CHANNEL_INT32},
    {"half", WEFT_CHANNEL_HALF},     {"float", WEFT_CHANNEL_FLOAT}};
static constexpr Name SamplerWords[] = {
    {"nearest", 0},
    {"linear", WEFT_SAMPLER_LINEAR},
    {"edge", WEFT_SAMPLER_EDGE},
    {"border", WEFT_SAMPLER_BORDER},
    {"repeat", WEFT_SAMPLER_REPEAT},
    {"mirror", WEFT_SAMPLER_MIRROR},
    {"normalized", WEFT_SAMPLER_NORMALIZED}};

static Expected<uint32_t> lookUp(ArrayRef<Name> Names, StringRef Text,
                                 StringRef What) {
  for (auto [Spelling, Value] : Names)
    if (Text.equals_insensitive(Spelling))
      return Value;
  return createStringError("'" + Text + "' is not " + What + ": " +
                           join(make_first_range(Names), ", "));
}

Expected<ImageFormat> weft::parseImageFormat(StringRef Text) {
  auto [OrderText, TypeText] = Text.split('-');
  if (TypeText.empty())
    return createStringError("expected a format such as rgba-unorm8, not '" +
                             Text + "'");
  Expected<uint32_t> Order = lookUp(Orders, OrderText, "an order of channels");
  if (!Order)
    return Order.takeError();
  Expected<uint32_t> Type = lookUp(Types, TypeText, "a type of channel");
  if (!Type)
    return Type.takeError();
  if (!weft_pixel_bytes(*Order, *Type))
    return createStringError("there is no format " + Text);
  return ImageFormat{weft_channel_order(*Order), weft_channel_type(*Type)};
}

Expected<uint32_t> weft::parseSampler(StringRef Text) {
  auto Words = to_vector(split(Text, ','));
  uint32_t Bits = 0;
  for (StringRef Word : Words) {
    Expected<uint32_t> Flag = lookUp(SamplerWords, Word, "a word of a sampler");
    if (!Flag)
      return Flag;
    if (*Flag & WEFT_SAMPLER_ADDRESSING && Bits & WEFT_SAMPLER_ADDRESSING)
      return createStringError("a sampler has one addressing mode");
    Bits |= *Flag;
  }
  if (Bits & WEFT_SAMPLER_LINEAR && Text.contains_insensitive("nearest"))
    return createStringError("a sampler is either nearest or linear");
  if ((Bits & WEFT_SAMPLER_ADDRESSING) >= WEFT_SAMPLER_REPEAT &&
      !(Bits & WEFT_SAMPLER_NORMALIZED))
    return createStringError("repeat and mirror need normalized coordinates");
  return Bits;
}

static Expected<ImageFormat> implyFormat(const Array &Pixels,
                                         uint64_t Channels) {
  const Name *Order = find_if(Orders, [&](const Name &Each) {
    return strlen(weft_order_channels(Each.second)) == Channels;
  });
  if (Order == std::end(Orders))
    return createStringError("a pixel has 1, 2 or 4 channels, not " +
                             Twine(Channels));
  const Name *Type = find_if(Types, [&](const Name &Each) {
    return weft_channel_scalar(Each.second) == Pixels.getScalar();
  });
  if (Type == std::end(Types))
    return createStringError("no image has channels of " +
                             Pixels.getType().Name);
  return ImageFormat{weft_channel_order(Order->second),
                     weft_channel_type(Type->second)};
}

Expected<weft_image> weft::describeAsImage(const Array &Pixels,
                                           weft_image_type Type,
                                           std::optional<ImageFormat> Format) {
  ArrayRef<uint64_t> Shape = Pixels.getShape();
  unsigned Axes = weft_image_coordinates(Type);
  if (Shape.size() != Axes && Shape.size() != Axes + 1)
    return createStringError("expected %u dimension%s, and one more for "
                             "channels, not %zu",
                             Axes, Axes == 1 ? "" : "s", Shape.size());
  uint64_t Channels = Shape.size() == Axes ? 1 : Shape.back();
  if (!Format)
    if (Error Err = implyFormat(Pixels, Channels).moveInto(Format))
      return Err;
  if (Format->getChannels() != Channels)
    return createStringError("the format has " + Twine(Format->getChannels()) +
                             " channels, and the array " + Twine(Channels));
  if (weft_scalar Wanted = weft_channel_scalar(Format->Type);
      Wanted != Pixels.getScalar())
    return createStringError("the format has channels of " +
                             getScalarType(Wanted).Name +
                             ", and the array of " + Pixels.getType().Name);
  weft_image Image = {.order = Format->Order, .type = Format->Type};
  for (auto [Size, Extent] : zip(Image.size, reverse(Shape.take_front(Axes)))) {
    if (!Extent)
      return createStringError("an image cannot be empty");
    Size = std::min<uint64_t>(Extent, UINT32_MAX);
  }
  return Image;
}
