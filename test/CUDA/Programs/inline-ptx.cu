// RUN: weft-nvcc -arch=sm_90 %s -o %t && %t | FileCheck --match-full-lines %s
#include "../Inputs/expect.h"
#include <cfenv>
#include <cmath>
#include <cstring>

typedef unsigned char uchar;
#include "../../../tools/fuzz/ptx.cuh"

constexpr int Corners = 16, Cases = Corners * Corners * Corners;
const uint corners[Corners] = {0,          1,          5,          31,
                               32,         33,         0x1f7,      0x7fff,
                               0xe4a1,     0x3f800001, 0x33000001, 0xbf800001,
                               0x7fffffff, 0x80000000, 0x9e3779b9, 0xffffffff};

#define COUNT(...) +1
constexpr int Forms = 0 PTX_FORMS(COUNT);

#define OPERANDS(in, i)                                                        \
  uint a = in[i % Corners], b = in[i / Corners % Corners],                     \
       c = in[i / Corners / Corners % Corners]

__global__ void forms(uint *out, const uint *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  OPERANDS(in, i);
#define RUN(name, ...) out[i] = ptx_##name(a, b, c), out += Cases;
  PTX_FORMS(RUN)
}

uint modelForms(int i) {
  OPERANDS(corners, i);
#define MODEL(name, text, ...) uint(__VA_ARGS__),
  return std::initializer_list<uint>{PTX_FORMS(MODEL)}.begin()[i / Cases];
}

// A carry passes from one statement and one function to the next.
__device__ uint addFirst(uint a, uint b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}
__device__ uint addNext(uint a, uint b) {
  asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}
__global__ void carries(uint *out, const uint *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  OPERANDS(in, i);
  addFirst(a, b);
  for (int k = 0; k < in[1] + 1; ++k)
    addNext(c, 0);
  out[i] = addNext(0, 0);
  // After a subtraction the flag is set if there was no borrow.
  asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  out[i] += 2 * addNext(0, 0);
}

__global__ void rounding(uint *out, const uint *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  OPERANDS(in, i);
  float x = __uint_as_float(a), y = __uint_as_float(b), z = __uint_as_float(c),
        r[4];
  asm("add.rm.f32 %0, %4, %5; fma.rz.f32 %1, %4, %5, %6;"
      "div.rp.f32 %2, %4, %5; mul.ftz.f32 %3, %4, %5;"
      : "=f"(r[0]), "=f"(r[1]), "=f"(r[2]), "=f"(r[3])
      : "f"(x), "f"(y), "f"(z));
  for (int k = 0; k < 4; ++k)
    out[k * Cases + i] = r[k] == r[k] ? __float_as_uint(r[k]) : 1;
}

uint modelRounding(int i) {
  OPERANDS(corners, i);
  auto number = [](uint bits) {
    float x;
    memcpy(&x, &bits, 4);
    return x;
  };
  auto flush = [](float x) { return std::isnormal(x) || !std::isfinite(x) ? x : 0 * x; };
  volatile float x = number(a), y = number(b), z = number(c), result;
  const int modes[] = {FE_DOWNWARD, FE_TOWARDZERO, FE_UPWARD, FE_TONEAREST};
  int k = i / Cases;
  fesetround(modes[k]);
  result = k == 0   ? x + y
           : k == 1 ? std::fma(x, y, z)
           : k == 2 ? x / y
                    : flush(flush(x) * flush(y));
  fesetround(FE_TONEAREST);
  float plain = result;
  memcpy(&a, &plain, 4);
  return plain == plain ? a : 1;
}

__global__ void halves(uint *out, float x) {
  // 2 * 1.5 + 1 and -1 * 1.5 + 1.
  asm("{ .reg .b32 p; cvt.rn.f16x2.f32 p, %1, %1; fma.rn.f16x2 %0, %2, p, %3; }"
      : "=r"(out[0])
      : "f"(x), "r"(0x4000bc00), "r"(0x3c003c00));
  unsigned short up, down;
  asm("cvt.rp.f16.f32 %0, %2; cvt.rz.bf16.f32 %1, %2;"
      : "=h"(up), "=h"(down)
      : "f"(x + 1e-6f));
  out[1] = up, out[2] = down;
}

__global__ void warps(uint *out) {
  uint sum = threadIdx.x, lane, odd, lower, count;
  asm volatile(".reg .pred inside; .reg .u32 other;");
  for (int by = 1; by < 32; by *= 2) {
    asm volatile("shfl.sync.up.b32 other|inside, %0, %1, 0, -1;" ::"r"(sum),
                 "r"(by));
    asm volatile("@inside add.u32 %0, %0, other;" : "+r"(sum));
  }
  asm("mov.u32 %0, %%laneid; mov.u32 %1, %%lanemask_lt;"
      : "=r"(lane), "=r"(lower));
  asm volatile("{ .reg .pred p; setp.eq.u32 p, %2, 0;"
               "  vote.sync.ballot.b32 %0, !p, 0xffffffff;"
               "  bar.red.popc.u32 %1, 0, p; }"
               : "=r"(odd), "=r"(count)
               : "r"(lane % 2));
  if (threadIdx.x == 63)
    asm volatile("exit;");
  out[threadIdx.x] = sum * 10000 + __popc(odd & lower) * 100 + count;
}

