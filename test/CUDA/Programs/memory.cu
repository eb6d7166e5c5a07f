// RUN: %execute
#include "../Inputs/expect.h"
#include <vector>

__global__ void increment(int *data) {
  ++data[blockIdx.x * blockDim.x + threadIdx.x];
}

__global__ void incrementRows(int *data, size_t pitch) {
  reinterpret_cast<int *>(reinterpret_cast<char *>(data) +
                          blockIdx.x * pitch)[threadIdx.x] += 1000 * blockIdx.x;
}

void linear() {
  std::vector<int> host(1000);
  for (int i = 0; i < 1000; ++i)
    host[i] = i;
  int *a, *b;
  MUST(cudaMalloc(&a, 4000));
  MUST(cudaMalloc((void **)&b, 4000));
  MUST(cudaMemcpy(a, host.data(), 4000, cudaMemcpyHostToDevice));
  increment<<<10, 100>>>(a);
  MUST(cudaMemcpy(b, a, 4000, cudaMemcpyDeviceToDevice));
  MUST(cudaMemset(b + 900, 1, 400));
  MUST(cudaMemcpy(host.data(), b, 4000, cudaMemcpyDefault));
  // CHECK: linear: ok
  expect("linear", host.data(), 1000,
         [](int i) { return i < 900 ? i + 1 : 0x01010101; });
  MUST(cudaFree(a));
  MUST(cudaFree(b));
  MUST(cudaFree(nullptr));
}

void pitched() {
  int host[5][9], *device;
  for (int i = 0; i < 45; ++i)
    host[i / 9][i % 9] = i;
  size_t pitch;
  MUST(cudaMallocPitch(&device, &pitch, 7 * sizeof(int), 5));
  MUST(cudaMemcpy2D(device, pitch, host, sizeof host[0], 28, 5,
                    cudaMemcpyHostToDevice));
  MUST(cudaMemset2D(device + 1, pitch, 0, 8, 3));
  incrementRows<<<5, 7>>>(device, pitch);
  MUST(cudaMemcpy2DAsync(host, sizeof host[0], device, pitch, 28, 5,
                         cudaMemcpyDeviceToHost));
  // CHECK: pitched: ok
  expect("pitched", host[0], 45, [](int i) {
    int x = i % 9, y = i / 9;
    return x >= 7 ? i : 1000 * y + (y < 3 && (x == 1 || x == 2) ? 0 : i);
  });
}

void volume() {
  char *host = filled<char>(24, [](int i) { return i; });
  cudaPitchedPtr device;
  MUST(cudaMalloc3D(&device, make_cudaExtent(4, 3, 2)));
  MUST(cudaMemset3D(device, 99, make_cudaExtent(4, 3, 2)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = device;
  copy.dstPtr = make_cudaPitchedPtr(host, 4, 4, 3);
  copy.dstPos = make_cudaPos(1, 1, 0);
  copy.extent = make_cudaExtent(2, 2, 2);
  copy.kind = cudaMemcpyDefault;
  MUST(cudaMemcpy3D(&copy));
  // CHECK: volume: ok
  expect("volume", host, 24,
         [](int i) { return i % 4 % 3 && i / 4 % 3 ? 99 : i; });
}

void pinned() {
  int *host, *mapped;
  MUST(cudaHostAlloc(&host, 400, cudaHostAllocMapped));
  MUST(cudaHostGetDevicePointer(&mapped, host, 0));
  MUST(cudaMemsetAsync(mapped, 0, 400));
  increment<<<1, 100>>>(mapped);
  // CHECK: mapped: ok
  expect("mapped", host, 100, [](int) { return 1; });

  alignas(4096) static int own[1024];
  MUST(cudaHostRegister(own, sizeof own, cudaHostRegisterMapped));
  MUST(cudaHostGetDevicePointer(&mapped, own, 0));
  increment<<<4, 256>>>(mapped);
  // CHECK: registered: ok
  expect("registered", own, 1024, [](int) { return 1; });
  MUST(cudaHostUnregister(own));

  int *device;
  MUST(cudaMalloc(&device, 8));
  // CHECK: types: 0 1 2 3
  printf("types:");
  for (int *pointer : {own, host + 5, device + 1, zeros<int>(1)}) {
    cudaPointerAttributes attributes;
    MUST(cudaPointerGetAttributes(&attributes, pointer));
    printf(" %d", attributes.type);
  }
  puts("");
  MUST(cudaFreeHost(host));
}

int main() {
  linear();
  pitched();
  volume();
  pinned();
}
