// Enqueues a million launches that overlap, over ever new addresses, and says
// by how much the heap grew after the first tenth. The kernels only claim to
// touch memory.

#include "weft/footprint.h"
#include "weft/weft.hpp"

#include <atomic>
#include <cstdio>
#include <malloc.h>

constexpr uint32_t Groups = 8, GroupBytes = 4096;

struct Arguments {
  const void *Out, *In;
  uint64_t Step;
};

/// Group G writes its part of `out`, and reads that of `in`.
static const struct {
  weft_footprint Header = {0, 3, 2};
  weft_term Terms[3] = {{WEFT_TERM_GROUP_ID, 64},
                        {WEFT_TERM_CONSTANT, 64, 0, 0, {GroupBytes}},
                        {WEFT_TERM_MULTIPLY, 64, 0, 0, {0, 1}}};
  weft_access Accesses[2] = {{0, WEFT_ACCESS_WRITES, 2, GroupBytes},
                             {1, 0, 2, GroupBytes}};
} Bytes;

static const weft_param Params[] = {
    {"out", "", WEFT_PARAM_GLOBAL, 0, 0, 1, offsetof(Arguments, Out), 8},
    {"in", "", WEFT_PARAM_GLOBAL, 0, 0, 1, offsetof(Arguments, In), 8},
    {"step", "", WEFT_PARAM_VALUE, 0, 0, 1, offsetof(Arguments, Step), 8}};

/// Launches whose first group ran before the last group of the one before.
static std::atomic<uint64_t> Overlapped, Ended;

static void watch(const void *Args, const weft_geometry *,
                  const weft_group_range *Part, void *) {
  uint64_t Step = static_cast<const Arguments *>(Args)->Step;
  if (Part->begin[0] == 0 && Ended < Step)
    ++Overlapped;
  if (Part->end[0] == Groups)
    Ended = Step + 1;
}

int main() {
  weft_kernel Kernel = {.version = WEFT_KERNEL_VERSION,
                        .name = "claim",
                        .params = Params,
                        .param_count = std::size(Params),
                        .args_size = sizeof(Arguments),
                        .entry = watch,
                        .footprint = &Bytes.Header};
  weft_kernel Fusable = Kernel;
  Fusable.cost = 1;
  weft::Queue Queue;
  weft::Buffer Memory({}, 4 << 20);
  uint64_t Step = 0;
  auto HeapAfter = [&](uint64_t End) {
    while (Step != End) {
      const char *A = Memory.address<char>() + Step / 1000 * 2048;
      const char *B = A + Groups * GroupBytes;
      weft::Event Gate = weft::Event::user();
      Queue.barrier({Gate});
      for (int I = 0; I != 1000; ++I, ++Step, std::swap(A, B))
        Queue.launch(
            {Step / 1000 % 2 ? Kernel : Fusable, {Groups, 1}, A, B, Step});
      Gate.resolve();
      Queue.finish();
    }
    return double(mallinfo2().uordblks + mallinfo2().hblkhd);
  };
  double Settled = HeapAfter(100'000);
  double Growth = HeapAfter(1'000'000) - Settled;
  printf("%.0f%% overlapped, and the heap of %.0f KiB grew by %.0f KiB\n",
         double(Overlapped) / 1e4, Settled / 1024, Growth / 1024);
  return Overlapped < 500'000 || Growth > 256 << 10;
}
