//===- Runtime.cpp - MLIR's mgpu interface on the CPU ---------------------===//
//
// These are the functions that upstream's gpu-to-llvm calls. The calling thread
// is one of those that run a launch, so little is gained by running ahead of
// it: every operation ends before its function returns. Streams and events thus
// have nothing to order, and are all null.
//
// The interface cannot return an error, so one ends the program.
//
//===----------------------------------------------------------------------===//

#include "weft/compiler.h"
#include "weft/weft.h"
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

/// As on a GPU. Upstream's expansion of gpu.all_reduce relies on it.
constexpr intptr_t MaxBlockThreads = 1024;

[[noreturn]] static void fail(const std::string &Message) {
  std::fflush(stdout);
  std::fprintf(stderr, "weft: error: %s\n", Message.c_str());
  // The program's destructors are in a JIT that is still running.
  std::_Exit(EXIT_FAILURE);
}

static void check(weft_result Result) {
  if (Result != WEFT_SUCCESS)
    fail(weft_last_error());
}

/// A failed cf.assert prints its message and traps. mlir-runner's own handler
/// would lose that message, and ask for a report of a bug in LLVM.
static void explainTraps() {
  for (int Signal : {SIGILL, SIGTRAP})
    std::signal(Signal, [](int) { fail("the program trapped"); });
}

namespace {

/// The start of a ranked memref. Its sizes follow, and then its strides.
struct MemRefHeader {
  void *Allocated;
  void *Aligned;
  int64_t Offset;
};

/// The host memory that gpu.host_register has named. Kernels can reach all
/// memory anyway, but known extents let a launch show that its buffers are
/// disjoint.
class HostBuffers {
public:
  void add(void *Base, size_t Size) {
    weft_buffer *Buffer;
    check(weft_buffer_wrap(weft_cpu_device(), Base, Size, &Buffer));
    std::scoped_lock Guard(Lock);
    Buffers[Base] = {Buffer, weft_buffer_release};
  }

  void remove(void *Base) {
    std::scoped_lock Guard(Lock);
    Buffers.erase(Base);
  }

  std::shared_ptr<weft_buffer> find(void *Base) {
    std::scoped_lock Guard(Lock);
    auto It = Buffers.find(Base);
    return It == Buffers.end() ? nullptr : It->second;
  }

private:
  std::mutex Lock;
  std::map<void *, std::shared_ptr<weft_buffer>> Buffers;
};

} // namespace

static HostBuffers &getHostBuffers() {
  static HostBuffers Buffers;
  return Buffers;
}

static weft_queue *getThreadQueue() {
  thread_local std::unique_ptr<weft_queue, decltype(&weft_queue_release)> Queue(
      [] {
        weft_queue *New;
        check(weft_queue_create(weft_cpu_device(), 0, &New));
        return New;
      }(),
      weft_queue_release);
  return Queue.get();
}

