kernel void copy(read_only image2d_t in, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, read_imagef(in, at));
}

// Reads between the pixels of the first row.
kernel void between(read_only image2d_t in, sampler_t s, global float *out) {
  int i = get_global_id(0);
  out[i] = read_imagef(in, s, (float2)(i, 0.5f)).x;
}

kernel void add_layer(read_write image2d_array_t sums, write_only image3d_t out) {
  int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  write_imagei(sums, at, read_imagei(sums, at) + 100 * at.z);
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel,
                         memory_scope_work_item);
  write_imagei(out, at, read_imagei(sums, at) * (int)get_image_array_size(sums));
}

// No coordinate may lead outside the image.
kernel void wild(read_only image3d_t in, sampler_t s, global const float *places,
                 global float *out) {
  int i = get_global_id(0);
  float4 at = (float4)(places[i % 8], places[i / 8 % 8], places[i / 64], 0);
  out[i] = read_imagef(in, s, at).x + read_imagef(in, as_int4(at)).x;
}
