#include "kernels.h"

static __global__ void multiply(int *data) { data[threadIdx.x] *= SCALE; }

void scale(int *data, int count) { multiply<<<1, count>>>(data); }
