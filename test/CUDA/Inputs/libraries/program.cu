// A CUDA program that opens parts 2 and 3, and may be linked with part 1.
#include "../outcomes.h"
#include "parts.h"

extern "C" const Part part1;

__device__ int calls;
__global__ void append(int *number, int) {
  *number = *number * 10 + 9;
  ++calls;
}

int main() {
  void *handle;
#ifdef LINKED
  const Part *first = &part1;
#else
  const Part *first = openPart(1, &handle);
#endif
  cudaStream_t stream = makeStream(cudaStreamNonBlocking);
  cudaEvent_t done = makeEvent();
  int *number = first->allocate(), own;
  MUST(cudaDeviceSynchronize());
  for (const Part *part : {first, openPart(2, &handle), openPart(3, &handle)}) {
    append<<<1, 1, 0, stream>>>(number, 0);
    MUST(cudaError_t(part->append(number, stream, done)));
    printf("part %d\n", *part->atLoad);
  }
  MUST(cudaEventSynchronize(done));
  MUST(cudaMemcpyFromSymbol(&own, calls, sizeof(own)));
  printf("calls: %d %d\n", own, first->countCalls());
  printf("number: %d\n", first->take(number));
}
