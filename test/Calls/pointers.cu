// Calls through pointers, and functions that are recursive.

// DEFINE: %{run} = timeout 120 weft run %s --local 64 --global 64 --kernel
// RUN: %{run} locks state=zeros:2 which=0 --print state | grep -x 'state: 0 2016'
// RUN: %{run} waits state=zeros:2 which=1 --print state | grep -x 'state: 1 7'
// RUN: %{run} waits state=zeros:2 which=1 --print state -cl-opt-disable | grep -x 'state: 1 7'
// RUN: %{run} waits state=zeros:2 which=2 --print state | grep -x 'state: 1 7'
// RUN: %{run} polls state=zeros:2 which=1 --print state | grep -x 'state: 1 7'
// RUN: %{run} through_variable out=zeros:2 --print out | grep -x 'out: 42 1'
// RUN: %{run} keeps_bits out=zeros:4 bits=0x7fa00001 depth=3 --print out \
// RUN:   | grep -x 'out: 2141192193 2141192193 2141192193 2141192193'
// RUN: not %{run} too_deep -DTOO_DEEP out=zeros:1 2>&1 | grep 'at most 512 KiB of variables'

// Calls that cannot reach an atomic leave the kernel its vectors.
// RUN: weft explain %s --kernel computes | not grep 'may wait'
// RUN: weft explain %s --kernel polls | grep 'may wait'

__device__ void acquire(int *lock) {
  while (atomicCAS(lock, 0, 1)) {
  }
}
__device__ void await(int *flag) {
  while (!*(volatile int *)flag) {
  }
}
__device__ void (*wrapped)(int *) = await;
__device__ void wrapper(int *flag) { wrapped(flag); }
__device__ void (*const blockers[])(int *) = {acquire, await, wrapper};

__global__ void locks(int *state, int which) {
  blockers[which](state);
  __threadfence();
  *(volatile int *)(state + 1) += threadIdx.x;
  __threadfence();
  atomicExch(state, 0);
}

__global__ void waits(int *state, int which) {
  if (threadIdx.x == 0) {
    blockers[which](state);
    state[1] = 7;
  }
  if (threadIdx.x == 63)
    atomicExch(state, 1);
}

__device__ bool never(int *) { return false; }
__device__ bool isSet(int *flag) { return atomicOr(flag, 0); }
__device__ bool (*const tests[])(int *) = {never, isSet};

__global__ void polls(int *state, int which) {
  if (threadIdx.x == 0) {
    while (!tests[which](state)) {
    }
    state[1] = 7;
  }
  if (threadIdx.x == 63)
    atomicExch(state, 1);
}

__device__ int twice(int x) { return 2 * x; }
__device__ int (*chosen)(int) = twice;

__global__ void through_variable(int *out) {
  if (threadIdx.x == 0) {
    out[0] = chosen(21);
    out[1] = chosen == twice;
  }
}

__global__ void computes(int *out) { out[threadIdx.x] = chosen(threadIdx.x); }

__device__ float4 pass(float4 v, int depth) {
  return depth ? pass(make_float4(v.y, v.z, v.w, v.x), depth - 1) : v;
}

// The bits are those of a signaling NaN.
__global__ void keeps_bits(unsigned *out, unsigned bits, int depth) {
  float x = __uint_as_float(bits);
  if (threadIdx.x == 0)
    *(float4 *)out = pass(make_float4(x, x, x, x), depth);
}

#ifdef TOO_DEEP
__device__ int descend(int x) {
  volatile int table[1 << 20];
  table[x] = x;
  return x ? descend(x - 1) + table[x] : 0;
}
__global__ void too_deep(int *out) { *out = descend(*out); }
#endif
