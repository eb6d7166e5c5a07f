// Old names, and the calls that only some programs make.
// RUN: weft-nvcc -isystem%S/Inputs -rdynamic -Xcompiler -D,LANES=8 %s -o %t \
// RUN:   -run -run-args 1,2 | FileCheck --match-full-lines %s

#include <cooperative_groups.h>
#include <expect.h>
#include <nvtx3/nvToolsExt.h>
#include <sm_35_intrinsics.h>

namespace cg = cooperative_groups;

__global__ void oldNames(int *out) {
  int t = threadIdx.x;
  out[t] = float_as_int(int_as_float(mul24(t, 3)));
  syncthreads();
  out[LANES + t] = __ldcv(&out[LANES - 1 - t]) + (int)__tanhf(100);
}

__global__ void partitions(int *out) {
  auto tile = cg::tiled_partition<LANES>(cg::this_thread_block());
  int t = tile.thread_rank(), agree;
  out[t] = cg::labeled_partition(tile, t % 3).thread_rank() +
           10 * cg::binary_partition(tile, t < 3).size() +
           100 * tile.match_all(7, agree);
}

int main(int argc, char **argv) {
  // CHECK: arguments 3 2
  printf("arguments %d %s\n", argc, isdigit(*argv[2]) ? argv[2] : "");

  int *out = zeros<int>(2 * LANES);
  oldNames<<<1, LANES>>>(out);
  // CHECK: old names: ok
  expect("old names", out + LANES, LANES,
         [](int t) { return 3 * (LANES - 1 - t) + 1; });
  partitions<<<1, LANES>>>(out);
  // CHECK: partitions: ok
  expect("partitions", out, LANES,
         [](int t) { return t / 3 + (t < 3 ? 30 : 50) + 25500; });

  cudaStream_t stream;
  MUST(cudaStreamCreate(&stream));
  MUST(cudaMemset3DAsync(make_cudaPitchedPtr(out, 16, 16, 2), 1,
                         make_cudaExtent(16, 2, 1), stream));
  MUST(cudaMemcpyPeerAsync(out + LANES, 0, out, 0, 32, stream));
  // CHECK: copies: ok
  expect("copies", out, 2 * LANES, [](int) { return 0x01010101; });

  int priority = 1, grid, block;
  size_t limit;
  char bus[16];
  MUST(cudaStreamGetPriority(stream, &priority));
  MUST(cudaThreadSetLimit(cudaLimitMaxL2FetchGranularity, 32));
  MUST(cudaThreadGetLimit(&limit, cudaLimitMaxL2FetchGranularity));
  MUST(cudaDeviceGetPCIBusId(bus, sizeof(bus), 0));
  MUST(cudaOccupancyMaxPotentialBlockSizeVariableSMem(
      &grid, &block, oldNames, [](int n) { return 4 * n; }, 64));
  // CHECK: queries 0 32 0000:00:00.0 64
  printf("queries %d %zu %s %d\n", priority, limit, bus, block);

  // CHECK: host math 1e-20 -0.3 0.999 1e-200 1.5 0.975 inf 2
  printf("host math %.12g %.12g %.12g %.10g %.12g %.12g %g %u\n",
         erf(erfinv(1e-20)), erf(erfinv(-0.3)), erf(erfinv(0.999)),
         erfc(erfcinv(1e-200)), erfc(erfcinv(1.5)), normcdf(normcdfinv(0.975)),
         erfinv(1.0), umin(2, -1));
}
