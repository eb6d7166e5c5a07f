#include "Images.h"
#include "protocol.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

using namespace weft::fuzz;

static constexpr uint32_t Orders[] = {WEFT_ORDER_RGBA, WEFT_ORDER_R,
                                      WEFT_ORDER_RG,   WEFT_ORDER_RGBA,
                                      WEFT_ORDER_RA,   WEFT_ORDER_BGRA};
static constexpr uint32_t IntegerTypes[] = {
    WEFT_CHANNEL_UINT8, WEFT_CHANNEL_UINT16, WEFT_CHANNEL_UINT32};

/// Whole numbers below 256, as \p T.
template <typename T> static Buffer createSmallNumbers() {
  Buffer Words = createBuffer(1 << 14, Contents::Words, 7);
  for (T &Number : std::span(reinterpret_cast<T *>(Words.data()),
                             Words.size_bytes() / sizeof(T))) {
    uint8_t Byte;
    std::memcpy(&Byte, &Number, 1);
    Number = Byte;
  }
  return makeReadOnly(Words);
}

static Image describe(Buffer Pixels, uint32_t Choice, uint32_t Type,
                      std::array<uint32_t, 3> Size) {
  uint32_t Order = Orders[Choice % std::size(Orders)];
  if (!weft_pixel_bytes(Order, Type))
    Order = WEFT_ORDER_A;
  size_t Row = weft_pixel_bytes(Order, Type) * (Size[0] + Choice % 4);
  return {Pixels,
          {nullptr,
           Order,
           Type,
           {Size[0], Size[1], Size[2]},
           Row,
           Row * (Size[1] + Choice % 2)}};
}

std::array<Image, 4> weft::fuzz::getImages(const Request &R, Buffer Words,
                                           Buffer Canvas) {
  static const Buffer Floats = createSmallNumbers<float>();
  static const Buffer Halves = createSmallNumbers<_Float16>();
  uint32_t M = R.M + 3;
  Buffer Numbers = M % 3 ? Floats : Halves;
  uint32_t Type = M % 3 ? WEFT_CHANNEL_FLOAT : WEFT_CHANNEL_HALF;
  return {describe(Words, R.N, IntegerTypes[M % 3], {77, 11, 1}),
          describe(Numbers, R.N + 1, Type, {32, 8, 1}),
          describe(Numbers, R.N + 2, Type, {8, 4, 4}),
          describe(Canvas, R.N / 2, IntegerTypes[M / 3 % 3], {70, 19, 1})};
}

uint32_t weft::fuzz::getSampler(const Request &R) {
  return (R.N & 1 ? WEFT_SAMPLER_EDGE : WEFT_SAMPLER_BORDER) |
         (R.N & 6 ? WEFT_SAMPLER_LINEAR : 0);
}

/// Null if \p Place is outside the image, or the pixel lacks \p Component.
static char *findChannel(const Image &In, std::array<long, 3> Place,
                         int Component) {
  const weft_image &L = In.Layout;
  std::string_view Letters = weft_order_channels(L.order);
  size_t Channel = Letters.find("rgba"[Component]);
  for (int Axis = 0; Axis < 3; ++Axis)
    if (Place[Axis] < 0 || Place[Axis] >= L.size[Axis])
      return nullptr;
  if (Channel == Letters.npos)
    return nullptr;
  return reinterpret_cast<char *>(In.Pixels.data()) + Place[2] * L.slice_pitch +
         Place[1] * L.row_pitch +
         (Place[0] * Letters.size() + Channel) * weft_channel_bytes(L.type);
}

static double readPixel(const Image &In, std::array<long, 3> Place,
                        int Component) {
  const char *Channel = findChannel(In, Place, Component);
  if (!Channel)
    return Component == 3 &&
           !std::strchr(weft_order_channels(In.Layout.order), 'a');
  if (In.Layout.type == WEFT_CHANNEL_FLOAT)
    return *reinterpret_cast<const float *>(Channel);
  if (In.Layout.type == WEFT_CHANNEL_HALF)
    return *reinterpret_cast<const _Float16 *>(Channel);
  uint32_t Number = 0;
  std::memcpy(&Number, Channel, weft_channel_bytes(In.Layout.type));
  return Number;
}

/// Where pixel \p Index of the endless tiling that \p Mode makes comes from.
static long address(long Index, long Size, uint32_t Mode) {
  long InPair = (Index % (2 * Size) + 2 * Size) % (2 * Size);
  switch (Mode) {
  case WEFT_SAMPLER_BORDER:
    return Index;
  case WEFT_SAMPLER_REPEAT:
    return InPair % Size;
  case WEFT_SAMPLER_MIRROR:
    return std::min(InPair, 2 * Size - 1 - InPair);
  default:
    return std::clamp(Index, 0L, Size - 1);
  }
}

double oracle_sample(const void *Handle, unsigned Sampler, int Axes, double X,
                     double Y, double Z, int Component) {
  const Image &In = *static_cast<const Image *>(Handle);
  bool IsLinear = Sampler & WEFT_SAMPLER_LINEAR;
  uint32_t Mode = Sampler & WEFT_SAMPLER_ADDRESSING;
  double Sum = 0;
  for (int Corner = 0; Corner < 1 << (IsLinear ? Axes : 0); ++Corner) {
    std::array<long, 3> Place = {};
    double Weight = 1;
    for (int Axis = 0; Axis < Axes; ++Axis) {
      long Size = In.Layout.size[Axis];
      double U = std::array{X, Y, Z}[Axis];
      // The specification mirrors the coordinate, and not the pixel that it is
      // in.
      if (Mode == WEFT_SAMPLER_MIRROR)
        U = std::abs(std::remainder(U, 2));
      U = U * (Sampler & WEFT_SAMPLER_NORMALIZED ? Size : 1) - IsLinear * 0.5;
      long Index = long(std::floor(U)) + (Corner >> Axis & 1);
      Weight *= IsLinear ? 1 - std::abs(U - double(Index)) : 1;
      Place[Axis] = address(Index, Size, Mode);
    }
    Sum += Weight * readPixel(In, Place, Component);
  }
  return Sum;
}

void oracle_write(const void *Handle, int X, int Y, int Component,
                  unsigned Value) {
  const Image &In = *static_cast<const Image *>(Handle);
  size_t Bytes = weft_channel_bytes(In.Layout.type);
  uint64_t Clamped = std::min<uint64_t>(Value, (1ull << 8 * Bytes) - 1);
  if (char *Channel = findChannel(In, {X, Y, 0}, Component))
    std::memcpy(Channel, &Clamped, Bytes);
}

int oracle_image_size(const void *Handle, int Axis) {
  return static_cast<const Image *>(Handle)->Layout.size[Axis];
}
