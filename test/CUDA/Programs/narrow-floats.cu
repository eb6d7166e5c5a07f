// RUN: %execute
#include "../Inputs/expect.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// From 256 on, a bfloat16 holds only even numbers, as a half does from 2048.
__global__ void conversions(float *out) {
  int t = threadIdx.x;
  out[t] = __bfloat162float(__float2bfloat16(256 + t));
  out[8 + t] = __bfloat162float(__double2bfloat16(256 + t + 1e-9));
  out[16 + t] = __bfloat162float(__float2bfloat16_rz(-256 - t));
  out[24 + t] = __half2float(__float2half_ru(2048 + t));
  out[32 + t] = __half2float(__float2half_rd(-2048 - t));
}

template <class One, class Two>
__global__ void arithmetic(float *out, One *total) {
  int t = threadIdx.x;
  One x = float(t), three = 3.0f;
  Two pair(x, three);
  pair = __hfma2(pair, pair, pair);
  One sum = pair.x + __hmax(pair.y, x) + __hfma_relu(x, -three, three) +
            __hadd_sat(x, x);
  ++sum;
  out[t] = float(__shfl_xor_sync(0xff, sum, 1));
  atomicAdd(total, x);
}

template <class One, class Two> __global__ void rarer(float *out, float nan) {
  __shared__ One cells[2];
  volatile One *shared = cells;
  shared[0] = One(0.75f);
  shared[1] = shared[0];
  One x = shared[1];
  Two pair(x, One(nan)), number(One(2.0f), One(3.0f));
  out[0] = float(__hfma_sat(x, x, x)) + float(__hfma_sat(x, pair.y, x));
  out[1] = __hgtu2_mask(pair, number) >> 16;
  out[2] = __hlt2_mask(pair, number);
  Two square = __hcmadd(number, number, number);
  ++square;
  out[3] = square.x, out[4] = square.y;
}

template <class One, class Two> void check(const char *name, float *out) {
  One *total = filled<One>(1, [](int) { return One(0.0f); });
  arithmetic<One, Two><<<1, 8>>>(out, total);
  MUST(cudaDeviceSynchronize());
  out[8] = float(*total);
  expect(name, out, 9, [](int i) {
    int t = i ^ 1;
    return i == 8 ? 28 : t * t + t + 13 + (t ? 1 : 3);
  });
  rarer<One, Two><<<1, 1>>>(out, NAN);
  const float want[] = {1, 0xffff, 0xffff, -2, 16};
  expect(name, out, 5, [&](int i) { return want[i]; });
}

// Such objects are Thrust's references. They add up as what they stand for.
template <class T> struct Proxy {
  __host__ __device__ operator T() const { return value; }
  T value;
};
template <class One> struct Bits : One {
  using One::__x;
};
template <class One> constexpr One fromBits(unsigned short bits) {
  Bits<One> derived{};
  derived.__x = bits;
  return derived;
}
template <class One> __global__ void objects(float *out) {
  Proxy<int> odd = {2049};
  Proxy<float> third = {3};
  One assigned, made(third);
  assigned = third;
  out[0] = odd + odd;
  out[1] = assigned + made;
  out[2] = Proxy<One>{made} * made;
}
template <class One> void checkObjects(float *out, unsigned short one) {
  constexpr One zero = fromBits<One>(0);
  objects<One><<<1, 1>>>(out);
  const float want[] = {4098, 6, 9 * float(fromBits<One>(one) + zero)};
  expect("objects", out, 3, [&](int i) { return want[i]; });
}

int main() {
  float *out = zeros<float>(40);
  conversions<<<1, 8>>>(out);
  // CHECK: conversions: ok
  expect("conversions", out, 40, [](int i) {
    int t = i % 8, down = t / 2 * 2, up = (t + 1) / 2 * 2;
    int want[] = {256 + (t % 4 == 1 ? down : up), 256 + up, -256 - down,
                  2048 + up, -2048 - up};
    return want[i / 8];
  });
  // CHECK-COUNT-2: half: ok
  check<half, half2>("half", out);
  // CHECK-COUNT-2: bfloat16: ok
  check<nv_bfloat16, nv_bfloat162>("bfloat16", out);
  // CHECK-COUNT-2: objects: ok
  checkObjects<half>(out, 0x3c00);
  checkObjects<nv_bfloat16>(out, 0x3f80);
}
