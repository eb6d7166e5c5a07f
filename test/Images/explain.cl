// DEFINE: %{explain} = weft explain %s --cpu x86-64-v4 --triple x86_64-linux-gnu
// RUN: %{explain} --image in=r-unorm16 --image s=nearest,border \
// RUN:   | FileCheck %s --implicit-check-not=gather
// RUN: not %{explain} --image inn=r-float 2>&1 | grep "no image or sampler is named 'inn'"

// Floats that are made of integers keep their stride.
kernel void shift(read_only image2d_t in, sampler_t s, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  // CHECK-DAG: ^ image read of 2-byte pixels, nearest
  // CHECK-DAG: ^ 2-byte global load: contiguous
  float4 color = read_imagef(in, s, convert_float2(at) + (float2)(1.5f, 0.5f));
  // CHECK-DAG: ^ image write of 4-byte pixels
  // CHECK-DAG: ^ 4-byte global store: contiguous
  write_imagef(out, at, color);
}
