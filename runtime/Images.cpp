#include "Images.h"
#include "Arithmetic.h"
#include "Buffer.h"

using namespace weft::rt;

[[noreturn]] static void refuseImage(const weft_param &Param, const char *Why) {
  fail(WEFT_ERROR_INVALID_ARGUMENT, "the image for '%s %s' %s", Param.type_name,
       Param.name, Why);
}

static size_t checkFormat(const weft_image &Image, const weft_param &Param) {
  size_t PixelBytes = weft_pixel_bytes(Image.order, Image.type);
  if (!PixelBytes)
    refuseImage(Param, "has a format that Weft lacks");
  if (Param.flags & WEFT_PARAM_WRITE_IMAGE && weft_order_is_srgb(Image.order))
    refuseImage(Param, "is in sRGB, which kernels cannot write");
  bool IsOnCPU = &Image.buffer->Device == weft_cpu_device();
  if (uintptr_t(Image.buffer->Address) %
      (IsOnCPU ? weft_channel_bytes(Image.type) : PixelBytes))
    refuseImage(Param, "is not aligned");
  return PixelBytes;
}

std::vector<uint32_t> weft::rt::describeImage(const weft_image &Image,
                                              const weft_param &Param) {
  if (!Image.buffer)
    refuseImage(Param, "has no buffer");
  uint64_t Unit = checkFormat(Image, Param);
  uint32_t Type = weft_image_type_of_flags(Param.flags);
  uint32_t Axes = weft_image_coordinates(Type);
  uint32_t MaxSize = Type == WEFT_IMAGE_1D_BUFFER ? WEFT_MAX_BUFFER_IMAGE_SIZE
                                                  : WEFT_MAX_IMAGE_SIZE;
  std::vector<uint32_t> Values = {weft_image_format(Image.order, Image.type)};
  for (uint32_t Axis = 0; Axis != 3; ++Axis) {
    if (Axis >= Axes && Image.size[Axis] > 1)
      refuseImage(Param, "has too many dimensions");
    if (Axis < Axes && (!Image.size[Axis] || Image.size[Axis] > MaxSize))
      refuseImage(Param, "has a size that is 0 or too large");
  }
  Values.insert(Values.end(), Image.size, Image.size + Axes);

  // Each pitch counts the units of the axis before: pixels, and then rows.
  uint64_t End = Unit * Image.size[0];
  const size_t Pitches[] = {Image.row_pitch, Image.slice_pitch};
  for (uint32_t Axis = 1; Axis != Axes; ++Axis) {
    uint64_t Pitch = Pitches[Axis - 1], Least = Image.size[Axis - 1];
    uint64_t Units = Pitch ? Pitch / Unit : Least;
    if (Pitch % Unit || Units < Least || Units > INT32_MAX)
      refuseImage(Param,
                  "has a pitch that is too small, too large, or not a whole "
                  "number of pixels or rows");
    Values.push_back(Units);
    Unit *= Units;
    End = saturatingAdd(End, saturatingMultiply(Unit, Image.size[Axis] - 1));
  }
  if (End > Image.buffer->Size)
    refuseImage(Param, "is larger than its buffer");
  return Values;
}
