/* Images and samplers in the binary interface between kernels and the runtime.
 * As in kernel.h, a later version may only append to it. */

#ifndef WEFT_IMAGE_H
#define WEFT_IMAGE_H

#include "weft/kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The most pixels along an axis, and in a WEFT_IMAGE_1D_BUFFER. */
#define WEFT_MAX_IMAGE_SIZE (1 << 17)
#define WEFT_MAX_BUFFER_IMAGE_SIZE (1 << 30)

/* The next three enumerations have OpenCL's values. */

typedef enum weft_image_type {
  WEFT_IMAGE_2D = 0x10F1,
  WEFT_IMAGE_3D = 0x10F2,
  WEFT_IMAGE_2D_ARRAY = 0x10F3,
  WEFT_IMAGE_1D = 0x10F4,
  WEFT_IMAGE_1D_ARRAY = 0x10F5,
  WEFT_IMAGE_1D_BUFFER = 0x10F6
} weft_image_type;

/* The channels of a pixel, in the order of their addresses. */
typedef enum weft_channel_order {
  WEFT_ORDER_R = 0x10B0,
  WEFT_ORDER_A = 0x10B1,
  WEFT_ORDER_RG = 0x10B2,
  WEFT_ORDER_RA = 0x10B3,
  WEFT_ORDER_RGBA = 0x10B5,
  WEFT_ORDER_BGRA = 0x10B6,
  WEFT_ORDER_ARGB = 0x10B7,
  WEFT_ORDER_INTENSITY = 0x10B8,
  WEFT_ORDER_LUMINANCE = 0x10B9,
  WEFT_ORDER_DEPTH = 0x10BD,
  WEFT_ORDER_SRGBA = 0x10C1,
  WEFT_ORDER_SBGRA = 0x10C2,
  WEFT_ORDER_ABGR = 0x10C3
} weft_channel_order;

typedef enum weft_channel_type {
  WEFT_CHANNEL_SNORM8 = 0x10D0, /* stands for -1 to 1 */
  WEFT_CHANNEL_SNORM16 = 0x10D1,
  WEFT_CHANNEL_UNORM8 = 0x10D2, /* stands for 0 to 1 */
  WEFT_CHANNEL_UNORM16 = 0x10D3,
  WEFT_CHANNEL_INT8 = 0x10D7,
  WEFT_CHANNEL_INT16 = 0x10D8,
  WEFT_CHANNEL_INT32 = 0x10D9,
  WEFT_CHANNEL_UINT8 = 0x10DA,
  WEFT_CHANNEL_UINT16 = 0x10DB,
  WEFT_CHANNEL_UINT32 = 0x10DC,
  WEFT_CHANNEL_HALF = 0x10DD,
  WEFT_CHANNEL_FLOAT = 0x10DE
} weft_channel_type;

/* A format is one word. */
static inline uint32_t weft_image_format(uint32_t order, uint32_t type) {
  return order | type << 16;
}

/* The letters of an order's channels, or "" if there is no such order. A lone
 * channel that gives several components counts as red. */
static inline const char *weft_order_channels(uint32_t order) {
  switch (order) {
  case WEFT_ORDER_R:
  case WEFT_ORDER_INTENSITY:
  case WEFT_ORDER_LUMINANCE:
  case WEFT_ORDER_DEPTH:
    return "r";
  case WEFT_ORDER_A:
    return "a";
  case WEFT_ORDER_RG:
    return "rg";
  case WEFT_ORDER_RA:
    return "ra";
  case WEFT_ORDER_RGBA:
  case WEFT_ORDER_SRGBA:
    return "rgba";
  case WEFT_ORDER_BGRA:
  case WEFT_ORDER_SBGRA:
    return "bgra";
  case WEFT_ORDER_ARGB:
    return "argb";
  case WEFT_ORDER_ABGR:
    return "abgr";
  default:
    return "";
  }
}

/* Kernels cannot write images of these orders. */
static inline int weft_order_is_srgb(uint32_t order) {
  return order == WEFT_ORDER_SRGBA || order == WEFT_ORDER_SBGRA;
}

/* How a channel is stored, or WEFT_SCALAR_OTHER if there is no such type. */
static inline weft_scalar weft_channel_scalar(uint32_t type) {
  switch (type) {
  case WEFT_CHANNEL_SNORM8:
  case WEFT_CHANNEL_INT8:
    return WEFT_SCALAR_I8;
  case WEFT_CHANNEL_UNORM8:
  case WEFT_CHANNEL_UINT8:
    return WEFT_SCALAR_U8;
  case WEFT_CHANNEL_SNORM16:
  case WEFT_CHANNEL_INT16:
    return WEFT_SCALAR_I16;
  case WEFT_CHANNEL_UNORM16:
  case WEFT_CHANNEL_UINT16:
    return WEFT_SCALAR_U16;
  case WEFT_CHANNEL_INT32:
    return WEFT_SCALAR_I32;
  case WEFT_CHANNEL_UINT32:
    return WEFT_SCALAR_U32;
  case WEFT_CHANNEL_HALF:
    return WEFT_SCALAR_F16;
  case WEFT_CHANNEL_FLOAT:
    return WEFT_SCALAR_F32;
  default:
    return WEFT_SCALAR_OTHER;
  }
}

