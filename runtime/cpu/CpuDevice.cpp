// The CPU as a device: runs small work at once, and gives the rest to the pool.

#include "Arithmetic.h"
#include "Device.h"
#include "cpu/GraphJob.h"
#include "cpu/Host.h"
#include "cpu/KernelCall.h"
#include "cpu/Memory.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>

using namespace weft::rt;

/// Transfers are shared in blocks of this size, as if those were groups.
constexpr size_t BlockBytes = 32 << 10;
constexpr size_t TinyTransferBytes = 8 * BlockBytes;

static void copyBlocks(const Copy &C, const weft_group_range &Part) {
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

static void fillBlocks(const Fill &F, const weft_group_range &Part) {
  std::byte *At = F.To + Part.begin[0] * BlockBytes;
  std::byte *End = F.To + std::min(Part.end[0] * BlockBytes, F.Size);
  if (std::equal(F.Pattern + 1, F.Pattern + F.PatternSize, F.Pattern)) {
    memset(At, int(F.Pattern[0]), End - At);
    return;
  }
  std::byte Line[sizeof(F.Pattern)];
  for (size_t I = 0; I != sizeof(Line); I += F.PatternSize)
    memcpy(Line + I, F.Pattern, F.PatternSize);
  for (; size_t(End - At) >= sizeof(Line); At += sizeof(Line))
    memcpy(At, Line, sizeof(Line));
  memcpy(At, Line, End - At);
}

namespace {

/// A box whose parts `Run` does, and after which `Complete` is called.
template <typename RunFn, typename CompleteFn>
class CommandJob final : public BoxJob {
public:
  CommandJob(const weft_group_range &Box, Tiling Tiles, unsigned Seats,
             RunFn Run, CompleteFn Complete)
      : BoxJob(Box, Tiles, Seats), Run(Run), Complete(Complete) {}

private:
  void run(const weft_group_range &Part, unsigned Seat) noexcept override {
    Run(Part, Seat);
  }
  void complete(unsigned) noexcept override { Complete(); }

  RunFn Run;
  CompleteFn Complete;
};

class CpuDevice final : public weft_device {
public:
  CpuDevice() {
    Info = describeHost();
    makePools();
  }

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
  void assist(const std::atomic<int32_t> &Status) noexcept override {
    Workers->assist(Status);
  }

  /// A child of fork() has none of the parent's threads, so it starts afresh.
  void makePools() {
    Workers = new Pool(Info.compute_units, /*KeepSeat=*/true);
    HostTasks = new Pool(1, /*KeepSeat=*/false);
  }
  void pause() { Workers->pause(); }

private:
  void checkFeatures(const weft_kernel &Kernel);
  void run(Work &W, std::monostate) { W.finish(nullptr); }
  void run(Work &W, const Launch &L);
  void run(Work &W, const Ref<weft_graph> &Graph) {
    submitGraph(*Workers, W, *Graph);
  }
  void run(Work &W, const Copy &C);
  void run(Work &W, const Fill &F);
  void run(Work &W, const HostTask &Task);
  template <typename Fn>
  void transfer(Work &W, const size_t (&Extent)[3], Fn Move);

  Pool *Workers;
  /// A host task may block, so it must not hold up kernels or a waiting thread.
  Pool *HostTasks;
  /// Feature strings that have passed, by address.
  std::atomic<const char *> Supported[61] = {};
};

} // namespace

template <typename RunFn, typename CompleteFn>
static void share(Pool &Threads, Work &W, const weft_group_range &Box,
                  Tiling Tiles, RunFn Run, CompleteFn Complete) {
  Threads.start();
  auto Shared = makeRef<CommandJob<RunFn, CompleteFn>>(
      Box, Tiles, Threads.seats(), Run, Complete);
  W.start();
  Threads.offer(*Shared, Shared->width());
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
  return Kernel.arena_size ? Kernel.arena_size(&Geometry) : 0;
}

void CpuDevice::prepare(Launch &L) {
  L.Prepared = Ref<Counted>::adopt(
      Arenas::get(L.ScratchBytes, Info.compute_units).leak());
}

void CpuDevice::run(Work &W, const Launch &L) {
  KernelCall Call(L);
  weft_group_range Groups = L.allGroups();
  auto Complete = [&W, &L] {
    flushOutput(L);
    W.finish(nullptr);
  };
  if (Call.isTiny(Groups)) {
    if (Pool::Sitting Here(*Workers); Here.Seat) {
      W.start();
      Call.run(Groups, *Here.Seat);
      return Complete();
    }
  }
  share(
      *Workers, W, Groups, Call.tiling(Groups, Workers->seats()),
      [Call](const weft_group_range &Part, unsigned Seat) {
        Call.run(Part, Seat);
      },
      Complete);
}

template <typename Fn>
void CpuDevice::transfer(Work &W, const size_t (&Extent)[3], Fn Move) {
  weft_group_range Blocks{
      {0, 0, 0}, {divideCeil(Extent[0], BlockBytes), Extent[1], Extent[2]}};
  if (volume(Extent) <= TinyTransferBytes) {
    W.start();
    Move(Blocks, 0);
    return W.finish(nullptr);
  }
  share(*Workers, W, Blocks, Tiling(), Move, [&W] { W.finish(nullptr); });
}

void CpuDevice::run(Work &W, const Copy &C) {
  transfer(W, C.Extent, [&C](const weft_group_range &Part, unsigned) {
    copyBlocks(C, Part);
  });
}

void CpuDevice::run(Work &W, const Fill &F) {
  transfer(W, {F.Size, 1, 1}, [&F](const weft_group_range &Part, unsigned) {
    fillBlocks(F, Part);
  });
}

void CpuDevice::run(Work &W, const HostTask &Task) {
  auto Call = [&W, &Task] {
    int Result = Task.Function(Task.Data);
    Error Failure{WEFT_ERROR_ABORTED};
    snprintf(Failure.Message, sizeof(Failure.Message),
             "a host task returned %d", Result);
    W.finish(Result ? &Failure : nullptr);
  };
  share(
      *HostTasks, W, {{0, 0, 0}, {1, 1, 1}}, Tiling(),
      [](const weft_group_range &, unsigned) {}, Call);
}

void CpuDevice::submit(Work &W) noexcept {
  try {
    std::visit([&](const auto &Op) { run(W, Op); }, W.Op);
  } catch (...) {
    Error Failure = currentError();
    W.finish(&Failure);
  }
}

weft_device *weft_cpu_device() {
  static CpuDevice *const Device = [] {
    static CpuDevice *Made = new CpuDevice;
    pthread_atfork(nullptr, nullptr, [] { Made->makePools(); });
    // Kernels must not run on while exit() frees the memory that they use.
    atexit([] { Made->pause(); });
    return Made;
  }();
  return Device;
}