#pragma GCC visibility push(default)
extern "C" {

void *mgpuModuleLoad(const void *Bitcode, size_t Size) {
  explainTraps();
  weft_program *Program = weft_program_load_ir(Bitcode, Size, nullptr, 0);
  if (weft_program_get_status(Program) != WEFT_PROGRAM_OK)
    fail(std::string("cannot load a gpu.binary: ") + weft_program_log(Program));
  return Program;
}

void *mgpuModuleLoadJIT(const void *, int) {
  fail("a gpu.binary holds a GPU's assembly; lower it with weft-gpu-to-cpu");
}

void mgpuModuleUnload(weft_program *Program) { weft_program_release(Program); }

const weft_kernel *mgpuModuleGetFunction(const weft_program *Program,
                                         const char *Name) {
  const weft_kernel *Kernel = weft_program_find_kernel(Program, Name);
  if (!Kernel)
    fail(std::string("no kernel is named '") + Name + "'");
  return Kernel;
}

void mgpuLaunchKernel(const weft_kernel *Kernel, intptr_t GridX, intptr_t GridY,
                      intptr_t GridZ, intptr_t BlockX, intptr_t BlockY,
                      intptr_t BlockZ, int32_t SharedBytes, void *Stream,
                      void **Params, void **Extra, size_t ParamCount) {
  auto Refuse = [&](const std::string &Why) {
    fail(std::string("cannot launch '") + Kernel->name + "': " + Why);
  };
  if (ParamCount != Kernel->param_count)
    Refuse("the number of arguments is wrong");
  if (std::min({GridX, GridY, GridZ, intptr_t(SharedBytes)}) < 0)
    Refuse("a size is negative");

  weft_launch Launch = {};
  Launch.kernel = Kernel;
  Launch.dynamic_local_bytes = SharedBytes;
  Launch.range.dims = 3;
  const intptr_t Grid[] = {GridX, GridY, GridZ};
  const intptr_t Block[] = {BlockX, BlockY, BlockZ};
  intptr_t Threads = 1;
  for (unsigned Dim = 0; Dim < 3; ++Dim) {
    if (Block[Dim] < 1 || Block[Dim] > MaxBlockThreads / Threads)
      Refuse("a block must have 1 to " + std::to_string(MaxBlockThreads) +
             " threads");
    // NVVM's block ids have 32 bits.
    if (Grid[Dim] > INT32_MAX)
      Refuse("the grid is too large");
    Threads *= Block[Dim];
    Launch.range.local[Dim] = Block[Dim];
    Launch.range.global[Dim] = Block[Dim] * Grid[Dim];
  }

  std::vector<weft_arg> Args;
  std::vector<std::shared_ptr<weft_buffer>> InUse;
  for (size_t I = 0; I < ParamCount; ++I) {
    if (Kernel->params[I].kind == WEFT_PARAM_VALUE) {
      Args.push_back(weft_value_arg(Params[I], Kernel->params[I].size));
      continue;
    }
    void *Address = *static_cast<void **>(Params[I]);
    weft_buffer *Known =
        InUse.emplace_back(getHostBuffers().find(Address)).get();
    Args.push_back(Known ? weft_buffer_arg(Known) : weft_pointer_arg(Address));
  }
  Launch.args = Args.data();
  Launch.arg_count = Args.size();
  check(weft_enqueue_launch(getThreadQueue(), &Launch, nullptr, nullptr));
  check(weft_queue_finish(getThreadQueue()));
}

void *mgpuMemAlloc(uint64_t Size, void *Stream, bool HostShared) {
  if (Size == 0)
    return nullptr;
  weft_buffer *Buffer;
  check(weft_buffer_create(weft_cpu_device(), Size, &Buffer));
  return weft_buffer_address(Buffer);
}

void mgpuMemFree(void *Address, void *Stream) {
  weft_buffer *Buffer = weft_buffer_find(Address);
  if (Address && !Buffer)
    fail("gpu.dealloc of memory that is not from gpu.alloc");
  weft_buffer_release(Buffer);
}

void mgpuMemcpy(void *To, const void *From, size_t Size, void *Stream) {
  if (Size)
    std::memmove(To, From, Size);
}

void mgpuMemset16(uint16_t *To, uint16_t Value, size_t Count, void *Stream) {
  std::fill_n(To, Count, Value);
}

void mgpuMemset32(uint32_t *To, uint32_t Value, size_t Count, void *Stream) {
  std::fill_n(To, Count, Value);
}

void mgpuMemHostRegisterMemRef(int64_t Rank, const MemRefHeader *MemRef,
                               int64_t ElementSize) {
  const auto *Sizes = reinterpret_cast<const int64_t *>(MemRef + 1);
  const int64_t *Strides = Sizes + Rank;
  int64_t Last = MemRef->Offset;
  for (int64_t Dim = 0; Dim < Rank; ++Dim) {
    if (Sizes[Dim] == 0)
      return;
    Last += (Sizes[Dim] - 1) * std::max<int64_t>(Strides[Dim], 0);
  }
  getHostBuffers().add(MemRef->Aligned, (Last + 1) * ElementSize);
}

void mgpuMemHostUnregisterMemRef(int64_t Rank, const MemRefHeader *MemRef,
                                 int64_t ElementSize) {
  getHostBuffers().remove(MemRef->Aligned);
}

void mgpuSetDefaultDevice(int32_t Device) {
  if (Device != 0)
    fail("there is no device " + std::to_string(Device) + ": the CPU is 0");
}

void *mgpuStreamCreate() { return nullptr; }
void mgpuStreamDestroy(void *Stream) {}
void mgpuStreamSynchronize(void *Stream) {}
void mgpuStreamWaitEvent(void *Stream, void *Event) {}
void *mgpuEventCreate() { return nullptr; }
void mgpuEventDestroy(void *Event) {}
void mgpuEventSynchronize(void *Event) {}
void mgpuEventRecord(void *Event, void *Stream) {}

} // extern "C"
#pragma GCC visibility pop
