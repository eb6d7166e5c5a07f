constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
constant sampler_t bordered =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

kernel void image_resize(write_only image2d_t out, read_only image2d_t in) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 from = (convert_float2(at) + 0.5f) / convert_float2(get_image_dim(out));
  write_imagef(out, at, read_imagef(in, smooth, from));
}

kernel void image_rotate(write_only image2d_t out, read_only image2d_t in,
                         float cosine, float sine) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 centre = convert_float2(get_image_dim(in)) / 2;
  float2 p = convert_float2(at) + 0.5f - centre;
  float2 from = (float2)(p.x * cosine - p.y * sine, p.x * sine + p.y * cosine);
  write_imagef(out, at, read_imagef(in, bordered, from + centre));
}

// The brightest sample along each of many slanted rays through a volume.
kernel void image_rays(write_only image2d_t out, read_only image3d_t volume,
                       int steps) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 start =
      (convert_float2(at) + 0.5f) / convert_float2(get_image_dim(out));
  float brightest = 0;
  for (int i = 0; i < steps; i++) {
    float z = (i + 0.5f) / steps;
    float4 place = (float4)(start + (float2)(0.2f, 0.1f) * z, z, 0);
    brightest = fmax(brightest, read_imagef(volume, smooth, place).x);
  }
  write_imagef(out, at, (float4)(brightest));
}