__global__ void spaces(int *out, const uint *in) {
  __shared__ __align__(16) int tile[128];
  __shared__ unsigned long long barrier;
  uint own = __cvta_generic_to_shared(tile + 2 * threadIdx.x),
       other = __cvta_generic_to_shared(tile + 124 - 2 * threadIdx.x),
       arrivals = __cvta_generic_to_shared(&barrier);
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(arrivals) : "memory");
  asm volatile("bar.sync 0;" ::: "memory");
  asm volatile("st.shared.v2.s32 [%0], {%1, -7};" ::"r"(own), "r"(threadIdx.x)
               : "memory");
  asm volatile("cp.async.ca.shared.global [%0 + 4], [%1], 4; cp.async.wait_all;"
               ::"r"(own), "l"(in + 2) : "memory");
  asm volatile("{ .reg .b64 state; .reg .pred p;"
               "  mbarrier.arrive.shared.b64 state, [%0];"
               "wait: mbarrier.test_wait.shared.b64 p, [%0], state;"
               "  @!p bra wait; }" ::"r"(arrivals) : "memory");
  int x, y, byte;
  asm volatile("ld.shared.v2.s32 {%0, %1}, [%2 + %3];"
               : "=r"(x), "=r"(y) : "r"(other), "n"(8) : "memory");
  asm("ld.global.nc.L1::no_allocate.s8 %0, [%1+-1];" : "=r"(byte) : "l"(in + 15));
  out[threadIdx.x] = x * y + byte + *(int *)__cvta_shared_to_generic(own);
}

// Each block waits for a flag and a sum from the one before, in one access.
__global__ void relay(ulonglong2 *states, uint *out) {
  unsigned long long ready = blockIdx.x == 0, sum = 0;
  while (!ready)
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
                 : "=l"(ready), "=l"(sum) : "l"(states + blockIdx.x - 1) : "memory");
  asm volatile("st.cg.v2.u64 [%0], {1, %1};" ::"l"(states + blockIdx.x),
               "l"(sum + blockIdx.x) : "memory");
  asm volatile("red.release.gpu.max.u32 [%0], %1; fence.sc.sys;"
               "{ .reg .pred p; .reg .u32 old; setp.lt.u32 p, %1, 10;"
               "  @p atom.global.inc.u32 old, [%0 + 4], 99; }" ::"l"(out),
               "r"(uint(sum)) : "memory");
}

__global__ void timer(uint *out) {
  unsigned long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  for (int i = 0; i < 100000000 && !*out; ++i) {
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    *out = now - start > 1000;
  }
}

__global__ void trap() { asm volatile("trap;"); }

int main() {
  uint *in = filled<uint>(Corners, [](int i) { return corners[i]; });
  uint *out = zeros<uint>(Forms * Cases);
  // CHECK: forms: ok
  forms<<<Cases / 64, 64>>>(out, in);
  expect("forms", out, Forms * Cases, modelForms);
  // CHECK-NEXT: carries: ok
  carries<<<Cases / 64, 64>>>(out, in);
  expect("carries", out, Cases, [](int i) {
    OPERANDS(corners, i);
    return (a + b < a && c == ~0u) + 2 * (a >= b);
  });
  // CHECK-NEXT: rounding: ok
  rounding<<<Cases / 64, 64>>>(out, in);
  expect("rounding", out, 4 * Cases, modelRounding);
  // CHECK-NEXT: 4400b800 3e01 3fc0
  halves<<<1, 1>>>(out, 1.5f);
  MUST(cudaDeviceSynchronize());
  printf("%x %x %x\n", out[0], out[1], out[2]);
  // CHECK-NEXT: warps: ok
  warps<<<1, 64>>>(out = zeros<uint>(64));
  expect("warps", out, 64, [](int i) {
    int lane = i % 32;
    return i == 63 ? 0 : (2 * i - lane) * (lane + 1) * 5000 + lane / 2 * 100 + 32;
  });
  // CHECK-NEXT: spaces: ok
  spaces<<<1, 64>>>((int *)out, in);
  expect("spaces", out, 64, [](int i) { return (63 - i) * 5 - 0x62 + i; });
  // CHECK-NEXT: relay: ok
  relay<<<100, 1>>>(zeros<ulonglong2>(100), out = zeros<uint>(2));
  expect("relay", out, 2, [](int i) { return i ? 5 : 98 * 99 / 2; });
  // CHECK-NEXT: timer: ok
  timer<<<1, 1>>>(out = zeros<uint>(1));
  expect("timer", out, 1, [](int) { return 1; });
  // CHECK-NEXT: cudaErrorLaunchFailure
  trap<<<1, 1>>>();
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
