// Counts the points that are nearest to each of 16 centres, in three versions
// from slow to fast. docs/tuning.md shows how each leads to the next.

// One point after another, each with all its coordinates.
kernel void first(global int *counts, global const float *points,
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
  atomic_inc(&counts[best]);
}

// One coordinate after another, each for all the points.
int find_nearest(global const float *points, constant float *centres, int dims) {
  int p = get_global_id(0), n = get_global_size(0), best = 0;
  float least = INFINITY;
  for (int c = 0; c < 16; ++c) {
    float sum = 0;
    for (int d = 0; d < dims; ++d)
      sum += fabs(points[d * n + p] - centres[c * dims + d]);
    best = sum < least ? c : best;
    least = min(sum, least);
  }
  return best;
}

kernel void second(global int *counts, global const float *points,
                   constant float *centres, int dims) {
  atomic_inc(&counts[find_nearest(points, centres, dims)]);
}

// Each group, of at least 16 items, counts by itself first.
kernel void third(global int *counts, global const float *points,
                  constant float *centres, int dims) {
  local int own[16];
  int l = get_local_id(0);
  if (l < 16)
    own[l] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&own[find_nearest(points, centres, dims)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l < 16)
    atomic_add(&counts[l], own[l]);
}