/* 0 if there is no such type. */
static inline size_t weft_channel_bytes(uint32_t type) {
  static const unsigned char bytes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
  return bytes[weft_channel_scalar(type)];
}

/* Whether kernels read and write the type as integers, and not as floats. */
static inline int weft_channel_is_integer(uint32_t type) {
  return type >= WEFT_CHANNEL_INT8 && type <= WEFT_CHANNEL_UINT32;
}

/* The bytes of a pixel, or 0 if Weft has no such format. */
static inline size_t weft_pixel_bytes(uint32_t order, uint32_t type) {
  size_t channels = 0, bytes = weft_channel_bytes(type);
  while (weft_order_channels(order)[channels])
    ++channels;
  switch (order) {
  case WEFT_ORDER_BGRA:
  case WEFT_ORDER_ARGB:
  case WEFT_ORDER_ABGR:
    return bytes == 1 ? channels : 0;
  case WEFT_ORDER_SRGBA:
  case WEFT_ORDER_SBGRA:
    return type == WEFT_CHANNEL_UNORM8 ? channels : 0;
  case WEFT_ORDER_INTENSITY:
  case WEFT_ORDER_LUMINANCE:
    return weft_channel_is_integer(type) ? 0 : bytes;
  case WEFT_ORDER_DEPTH:
    return type == WEFT_CHANNEL_UNORM16 || type == WEFT_CHANNEL_FLOAT ? bytes
                                                                      : 0;
  default:
    return channels * bytes;
  }
}

/* A sampler is a uint32_t of these, with at most one addressing mode. Up to
 * WEFT_SAMPLER_LINEAR they have the values of OpenCL C's CLK_ names. */
typedef enum weft_sampler_flag {
  WEFT_SAMPLER_NORMALIZED = 1,
  /* The addressing modes. With none, a read outside the image is a mistake,
   * which gives the nearest pixel. The last two need normalized coordinates,
   * and otherwise act as the first. */
  WEFT_SAMPLER_EDGE = 2,
  WEFT_SAMPLER_BORDER = 4,
  WEFT_SAMPLER_REPEAT = 6,
  WEFT_SAMPLER_MIRROR = 8,
  WEFT_SAMPLER_ADDRESSING = 14, /* their mask */
  WEFT_SAMPLER_LINEAR = 0x20,
  /* The filter's weights have 8 fractional bits, as on NVIDIA's hardware. */
  WEFT_SAMPLER_8_BIT_WEIGHTS = 0x40
} weft_sampler_flag;

/* An addressing mode for each axis. Those of y and z are kept in the second and
 * third bytes, as their difference from that of x. */
static inline uint32_t weft_sampler_axes(uint32_t x, uint32_t y, uint32_t z) {
  return x | (x ^ y) << 8 | (x ^ z) << 16;
}

/* Further bits of a weft_param's flags.
 *
 * An image is a WEFT_PARAM_GLOBAL that points to its first pixel. For each
 * image in turn, the kernel's parameters end with 2 N implied ones of 32 bits,
 * where N is the number of its coordinates: the format, N sizes, the pixels
 * from one row to the next if N > 1, and the rows of a slice if N > 2.
 * Formats and samplers have WEFT_PARAM_SELECTOR. */
typedef enum weft_image_param_flag {
  WEFT_PARAM_READ_IMAGE = 0x100,
  WEFT_PARAM_WRITE_IMAGE = 0x200,
  /* A launch has no argument for it. */
  WEFT_PARAM_IMPLIED = 0x800,
  /* These bits are the last digit of an image's weft_image_type. */
  WEFT_PARAM_IMAGE_TYPE = 0x7000
} weft_image_param_flag;

static inline uint32_t weft_image_type_to_flags(uint32_t type) {
  return (type & 7) << 12;
}

/* The weft_image_type of a parameter with these flags, or 0. */
static inline uint32_t weft_image_type_of_flags(uint32_t flags) {
  uint32_t digit = (flags & WEFT_PARAM_IMAGE_TYPE) >> 12;
  return digit ? 0x10F0 + digit : 0;
}

static inline int weft_param_is_sampler(const weft_param *param) {
  return (param->flags & WEFT_PARAM_SELECTOR) &&
         !(param->flags & WEFT_PARAM_IMPLIED);
}

static inline int weft_image_is_array(uint32_t type) {
  return type == WEFT_IMAGE_1D_ARRAY || type == WEFT_IMAGE_2D_ARRAY;
}

/* How many coordinates a pixel has. In an array, the last is the layer. */
static inline uint32_t weft_image_coordinates(uint32_t type) {
  if (type == WEFT_IMAGE_3D || type == WEFT_IMAGE_2D_ARRAY)
    return 3;
  return type == WEFT_IMAGE_2D || type == WEFT_IMAGE_1D_ARRAY ? 2 : 1;
}

/* How many arguments a launch of `kernel` takes. */
static inline uint32_t weft_argument_count(const weft_kernel *kernel) {
  uint32_t count = kernel->param_count;
  while (count && (kernel->params[count - 1].flags & WEFT_PARAM_IMPLIED))
    --count;
  return count;
}

#ifdef __cplusplus
}
#endif

#endif /* WEFT_IMAGE_H */
