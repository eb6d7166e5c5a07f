/* cuBLAS's interface without handles, from C. */
#include <cublas.h>
#include <stdio.h>

int main(void) {
  float host[4] = {1, 2, 3, 4}, *a, *c;
  cublasInit();
  cublasAlloc(4, sizeof(float), (void **)&a);
  cublasAlloc(4, sizeof(float), (void **)&c);
  printf("copy: %d\n", cublasSetVector(4, sizeof(float), host, 1, a, 1));
  fflush(stdout);
  cublasSgemm('t', 'N', 2, 2, 2, 2, a, 2, a, 2, 0, c, 2);
  printf("product: %d\n", cublasGetError());
  cublasGetVector(4, sizeof(float), c, 1, host, 1);
  printf("%g %g %g %g\n", host[0], host[1], host[2], host[3]);
  printf("dot: %g\n", cublasSdot(4, a, 1, a, 1));
  cublasSgemm('x', 'N', 2, 2, 2, 2, a, 2, a, 2, 0, c, 2);
  printf("bad letter: %d\n", cublasGetError());
  return cublasShutdown();
}
