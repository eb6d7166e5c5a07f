typedef struct {
  float x, y, z, vx, vy, vz, mass;
} Particle;

kernel void move_particles(global Particle *out, global const Particle *in, float dt, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  Particle p = in[i];
  p.vy -= 9.8f * dt / p.mass;
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
  if (p.x < 0) {
    p.x = -p.x;
    p.vx = -p.vx;
  }
  out[i] = p;
}

kernel void neighbour_forces(global float4 *force, global const float4 *position, global const int *neighbours,
                             int count, float cutoff) {
  uint i = get_global_id(0), atoms = get_global_size(0);
  float4 self = position[i], sum = 0;
  for (int j = 0; j < count; ++j) {
    float4 other = position[neighbours[j * atoms + i]];
    float dx = self.x - other.x, dy = self.y - other.y, dz = self.z - other.z;
    float r2 = dx * dx + dy * dy + dz * dz + 0.5f;
    if (r2 < cutoff) {
      float inverse2 = 1.0f / r2, inverse6 = inverse2 * inverse2 * inverse2;
      float f = inverse2 * inverse6 * (1.5f * inverse6 - 2.0f);
      sum.x += dx * f;
      sum.y += dy * f;
      sum.z += dz * f;
    }
  }
  force[i] = sum;
}

kernel void coulomb_grid(global float *energy, constant float4 *atoms, int count, float spacing) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int i = 0; i < count; ++i) {
    float dx = spacing * x - atoms[i].x, dy = spacing * y - atoms[i].y;
    sum += atoms[i].w / sqrt(dx * dx + dy * dy + atoms[i].z * atoms[i].z);
  }
  energy[y * get_global_size(0) + x] = sum;
}
