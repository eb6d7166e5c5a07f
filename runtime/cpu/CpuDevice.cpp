// The CPU as a device: runs small work at once, and gives the rest to the pool.

#include "Arithmetic.h"
#include "Device.h"
#include "cpu/Execution.h"
#include "cpu/GraphJob.h"
#include "cpu/Host.h"
#include "cpu/Memory.h"
#include "cpu/Pools.h"
#include "overlap/Pipeline.h"
#include "weft/Process/Fork.h"
#include "weft/Process/Headroom.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

using namespace weft::rt;

/// Transfers are shared in blocks of this size, as if those were groups.
constexpr size_t BlockBytes = 32 << 10;
constexpr size_t TinyTransferBytes = 8 * BlockBytes;

static void moveBlocks(const Copy &C, const weft_group_range &Part) {
  size_t Begin = Part.begin[0] * BlockBytes;
  size_t End = std::min(Part.end[0] * BlockBytes, C.Extent[0]);
  for (size_t Z = Part.begin[2]; Z != Part.end[2]; ++Z)
    for (size_t Y = Part.begin[1]; Y != Part.end[1]; ++Y) {
      auto Row = [&](const Copy::Side &Side) {
        return Side.Address + Z * Side.SlicePitch + Y * Side.RowPitch;
      };
      memmove(Row(C.To) + Begin, Row(C.From) + Begin, End - Begin);
    }
}

static void moveBlocks(const Fill &F, const weft_group_range &Part) {
  size_t Begin = Part.begin[0] * BlockBytes;
  size_t End = std::min(Part.end[0] * BlockBytes, F.Size);
  fillBytes(F.To + Begin, End - Begin, {F.Pattern, F.PatternSize});
}

namespace {

/// A command whose parts `Body` runs, and which it then finishes.
template <typename Body> class CommandJob final : public BoxJob {
public:
  CommandJob(const weft_group_range &Box, Chunking Chunks, unsigned Slots,
             Body Doer)
      : BoxJob(Box, Chunks, Slots), Doer(std::move(Doer)) {}

private:
  void run(const weft_group_range &Part, unsigned Slot) noexcept override {
    Doer.run(Part, Slot);
  }
  void complete(unsigned) noexcept override { Doer.finish(); }

  Body Doer;
};

struct LaunchBody {
  void run(const weft_group_range &Part, unsigned Slot) {
    Run.run(Run.L.Geometry, Part, Slot);
  }
  void finish() {
    std::optional<Error> Failure = Run.finish();
    W.finish(Failure ? &*Failure : nullptr);
  }

  Work &W;
  Execution Run;
};

template <typename Transfer> struct TransferBody {
  void run(const weft_group_range &Part, unsigned) { moveBlocks(Op, Part); }
  void finish() { W.finish(nullptr); }

  Work &W;
  const Transfer &Op;
};

struct HostTaskBody {
  void run(const weft_group_range &, unsigned) {
    Result = Task.Function(Task.Data);
  }
  void finish() {
    Error Failure{WEFT_ERROR_ABORTED};
    snprintf(Failure.Message, sizeof(Failure.Message),
             "a host task returned %d", Result);
    W.finish(Result ? &Failure : nullptr);
  }

  Work &W;
  HostTask Task;
  int Result = 0;
};

class CpuDevice final : public weft_device {
public:
  CpuDevice() { Info = describeHost(); }

  void *allocate(size_t Size) override { return allocateBuffer(Size); }
  void deallocate(void *Address, size_t Size) noexcept override {
    deallocateBuffer(Address, Size);
  }
  void upload(void *To, const void *From, size_t Size) override {
    memcpy(To, From, Size);
  }
  uint64_t reservedScratch(const weft_kernel &Kernel,
                           const weft_geometry &Geometry) override;
  void prepare(Launch &L) override;
  std::unique_ptr<DeviceCode> instantiate(const weft_graph &) override {
    return nullptr;
  }
  void submit(Work &W) noexcept override;
  void lend(const Waiter &Thread) noexcept override { assistWorkers(Thread); }

private:
  void checkFeatures(const weft_kernel &Kernel);
  void run(Work &W, std::monostate) { W.finish(nullptr); }
  void run(Work &W, const Launch &L);
  void run(Work &W, const Ref<weft_graph> &Graph) {
    submitGraph(workerPool(), W, *Graph);
  }
  void run(Work &W, const Copy &C) { transfer(W, C, C.Extent); }
  void run(Work &W, const Fill &F) { transfer(W, F, {F.Size, 1, 1}); }
  void run(Work &W, const HostTask &Task);
  template <typename Transfer>
  void transfer(Work &W, const Transfer &Op, const size_t (&Extent)[3]);

