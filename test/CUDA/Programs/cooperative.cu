// Cooperative launches, whose whole grid can synchronize.
// RUN: %execute
// RUN: env WEFT_THREADS=1 %t | FileCheck --match-full-lines %s
// RUN: weft-nvcc --check %s -o %t && %t | FileCheck --match-full-lines %s
#include "../Inputs/outcomes.h"
#include <cooperative_groups.h>

namespace cg = cooperative_groups;
constexpr int threads = 64, rounds = 6;

// Each round, every thread takes a value from the next block.
__global__ void rotate(int *values) {
  cg::grid_group grid = cg::this_grid();
  __shared__ int kept[threads];
  int own = cg::this_thread_block().thread_rank();
  for (int round = 0; round < rounds; ++round) {
    kept[own] = values[(grid.thread_rank() + threads) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = kept[own];
    cg::sync(grid);
  }
}
__global__ void ask(int *valid) { *valid = cg::this_grid().is_valid(); }

template <class Launch>
void check(const char *name, int blocks, int launches, Launch launch) {
  int count = blocks * threads;
  int *values = filled<int>(count, [](int i) { return i; });
  void *args[] = {&values};
  MUST(launch(args));
  expect(name, values, count,
         [=](int i) { return (i + launches * rounds * threads) % count; });
}

int main() {
  check("sized for a GPU", 21, 1, [](void **args) {
    return cudaLaunchCooperativeKernel(rotate, dim3(7, 1, 3), dim3(8, 8), args);
  });
  check("in a graph", 5, 2, [](void **args) {
    cudaStream_t stream = makeStream();
    cudaLaunchAttribute attribute = {cudaLaunchAttributeCooperative};
    attribute.val.cooperative = 1;
    cudaLaunchConfig_t config = {5, threads, 0, stream, &attribute, 1};
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    MUST(cudaLaunchKernelEx(&config, rotate, *(int **)args[0]));
    MUST(cudaStreamEndCapture(stream, &graph));
    MUST(cudaGraphInstantiate(&exec, graph, 0));
    MUST(cudaGraphLaunch(exec, stream));
    return cudaGraphLaunch(exec, stream);
  });

  int units, each, *valid = zeros<int>(1);
  void *args[] = {&valid};
  show("huge", cudaLaunchCooperativeKernel(rotate, 1 << 20, threads, args));
  MUST(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));
  MUST(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotate, threads, 0));
  show("beyond the occupancy",
       cudaLaunchCooperativeKernel(rotate, units * each + 1, threads, args));
  cudaGetLastError();
  check("sized by the occupancy", units * each, 1, [=](void **args) {
    return cudaLaunchCooperativeKernel(rotate, units * each, threads, args);
  });

  MUST(cudaLaunchCooperativeKernel(ask, 1, 1, args));
  expect("valid", valid, 1, [](int) { return 1; });
  // A GPU forgives a plain launch if all its blocks are resident.
  check("plain launch", 3, 1, [](void **args) {
    return cudaLaunchKernel(rotate, 3, threads, args);
  });
  rotate<<<1 << 13, threads>>>(zeros<int>(threads << 13));
  show("huge plain launch", cudaDeviceSynchronize());
}

// CHECK: sized for a GPU: ok
// CHECK-NEXT: in a graph: ok
// CHECK-NEXT: huge: CooperativeLaunchTooLarge
// CHECK-NEXT: beyond the occupancy: CooperativeLaunchTooLarge
// CHECK-NEXT: sized by the occupancy: ok
// CHECK-NEXT: valid: ok
// CHECK-NEXT: plain launch: ok
// CHECK-NEXT: huge plain launch: LaunchFailure
