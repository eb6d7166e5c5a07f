// RUN: %execute
#include "../Inputs/expect.h"

template <class T, int Scale> __global__ void scale(T *data) {
  data[threadIdx.x] *= Scale;
}

template <class F> __global__ void apply(int *out, F f) {
  out[threadIdx.x] = f(threadIdx.x);
}

namespace {
__global__ void overloaded(int *out) { out[threadIdx.x] = 1; }
__global__ void overloaded(float *out) { out[threadIdx.x] = 2; }
} // namespace

static_assert(sizeof(float3) == 12 && alignof(float4) == 16 &&
                  alignof(short2) == 4 && alignof(uchar4) == 4 &&
                  alignof(double2) == 16 && sizeof(char3) == 3,
              "");

__global__ void vectors(float *out, const float4 *a, const uchar3 *b) {
  float4 v = __ldg(&a[threadIdx.x]);
  int2 pair = make_int2(b[threadIdx.x].z, v.y);
  reinterpret_cast<float2 *>(out)[threadIdx.x] =
      make_float2(v.w, pair.x + pair.y);
}

__host__ __device__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

struct Shape {
  __device__ virtual int area(int side) const = 0;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  __device__ int area(int side) const override { return side * side; }
};
struct Strip : Shape {
  __device__ int area(int side) const override { return side; }
};

__device__ __noinline__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*operations[])(int) = {twice, negated};

__global__ void __launch_bounds__(64) calls(int *out) {
  int t = threadIdx.x;
  Shape *shape = t % 3 ? (Shape *)new Square : new Strip;
  out[t] = shape->area(t) + 1000 * operations[t % 2](fibonacci(t % 12));
  delete shape;
}

__global__ void divide(int *out, int zero) {
  int t = threadIdx.x, quotient = 100 / (t * (zero + 1));
  out[t] = t ? quotient : -1;
}

int main() {
  int *ints = filled<int>(40, [](int i) { return i; });
  float *floats = filled<float>(40, [](int i) { return i; });
  scale<int, 3><<<1, 40>>>(ints);
  scale<float, 5><<<1, 40>>>(floats);
  // CHECK: template of int: ok
  expect("template of int", ints, 40, [](int i) { return 3 * i; });
  // CHECK: template of float: ok
  expect("template of float", floats, 40, [](int i) { return 5 * i; });

  overloaded<<<1, 40>>>(ints);
  overloaded<<<1, 40>>>(floats);
  // CHECK: overloads: ok
  expect("overloads", ints, 40, [=](int i) { return floats[i] - 1; });

  int offset = 7;
  apply<<<1, 40>>>(ints, [=] __device__(int i) { return i + offset; });
  // CHECK: lambda: ok
  expect("lambda", ints, 40, [](int i) { return i + 7; });

  vectors<<<1, 20>>>(
      floats,
      filled<float4>(20, [](int i) { return make_float4(0, i, 0, -i); }),
      filled<uchar3>(20, [](int i) { return make_uchar3(0, 0, 200 + i); }));
  // CHECK: vectors: ok
  expect("vectors", floats, 40, [](int i) { return i % 2 ? 199 + i : -i / 2; });

  calls<<<1, 40>>>(ints);
  // CHECK: calls: ok
  expect("calls", ints, 40, [](int t) {
    return (t % 3 ? t * t : t) + (t % 2 ? -1000 : 2000) * fibonacci(t % 12);
  });

  divide<<<1, 40>>>(ints, 0);
  // CHECK: division by zero: ok
  expect("division by zero", ints, 40, [](int t) { return t ? 100 / t : -1; });
}
