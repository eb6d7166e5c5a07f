//===- Heap.cpp - What kernels allocate -----------------------------------===//
//
// The memory is the C library's, but there is only as much of it as
// cudaLimitMallocHeapSize says.
//
//===----------------------------------------------------------------------===//

#include "Heap.h"
#include "Api.h"
#include "Shared.h"
#include <algorithm>
#include <cstdlib>
#include <unordered_map>

using namespace weft::cuda;

namespace {
struct Heap {
  std::unordered_map<void *, size_t> Sizes;
  size_t Used = 0;
};
} // namespace

void *api::weft_cuda_malloc(size_t Size) {
  size_t Limit = 0;
  api::cudaDeviceGetLimit(&Limit, cudaLimitMallocHeapSize);
  // A driver may round a limit up, so programs get away with a small one.
  Limit = std::max(Limit, DefaultHeapSize);
  Shared<Heap> All;
  if (Size > Limit - std::min(Limit, All->Used))
    return nullptr;
  void *Memory = std::malloc(Size);
  if (Memory)
    All->Used += All->Sizes[Memory] = Size;
  return Memory;
}

void api::weft_cuda_free(void *Memory) {
  Shared<Heap> All;
  if (auto Known = All->Sizes.extract(Memory))
    All->Used -= Known.mapped();
  std::free(Memory);
}

void weft::cuda::resetHeap() {
  Shared<Heap> All;
  for (const auto &Entry : All->Sizes)
    std::free(Entry.first);
  *All = {};
}