  /// Feature strings that have passed, by address.
  std::atomic<const char *> Supported[61] = {};
};

} // namespace

template <typename Body>
static void share(Pool &Threads, const weft_group_range &Box, Chunking Chunks,
                  Body Doer) {
  Work &W = Doer.W;
  Threads.start();
  auto Shared =
      makeRef<CommandJob<Body>>(Box, Chunks, Threads.slots(), std::move(Doer));
  Shared->For = W.Id;
  W.start();
  Threads.offer(*Shared, Shared->width());
}

template <typename Body>
static void runHere(const weft_group_range &Box, unsigned Slot, Body &Doer) {
  Doer.W.start();
  Doer.run(Box, Slot);
  Doer.finish();
}

void CpuDevice::checkFeatures(const weft_kernel &Kernel) {
  const char *Features = Kernel.cpu_features;
  auto &Known = Supported[uintptr_t(Features) % std::size(Supported)];
  if (!Features || Known == Features)
    return;
  if (std::string_view Missing = missingFeature(Features); !Missing.empty())
    fail(WEFT_ERROR_INVALID_KERNEL,
         "kernel '%s' was compiled for %.*s, which this CPU lacks", Kernel.name,
         int(Missing.size()), Missing.data());
  Known = Features;
}

uint64_t CpuDevice::reservedScratch(const weft_kernel &Kernel,
                                    const weft_geometry &Geometry) {
  if (!Kernel.entry)
    fail(WEFT_ERROR_INVALID_KERNEL, "kernel '%s' has no code for the CPU",
         Kernel.name);
  checkFeatures(Kernel);
  if (const weft_tuner *Tuner = tunerOf(Kernel))
    return Tuner->arena_bytes;
  return Kernel.arena_size ? Kernel.arena_size(&Geometry) : 0;
}

void CpuDevice::prepare(Launch &L) {
  L.Code = Arenas::get(saturatingAdd(L.ScratchBytes, WEFT_ARENA_MARGIN),
                       Info.compute_units);
}

/// Fails \p W if \p Start throws.
template <typename Fn> static void startOrFail(Work &W, Fn Start) noexcept {
  try {
    Start();
  } catch (...) {
    Error Failure = currentError();
    W.finish(&Failure);
  }
}

static void runAlone(Work &W, const Launch &L) {
  LaunchBody Doer{W, Execution(L)};
  weft_group_range Groups = L.allGroups();
  Pool &Workers = workerPool();
  if (Doer.Run.isTiny(Groups))
    if (Pool::SlotLease Here(Workers); Here.Slot)
      return runHere(Groups, *Here.Slot, Doer);
  Chunking Chunks = Doer.Run.chunking(Groups, Workers.slots());
  share(Workers, Groups, Chunks, std::move(Doer));
}

void CpuDevice::run(Work &W, const Launch &L) {
  auto GiveUp = [](Work &First) noexcept {
    startOrFail(First, [&] { runAlone(First, std::get<Launch>(First.Op)); });
  };
  if (!openWindow(W, L, GiveUp))
    runAlone(W, L);
}

template <typename Transfer>
void CpuDevice::transfer(Work &W, const Transfer &Op,
                         const size_t (&Extent)[3]) {
  TransferBody<Transfer> Doer{W, Op};
  weft_group_range Blocks{
      {0, 0, 0}, {divideCeil(Extent[0], BlockBytes), Extent[1], Extent[2]}};
  if (volume(Extent) <= TinyTransferBytes)
    return runHere(Blocks, 0, Doer);
  // Kernels may hold every slot until the host has seen this transfer end.
  share(Execution::anyMayWait() ? backgroundPool() : workerPool(), Blocks,
        Chunking(), Doer);
}

void CpuDevice::run(Work &W, const HostTask &Task) {
  share(hostTaskPool(), {{0, 0, 0}, {1, 1, 1}}, Chunking(),
        HostTaskBody{W, Task});
}

void CpuDevice::submit(Work &W) noexcept {
  pauseWorkersAtExit();
  resumeWorkers(/*IsAwaited=*/false);
  if (!finishIfRanAhead(W))
    startOrFail(W,
                [&] { std::visit([&](const auto &Op) { run(W, Op); }, W.Op); });
}

weft_device *weft_cpu_device() {
  weft::prepareThreadForFailure();
  weft_device *Device = nullptr;
  guarded([&] { Device = &weft::makeOnce([] { return new CpuDevice; }); });
  return Device;
}
