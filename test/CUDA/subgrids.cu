// RUN: weft-nvcc %s -o %t && %t | FileCheck --match-full-lines %s
#include "Inputs/expect.h"

__global__ void produce(int *data) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] += i + *static_cast<const int *>(cudaSubgridWorksetData());
}

__global__ void consume(int *out, const int *data) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = data[511 - i];
}

int main() {
  int *data = zeros<int>(512), *out = zeros<int>(512);
  void *producerArgs[] = {&data}, *consumerArgs[] = {&out, &data};
  cudaSubgridWorkerGridDesc producer = {(void *)produce, 8, 64, 0,
                                        producerArgs};
  cudaSubgridWorkerGridDesc consumer = {(void *)consume, 8, 64, 0,
                                        consumerArgs};

  cudaSubgridSchedule_t schedule;
  cudaSubgridWorkerGrid_t first, second;
  cudaSubgridWorkset_t workset;
  cudaSubgrid_t halves[2], low, high;
  MUST(cudaSubgridScheduleCreate(&schedule));
  MUST(cudaSubgridScheduleSetPolicy(schedule, cudaSubgridPolicyLocality));
  MUST(cudaSubgridWorkerGridCreate(&first, schedule, &producer));
  MUST(cudaSubgridWorkerGridCreate(&second, schedule, &consumer));
  for (int half : {0, 1}) {
    int bias = 1000 * (half + 1);
    MUST(cudaSubgridWorksetCreate(&workset, first, &bias, sizeof bias));
    MUST(cudaSubgridCreate(&halves[half], workset, nullptr, 0,
                           make_cudaPos(4 * half, 0, 0), 4 * half + 4));
  }
  MUST(cudaSubgridWorksetCreate(&workset, second, nullptr, 0));
  MUST(cudaSubgridCreate(&low, workset, &halves[1], 1, {}, 4));
  cudaSubgrid_t before[] = {halves[0], low};
  cudaSubgridDependencyType types[] = {cudaSubgridDependencyComplete,
                                       cudaSubgridDependencyStarted};
  MUST(cudaSubgridCreate_v2(&high, workset, before, types, 2, {4, 0, 0}, 8));

  // CHECK: beyond the grid: cudaErrorInvalidValue
  printf("beyond the grid: %s\n", cudaGetErrorName(cudaSubgridCreate(
                                      &high, workset, nullptr, 0, {}, 9)));
  cudaGetLastError();

  cudaGraphExec_t exec;
  MUST(cudaSubgridScheduleInstantiate(&exec, schedule));
  MUST(cudaSubgridScheduleDestroy(schedule));
  MUST(cudaGraphLaunch(exec, nullptr));
  MUST(cudaGraphLaunch(exec, nullptr));
  // CHECK: two launches: ok
  expect("two launches", out, 512,
         [](int i) { return 2 * (511 - i + (i < 256 ? 2000 : 1000)); });
  MUST(cudaGraphExecDestroy(exec));
}
