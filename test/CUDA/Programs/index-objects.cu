// RUN: %execute
// RUN: weft-nvcc -G %s -o %t && %t | FileCheck --match-full-lines %s
#include "../Inputs/expect.h"

template <class T> __device__ int add(const T &a, const T &b) {
  return a.x + b.y;
}
__device__ const uint3 &own() { return threadIdx; }

__global__ void objects(int *out, int pick) {
  auto copy = threadIdx;
  copy.x += 1;
  const uint3 &kept = own();
  uint3 either = pick ? threadIdx : blockIdx;
  auto [x, y, z] = blockDim;
  out[threadIdx.y * x + kept.x] = copy.x + 10 * either.y + 100 * (y + z) +
                                  1000 * add(threadIdx, kept) +
                                  10000 * (&threadIdx.x)[pick];
}

__device__ int rank() { return blockIdx.x * blockDim.x + threadIdx.x; }

struct Shape {
  __device__ virtual int hit(int depth) const = 0;
};
struct Ball : Shape {
  __device__ int hit(int depth) const override { return rank() + depth; }
};
struct Mirror : Shape {
  __device__ explicit Mirror(const Shape *behind) : behind(behind) {}
  __device__ int hit(int depth) const override {
    return -behind->hit(depth + 1);
  }
  const Shape *behind;
};

__device__ int countDown(int n) {
  return n ? 2 * countDown(n - 1) + threadIdx.x : 0;
}

__global__ void build(Shape **shapes) {
  shapes[0] = new Ball;
  shapes[1] = new Mirror(shapes[0]);
  shapes[2] = new Mirror(shapes[1]);
}

__global__ void trace(int *out, Shape **shapes) {
  out[rank()] = shapes[rank() % 3]->hit(0) + 1000 * countDown(rank() % 4);
}

int main() {
  int *out = zeros<int>(80);
  // CHECK: objects: ok
  objects<<<1, dim3(5, 3)>>>(out, 1);
  expect("objects", out, 15, [](int i) {
    int x = i % 5, y = i / 5;
    return x + 1 + 10 * y + 400 + 1000 * (x + y) + 10000 * y;
  });
  // CHECK-NEXT: calls: ok
  Shape **shapes = zeros<Shape *>(3);
  build<<<1, 1>>>(shapes);
  trace<<<2, 40>>>(out, shapes);
  expect("calls", out, 80, [](int i) {
    return (i + i % 3) * (i % 3 == 1 ? -1 : 1) +
           1000 * (i % 40) * ((1 << i % 4) - 1);
  });
}
