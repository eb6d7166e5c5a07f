/* What a texture or surface object points to. The runtime writes it, and
 * kernels read it. A mipmap has one for each level, the largest first. */

#ifndef WEFT_CUDA_TEXTURE_STATE_H
#define WEFT_CUDA_TEXTURE_STATE_H

namespace __weft {

struct __texture {
  char *__texels;
  /* As weft/image.h defines them. */
  unsigned __format, __sampler;
  /* At least 1. The depth counts slices, or layers and their faces. */
  unsigned __width, __height, __depth;
  unsigned __row_texels, __row_bytes;
  /* A bit for each axis whose border has a color other than zero. */
  unsigned __colored_axes;
  float __border[4];
  unsigned __levels, __blends_levels;
  float __level_bias, __least_level, __most_level;
};

/* The values of weft/image.h that kernels need. */
enum {
  __order_r = 0x10B0,
  __order_rg = 0x10B2,
  __order_rgba = 0x10B5,
  __channel_int8 = 0x10D7,
  __channel_uint8 = 0x10DA,
  __channel_float = 0x10DE,
  __sampler_normalized = 1,
  __sampler_edge = 2,
  __sampler_border = 4,
  __sampler_linear = 0x20,
  __sampler_8_bit_weights = 0x40
};

} // namespace __weft

#endif /* WEFT_CUDA_TEXTURE_STATE_H */
