#include "kernels.h"
#include <cuda_runtime.h>
#include <stdio.h>

int main(void) {
  int host[] = {1, 2, 3};
  int *new = NULL; /* not a name that C++ allows */
  cudaMalloc((void **)&new, sizeof host);
  cudaMemcpy(new, host, sizeof host, cudaMemcpyHostToDevice);
  scale(new, 3);
  cudaMemcpy(host, new, sizeof host, cudaMemcpyDeviceToHost);
  printf("%d %d %d\n", host[0], host[1], host[2]);
  return cudaGetLastError();
}
