kernel void transform_vertices(global float4 *out, global const float4 *in, constant float4 *matrix) {
  size_t i = get_global_id(0);
  float4 v = in[i];
  float4 p = matrix[0] * v.x + matrix[1] * v.y + matrix[2] * v.z + matrix[3] * v.w;
  out[i] = p / p.w;
}

float hit_distance(float4 sphere, float3 direction) {
  float along = dot(sphere.xyz, direction);
  float depth = along * along - dot(sphere.xyz, sphere.xyz) + sphere.w * sphere.w;
  if (depth < 0)
    return INFINITY;
  return along - sqrt(depth);
}

kernel void trace_spheres(global float *shade, global const float4 *spheres, int count, int n) {
  int x = get_global_id(0), y = get_global_id(1), nearest = -1;
  float3 direction = normalize((float3)((float)x / n - 0.5f, (float)y / n - 0.5f, 1));
  float least = INFINITY, light = 0;
  for (int i = 0; i < count; ++i) {
    float t = hit_distance(spheres[i], direction);
    if (t < least) {
      least = t;
      nearest = i;
    }
  }
  if (nearest >= 0) {
    float3 normal = normalize(direction * least - spheres[nearest].xyz);
    float facing = fmax(-dot(normal, direction), 0.0f);
    light = 0.1f + 0.6f * facing + 0.3f * pow(facing, 8.5f);
  }
  shade[y * n + x] = light;
}
