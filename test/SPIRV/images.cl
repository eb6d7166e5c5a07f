// RUN: %to-spirv -O0 %s -o %t.spv
// RUN: weft run %t.spv --global 1 out=zeros:8:float pixels=r-float:iota:2x4 counts=rgba-int8:zeros:3x2x5 \
// RUN:   given=nearest,edge --print out | FileCheck %s
// CHECK: out: 3.5 7 6 4 2 3 -128 0

constant sampler_t blend = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void sample(global float *out, read_only image2d_t pixels,
                   read_write image2d_array_t counts, sampler_t given) {
  out[0] = read_imagef(pixels, blend, (float2)(2, 1)).x;
  out[1] = read_imagef(pixels, given, (int2)(9, 9)).x;
  out[2] = read_imagef(pixels, (int2)(2, 1)).x;
  out[3] = get_image_width(pixels);
  out[4] = get_image_height(counts);
  out[5] = get_image_array_size(counts);
  write_imagei(counts, (int4)(4, 1, 2, 0), (int4)(-300));
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel,
                         memory_scope_work_item);
  out[6] = read_imagei(counts, (int4)(4, 1, 2, 0)).y;
  out[7] = read_imagei(counts, (int4)(4, 1, 1, 0)).y;
}
