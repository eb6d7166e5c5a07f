//===- Blocks.cpp - What running kernels call -----------------------------===//

#include "Device.h"
#include "Errors.h"
#include <algorithm>
#include <csetjmp>
#include <cstdio>

using namespace weft::cuda;

namespace {
struct Running {
  const weft_geometry *Geometry;
  /// Kernel code has nothing to unwind, so a jump can leave it from any depth.
  std::jmp_buf Abandon;
};
} // namespace

static thread_local Running *Current;

void api::weft_cuda_run_blocks(weft_entry Entry, const void *Args,
                               const weft_geometry *Geometry,
                               const weft_group_range *Blocks, void *Arena) {
  if (getDeviceError())
    return;
  Running Own;
  Own.Geometry = Geometry;
  Current = &Own;
  if (!setjmp(Own.Abandon))
    Entry(Args, Geometry, Blocks, Arena);
  Current = nullptr;
}

void api::weft_cuda_fail(cudaError_t Error, const char *Condition,
                         const char *File, unsigned Line,
                         const char *Function) {
  if (Condition)
    std::fprintf(stderr, "%s:%u: %s: Assertion `%s` failed.\n", File, Line,
                 Function, Condition);
  failDevice(Error);
  std::longjmp(Current->Abandon, 1);
}

void api::weft_cuda_poll() {
  // What the block waits for will never come.
  if (getDeviceError())
    std::longjmp(Current->Abandon, 1);
  const cudaDeviceProp &Device = getProperties();
  const uint64_t *Block = Current->Geometry->local_size;
  uint64_t PerUnit = std::min<uint64_t>(Device.maxBlocksPerMultiProcessor,
                                        Device.maxThreadsPerMultiProcessor /
                                            (Block[0] * Block[1] * Block[2]));
  weft_give_way(PerUnit * Device.multiProcessorCount);
}
