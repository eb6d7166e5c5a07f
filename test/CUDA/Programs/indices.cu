// RUN: %execute
#include "../Inputs/expect.h"

__global__ void place(unsigned *out) {
  dim3 size = blockDim;
  uint3 thread = threadIdx;
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned y = thread.y + size.y * blockIdx.y;
  size_t z = (size_t)blockIdx.z * blockDim.z + threadIdx.z;
  unsigned width = gridDim.x * blockDim.x, height = blockDim.y * gridDim.y;
  out[(z * height + y) * width + x] =
      threadIdx.x | threadIdx.y << 4 | threadIdx.z << 8 | blockIdx.x << 12 |
      blockIdx.y << 16 | blockIdx.z << 20 | gridDim.z << 24;
}

void checkPlaces(const char *name, unsigned *out, dim3 grid, dim3 block) {
  int width = grid.x * block.x, height = grid.y * block.y;
  expect(name, out, width * height * grid.z * block.z, [=](int i) {
    int x = i % width, y = i / width % height, z = i / width / height;
    return x % block.x | y % block.y << 4 | z % block.z << 8 |
           x / block.x << 12 | y / block.y << 16 | z / block.z << 20 |
           grid.z << 24;
  });
}

struct alignas(32) Wide {
  float scale;
  short table[5];
};
struct Empty {};

// Each thread changes only its own copy of a struct.
__global__ void parameters(double *out, bool flag, char c, Wide wide, Empty,
                           double d, float3 v, long long big) {
  wide.table[threadIdx.x % 5] += 100;
  out[threadIdx.x] =
      flag + c + wide.scale * (wide.table[0] + wide.table[4]) + d + v.z + big;
}

int main(int argc, char **) {
  unsigned *out = zeros<unsigned>(4096);
  place<<<dim3(3, 2, 4), dim3(5, 3, 2)>>>(out);
  // CHECK: constant block: ok
  checkPlaces("constant block", out, {3, 2, 4}, {5, 3, 2});
  dim3 block(6 + argc, 2, argc);
  place<<<dim3(2, 5, 3), block>>>(out);
  // CHECK: variable block: ok
  checkPlaces("variable block", out, {2, 5, 3}, block);
  void *args[] = {&out};
  MUST(cudaLaunchKernel((void *)place, 4, 9, args, 0, nullptr));
  // CHECK: cudaLaunchKernel: ok
  checkPlaces("cudaLaunchKernel", out, 4, 9);

  double *sums = zeros<double>(20);
  parameters<<<1, 20>>>(sums, true, -3, {0.5f, {2, 0, 0, 0, 6}}, {}, 0.25,
                        make_float3(1, 2, 7), 1ll << 40);
  // CHECK: parameters: ok
  expect("parameters", sums, 20, [](int i) {
    return 9.25 + (1ll << 40) + (i % 5 == 0 || i % 5 == 4 ? 50 : 0);
  });
}
