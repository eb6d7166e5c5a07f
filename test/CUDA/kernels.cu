// The weft command and opt take CUDA kernels as they do OpenCL's.
// RUN: weft run %s --kernel reverse --global 8 --local 4 out=zeros:8 in=iota:8 scale=0.5 --save out=%t.npy
// RUN: %python -c "import numpy; print(numpy.load('%t.npy').tolist())" | FileCheck %s --check-prefix=RESULT
// RESULT: [1.5, 1.0, 0.5, 0.0, 3.5, 3.0, 2.5, 2.0]

// RUN: weft compile %s -o %t.o --header %t.h && FileCheck %s --check-prefix=HEADER < %t.h
// HEADER: launch_reverse(
// HEADER: float arg_scale

// RUN: weft compile %s --target ptx --mapping grid-stride -o - | FileCheck %s --check-prefix=PTX
// PTX: .entry reverse(
// PTX: {{bar(rier)?}}.sync

// RUN: weft explain %s | FileCheck %s --check-prefix=EXPLAIN
// EXPLAIN: reverse

// RUN: clang -S -emit-llvm --cuda-device-only --cuda-gpu-arch=sm_90 --cuda-feature=+ptx80 -nocudainc -nocudalib --cuda-path=%S -w \
// RUN:   -I%root/include/weft/cuda -include cuda_runtime.h -O2 %s -o - | %weft-opt -passes=weft-cpu -S | FileCheck %s --check-prefix=IR
// IR: @weft_kernel_reverse =

__global__ void reverse(float *out, const unsigned short *__restrict__ in, float scale) {
  __shared__ float tile[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[i] * scale;
  __syncthreads();
  out[i] = tile[blockDim.x - 1 - threadIdx.x];
}
