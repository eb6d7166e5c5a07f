/* Declares CUDA's functions without Weft's headers. */
#include <stdio.h>

int cudaDeviceGetAttribute(int *value, int attribute, int device);

#ifdef LAYOUTS
int cudaFuncGetAttributes(), cudaGetDeviceProperties(), cudaMemAdvise(),
    cudaMemPrefetchAsync();
int (*functions[])() = {cudaFuncGetAttributes, cudaGetDeviceProperties,
                        cudaMemAdvise, cudaMemPrefetchAsync};
#endif

int main(void) {
  int size = 0, error = cudaDeviceGetAttribute(&size, 10, 0);
  printf("warp size %d\n", size);
  return error;
}
