// cuBLAS in streams and graphs, its copies, its mixed types and its errors.
// RUN: weft-nvcc %s -o %t -lcublas && %t | FileCheck --match-full-lines %s
#include "../Inputs/outcomes.h"
#include <cublas_v2.h>

constexpr int n = 8;
constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
cublasHandle_t h;

void show(const char *what, cublasStatus_t status) {
  printf("%s: %s\n", what,
         cublasGetStatusName(status) + strlen("CUBLAS_STATUS_"));
}

__global__ void set(float *out, float value) { out[threadIdx.x] = value; }

void order() {
  cudaStream_t stream = makeStream(cudaStreamNonBlocking);
  float *x = zeros<float>(n), *scalars = zeros<float>(2), alpha = 2;
  cublasSetStream(h, stream);
  // A GPU loads a routine at its first use, and may then wait for all streams.
  cublasSscal(h, n, &alpha, x, 1);
  load(set);
  Gate gate(stream);
  set<<<1, n, 0, stream>>>(x, 3);
  cublasSscal(h, n, &alpha, x, 1);
  alpha = 100;
  gate.open = true;
  float sum = 0;
  cublasSasum(h, n, x, 1, &sum);
  printf("the host's scalars: %g\n", sum);

  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  cublasSscal(h, n, scalars, x, 1);
  cublasSdot(h, n, x, 1, x, 1, scalars + 1);
  MUST(cudaStreamEndCapture(stream, &graph));
  MUST(cudaGraphInstantiate(&exec, graph, 0));
  MUST(cudaGraphDestroy(graph));
  for (float factor : {2, 5}) {
    set<<<1, 1, 0, stream>>>(scalars, factor);
    MUST(cudaGraphLaunch(exec, stream));
  }
  expect("the device's scalars", scalars + 1, 1,
         [](int) { return n * 60 * 60; });

  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  printf("a captured wait fails: %d\n", cublasSasum(h, n, x, 1, &sum) != 0);
  cudaStreamEndCapture(stream, &graph);
  cudaGetLastError();
  cublasSetStream(h, nullptr);
}

void copies() {
  int host[12], *device, *back = zeros<int>(6);
  for (int i = 0; i < 12; ++i)
    host[i] = i;
  MUST(cudaMalloc(&device, sizeof(host)));
  cublasSetVector(6, sizeof(int), host, 2, device, 1);
  cublasGetVector(6, sizeof(int), device, 1, back, 1);
  expect("vector", back, 6, [](int i) { return 2 * i; });
  cublasSetMatrixAsync(2, 3, sizeof(int), host, 4, device, 3, nullptr);
  cublasGetMatrix(2, 3, sizeof(int), device, 3, back, 2);
  expect("matrix", back, 6, [](int i) { return i / 2 * 4 + i % 2; });
}

int left(int i) { return i % 7 - 3; }
int right(int i) { return i % 5 - 2; }

/// C = 2 A' B + beta C, twice over, where each C begins as `old`.
template <class In, class Out, class Scale, class Compute>
void mixed(const char *name, cudaDataType in, cudaDataType out, Compute compute,
           float old = 1, float beta = 3) {
  In *a = filled<In>(2 * n * n, [](int i) { return In(float(left(i))); });
  In *b = filled<In>(n * n, [](int i) { return In(float(right(i))); });
  Out *c = filled<Out>(2 * n * n, [=](int) { return Out(old); });
  Scale scales[] = {Scale(2.f), Scale(beta)};
  if (cublasStatus_t status = cublasGemmStridedBatchedEx(
          h, T, N, n, n, n, scales, a, in, n, n * n, b, in, n, 0, scales + 1, c,
          out, n, n * n, 2, compute, CUBLAS_GEMM_DEFAULT))
    return show(name, status);
  MUST(cudaDeviceSynchronize());
  float *wide = filled<float>(2 * n * n, [=](int i) { return float(c[i]); });
  expect(name, wide, 2 * n * n, [=](int i) {
    int sum = 0;
    for (int l = 0; l < n; ++l)
      sum += left(i / (n * n) * n * n + i % n * n + l) * right(i / n % n * n + l);
    return 2 * sum + beta;
  });
}

void errors() {
  float *x = zeros<float>(n * n), one = 1;
  show("no handle", cublasSscal(nullptr, n, &one, x, 1));
  show("short columns",
       cublasSgemm(h, N, N, n, n, n, &one, x, n - 1, x, n, &one, x, n));
  show("negative size",
       cublasSgemm(h, N, N, -1, n, n, &one, x, n, x, n, &one, x, n));
  show("empty", cublasSgemm(h, N, N, 0, n, n, &one, nullptr, 1, x, n, &one,
                            nullptr, 1));
  show("short columns", cublasSgemv(h, N, n, n, &one, x, n - 1, x, 1, &one, x, 1));
  show("transposed in place",
       cublasSgeam(h, T, N, n, n, &one, x, n, &one, x, n, x, n));
  cublasSaxpy(h, n, &one, nullptr, 1, x, 1);
  show("null vector", cudaDeviceSynchronize());
}

int main() {
  cublasCreate(&h);
  order();
  copies();
  mixed<half, half, half>("half", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
  mixed<half, float, float>("half to float", CUDA_R_16F, CUDA_R_32F,
                            CUDA_R_32F);
  mixed<nv_bfloat16, nv_bfloat16, float>("bfloat16 over NaNs", CUDA_R_16BF,
                                         CUDA_R_16BF, CUBLAS_COMPUTE_32F, NAN,
                                         0);
  mixed<float, float, float>("float over NaNs", CUDA_R_32F, CUDA_R_32F,
                             CUBLAS_COMPUTE_32F_FAST_TF32, NAN, 0);
  mixed<int8_t, int, int>("bytes", CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  mixed<float, double, float>("float to double", CUDA_R_32F, CUDA_R_64F,
                              CUBLAS_COMPUTE_32F);
  errors();
}

// CHECK: the host's scalars: 48
// CHECK-NEXT: the device's scalars: ok
// CHECK-NEXT: a captured wait fails: 1
// CHECK-NEXT: vector: ok
// CHECK-NEXT: matrix: ok
// CHECK-NEXT: half: ok
// CHECK-NEXT: half to float: ok
// CHECK-NEXT: bfloat16 over NaNs: ok
// CHECK-NEXT: float over NaNs: ok
// CHECK-NEXT: bytes: ok
// CHECK-NEXT: float to double: NOT_SUPPORTED
// CHECK-NEXT: no handle: NOT_INITIALIZED
// CHECK-NEXT: short columns: INVALID_VALUE
// CHECK-NEXT: negative size: INVALID_VALUE
// CHECK-NEXT: empty: SUCCESS
// CHECK-NEXT: short columns: INVALID_VALUE
// CHECK-NEXT: transposed in place: INVALID_VALUE
// CHECK-NEXT: null vector: IllegalAddress
