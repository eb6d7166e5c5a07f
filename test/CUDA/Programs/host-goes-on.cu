// Copies and sets that a GPU's host does not wait for.
// RUN: %execute
#include "../Inputs/outcomes.h"

__device__ int variable;

int main() {
  int *device, seen[3];
  MUST(cudaMalloc(&device, sizeof(seen)));
  // The program would never end if a call waited for the gate.
  Gate gate(0);
  MUST(cudaMemset(device, 1, 4));
  MUST(cudaMemcpy(device + 1, device, 4, cudaMemcpyDeviceToDevice));
  int pageable = 7;
  MUST(cudaMemcpyAsync(device + 2, &pageable, 4, cudaMemcpyHostToDevice));
  pageable = 8;
  gate.open = true;
  MUST(cudaMemcpy(seen, device, sizeof(seen), cudaMemcpyDeviceToHost));
  // CHECK: 1010101 1010101 7
  printf("%x %x %x\n", seen[0], seen[1], seen[2]);

  // CHECK-NEXT: direction: InvalidMemcpyDirection
  show("direction",
       cudaMemcpyToSymbol(variable, seen, 4, 0, cudaMemcpyDeviceToHost));
}
