// Each kernel is written for one work-item, and says nothing of SIMD or threads.

// Neighbouring items leave the loop at different times.
kernel void mandelbrot(global int *steps, int limit) {
  int x = get_global_id(0), y = get_global_id(1);
  int width = get_global_size(0), height = get_global_size(1);
  float cr = -2.25f + 3.0f * x / width, ci = -1.125f + 2.25f * y / height;
  float zr = 0, zi = 0;
  int n = 0;
  for (; n < limit && zr * zr + zi * zi <= 4; n++) {
    float next = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = next;
  }
  steps[y * width + x] = n;
}

// A group shares each tile of bodies through local memory, between barriers.
kernel void gravity(global float4 *force, global const float4 *bodies,
                    local float4 *tile) {
  int lane = get_local_id(0), size = get_local_size(0);
  float3 here = bodies[get_global_id(0)].xyz, sum = 0;
  for (int first = 0; first < get_global_size(0); first += size) {
    tile[lane] = bodies[first + lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < size; i++) {
      float3 to = tile[i].xyz - here;
      float closeness = rsqrt(dot(to, to) + 0.01f);
      sum += to * (tile[i].w * closeness * closeness * closeness);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  force[get_global_id(0)] = (float4)(sum, 0);
}
