constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t bordered =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void image_box(write_only image2d_t out, read_only image2d_t in) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  for (int y = -1; y <= 1; y++)
    for (int x = -1; x <= 1; x++)
      sum += read_imagef(in, nearest, at + (int2)(x, y));
  write_imagef(out, at, sum / 9);
}

kernel void image_blur_rows(write_only image2d_t out, read_only image2d_t in,
                            constant float *weights, int radius) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= get_image_width(out) || y >= get_image_height(out))
    return;
  float4 sum = 0;
  for (int i = -radius; i <= radius; i++)
    sum += weights[i + radius] * read_imagef(in, nearest, (int2)(x + i, y));
  write_imagef(out, (int2)(x, y), sum);
}

kernel void image_edges(write_only image2d_t out, read_only image2d_t in) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float p[3][3];
  for (int y = 0; y < 3; y++)
    for (int x = 0; x < 3; x++)
      p[y][x] = read_imagef(in, bordered, at + (int2)(x - 1, y - 1)).x;
  float dx = p[0][2] + 2 * p[1][2] + p[2][2] - p[0][0] - 2 * p[1][0] - p[2][0];
  float dy = p[2][0] + 2 * p[2][1] + p[2][2] - p[0][0] - 2 * p[0][1] - p[0][2];
  write_imagef(out, at, (float4)(sqrt(dx * dx + dy * dy) / 4));
}
