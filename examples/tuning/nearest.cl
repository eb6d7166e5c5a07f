// Finds the nearest of 16 centres to each point. docs/tuning.md shows how the
// slow version leads to the fast one.

// One point after another, each with all its coordinates.
kernel void slow(global int *nearest, global const float *points,
                 constant float *centres, int dims) {
  int p = get_global_id(0), best = 0;
  float least = INFINITY;
  for (int c = 0; c < 16; ++c) {
    float sum = 0;
    for (int d = 0; d < dims; ++d)
      sum += fabs(points[p * dims + d] - centres[c * dims + d]);
    best = sum < least ? c : best;
    least = min(sum, least);
  }
  nearest[p] = best;
}

// One coordinate after another, each for all the points.
kernel void fast(global int *nearest, global const float *points,
                 constant float *centres, int dims) {
  int p = get_global_id(0), n = get_global_size(0), best = 0;
  float least = INFINITY;
  for (int c = 0; c < 16; ++c) {
    float sum = 0;
    for (int d = 0; d < dims; ++d)
      sum += fabs(points[d * n + p] - centres[c * dims + d]);
    best = sum < least ? c : best;
    least = min(sum, least);
  }
  nearest[p] = best;
}
