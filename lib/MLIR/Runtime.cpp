//===- Runtime.cpp - MLIR's mgpu interface on the CPU ---------------------===//
//
// These are the functions that upstream's gpu-to-llvm calls. Each waits where
// its counterpart over NVIDIA's driver does, and nowhere else.
//
//===----------------------------------------------------------------------===//

#include "KernelNames.h"
#include "Tokens.h"
#include "weft/compiler.h"
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

using namespace weft;
using namespace weft::mlir_runtime;

/// As on a GPU. Upstream's expansion of gpu.all_reduce relies on it.
constexpr intptr_t MaxBlockThreads = 1024;

namespace {

/// The start of a ranked memref. Its sizes follow, and then its strides.
struct MemRefHeader {
  void *Allocated;
  void *Aligned;
  int64_t Offset;
};

/// What a parameter's name says of the memref that it points to.
struct MemRefShape {
  unsigned Rank = 0;
  /// 0 if the name says nothing.
  unsigned ElementBytes = 0;
};

struct Function {
  const weft_kernel *Kernel;
  /// Null if the module has no assertion.
  const weft_kernel *FailureReader;
  std::vector<MemRefShape> Shapes;
};

struct Module {
  std::unique_ptr<weft_program, decltype(&weft_program_release)> Program;
  std::mutex Lock;
  std::map<const weft_kernel *, Function> Functions;
};

using Buffer = std::unique_ptr<weft_buffer, decltype(&weft_buffer_release)>;

} // namespace

/// The host memory that gpu.host_register has named. That says nothing of how
/// far a kernel may reach, only that a copy need not hold up the host.
static std::set<const void *> Registered;
static std::mutex RegisteredLock;

static bool isPinned(const void *Address) {
  std::scoped_lock Guard(RegisteredLock);
  return weft_buffer_find(Address) || Registered.contains(Address);
}

static std::vector<MemRefShape> readShapes(const weft_kernel &Kernel) {
  std::vector<MemRefShape> Shapes(Kernel.param_count);
  for (unsigned I = 0; I != Kernel.param_count; ++I) {
    MemRefShape Shape;
    unsigned Index;
    if (std::sscanf(Kernel.params[I].name, MemRefNameFormat, &Shape.Rank,
                    &Shape.ElementBytes, &Index) == 3 &&
        I + 1 + 2 * uint64_t(Shape.Rank) < Kernel.param_count &&
        Kernel.params[I + 1].size == sizeof(int64_t))
      Shapes[I] = Shape;
  }
  return Shapes;
}

/// The bytes from a memref's aligned pointer to the end of its last element, or
/// 0 if that is unknown. \p Fields point to its offset, sizes and strides.
static size_t measure(MemRefShape Shape, void *const *Fields) {
  if (!Shape.ElementBytes)
    return 0;
  auto Field = [&](unsigned I) { return *static_cast<int64_t *>(Fields[I]); };
  int64_t Last = Field(0);
  for (unsigned Dim = 1; Dim <= Shape.Rank; ++Dim) {
    if (Field(Dim) < 1 || Field(Shape.Rank + Dim) < 0 || Last < 0)
      return 0;
    Last += (Field(Dim) - 1) * Field(Shape.Rank + Dim);
  }
  return Last < 0 ? 0 : (Last + 1) * Shape.ElementBytes;
}

/// The argument for the pointer at \p Params. Where it can, this gives the
/// launch an extent, through a buffer that goes into \p InUse.
static weft_arg bindPointer(MemRefShape Shape, void *const *Params,
                            std::vector<Buffer> &InUse) {
  void *Address = *static_cast<void **>(Params[0]);
  size_t Bytes = measure(Shape, Params + 1);
  if (!Address || !Bytes || weft_buffer_find(Address))
    return weft_pointer_arg(Address);
  weft_buffer *Wrapped;
  check(weft_buffer_wrap(weft_cpu_device(), Address, Bytes, &Wrapped));
  return weft_buffer_arg(
      InUse.emplace_back(Wrapped, weft_buffer_release).get());
}

static void enqueueLaunch(Token Stream, const weft_launch &Launch) {
  enqueue(Stream, [&](weft_queue *Queue, auto *Wait, weft_event **Event) {
    return weft_enqueue_launch(Queue, &Launch, Wait, Event);
  });
}

/// Has the program end after the commands of \p Stream, and before any that
/// follows them, if an assertion has failed by then.
static void checkAssertions(Token Stream, const weft_kernel *Reader) {
  static std::atomic<int32_t> Failed;
  weft_arg Arg = weft_pointer_arg(&Failed);
  enqueueLaunch(Stream, {Reader, &Arg, 1, weft_range_1d(1, 1)});
  auto Check = [](void *) {
    if (Failed)
      fail("an assertion failed in a kernel");
    return 0;
  };
  enqueue(Stream, [&](weft_queue *Queue, auto *Wait, weft_event **Event) {
    return weft_enqueue_host_task(Queue, Check, nullptr, Wait, Event);
  });
}

template <typename T>
static void fill(T *To, T Value, size_t Count, Token Stream) {
  if (!Count)
    return;
  enqueue(Stream, [&](weft_queue *Queue, auto *Wait, weft_event **Event) {
    return weft_enqueue_fill(Queue, weft_at_pointer(To), &Value, sizeof(T),
                             Count * sizeof(T), Wait, Event);
  });
  if (!isPinned(To))
    waitFor(Stream);
}

#pragma GCC visibility push(default)
extern "C" {

Module *mgpuModuleLoad(const char *Binary, size_t Size) {
  std::string_view Bitcode(Binary, Size);
  bool IsTagged = Bitcode.starts_with(BinaryTag);
  noteHostCode(/*Waits=*/IsTagged);
  if (IsTagged)
    Bitcode.remove_prefix(BinaryTag.size());
  weft_program *Program =
      weft_program_load_ir(Bitcode.data(), Bitcode.size(), nullptr, 0);
  if (weft_program_get_status(Program) != WEFT_PROGRAM_OK)
    fail(std::string("cannot load a gpu.binary: ") + weft_program_log(Program));
  return new Module{{Program, weft_program_release}};
}

void *mgpuModuleLoadJIT(const void *, int) {
  fail("a gpu.binary holds a GPU's assembly; lower it with weft-gpu-to-cpu");
}

void mgpuModuleUnload(Module *Loaded) {
  waitForAll();
  delete Loaded;
}

const Function *mgpuModuleGetFunction(Module *Loaded, const char *Name) {
  const weft_program *Program = Loaded->Program.get();
  const weft_kernel *Kernel = weft_program_find_kernel(Program, Name);
  if (!Kernel)
    fail(std::string("no kernel is named '") + Name + "'");
  std::scoped_lock Guard(Loaded->Lock);
  Function &Known = Loaded->Functions[Kernel];
  if (!Known.Kernel)
    Known = {Kernel, weft_program_find_kernel(Program, FailureReaderName),
             readShapes(*Kernel)};
  return &Known;
}

void mgpuLaunchKernel(const Function *Callee, intptr_t GridX, intptr_t GridY,
                      intptr_t GridZ, intptr_t BlockX, intptr_t BlockY,
                      intptr_t BlockZ, int32_t SharedBytes, Token Stream,
                      void **Params, void **Extra, size_t ParamCount) {
  const weft_kernel *Kernel = Callee->Kernel;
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
  std::vector<Buffer> InUse;
  for (size_t I = 0; I < ParamCount; ++I)
    Args.push_back(Kernel->params[I].kind == WEFT_PARAM_VALUE
                       ? weft_value_arg(Params[I], Kernel->params[I].size)
                       : bindPointer(Callee->Shapes[I], Params + I, InUse));
  Launch.args = Args.data();
  Launch.arg_count = Args.size();
  enqueueLaunch(Stream, Launch);
  if (Callee->FailureReader)
    checkAssertions(Stream, Callee->FailureReader);
}

void *mgpuMemAlloc(uint64_t Size, Token Stream, bool HostShared) {
  if (Size == 0)
    return nullptr;
  weft_buffer *New;
  check(weft_buffer_create(weft_cpu_device(), Size, &New));
  return weft_buffer_address(New);
}

void mgpuMemFree(void *Address, Token Stream) {
  weft_buffer *Found = weft_buffer_find(Address);
  if (Address && !Found)
    fail("gpu.dealloc of memory that is not from gpu.alloc");
  waitForAll();
  weft_buffer_release(Found);
}

void mgpuMemcpy(void *To, const void *From, size_t Size, Token Stream) {
  uintptr_t Distance = uintptr_t(To) - uintptr_t(From);
  // The program may free or reuse ordinary memory as soon as this returns.
  if (std::min(Distance, -Distance) < Size || !isPinned(To) ||
      !isPinned(From)) {
    waitFor(Stream);
    if (Size)
      std::memmove(To, From, Size);
    return;
  }
  if (Size)
    enqueue(Stream, [&](weft_queue *Queue, auto *Wait, weft_event **Event) {
      return weft_enqueue_copy(Queue, weft_at_pointer(To),
                               weft_at_pointer(From), Size, Wait, Event);
    });
}

void mgpuMemset16(uint16_t *To, uint16_t Value, size_t Count, Token Stream) {
  fill(To, Value, Count, Stream);
}

void mgpuMemset32(uint32_t *To, uint32_t Value, size_t Count, Token Stream) {
  fill(To, Value, Count, Stream);
}

void mgpuMemHostRegisterMemRef(int64_t Rank, const MemRefHeader *MemRef,
                               int64_t ElementSize) {
  std::scoped_lock Guard(RegisteredLock);
  Registered.insert(MemRef->Aligned);
}

void mgpuMemHostUnregisterMemRef(int64_t Rank, const MemRefHeader *MemRef,
                                 int64_t ElementSize) {
  waitForAll();
  std::scoped_lock Guard(RegisteredLock);
  Registered.erase(MemRef->Aligned);
}

void mgpuSetDefaultDevice(int32_t Device) {
  if (Device != 0)
    fail("there is no device " + std::to_string(Device) + ": the CPU is 0");
}

Token mgpuStreamCreate() { return createToken(); }
void mgpuStreamDestroy(Token Stream) {}
void mgpuStreamSynchronize(Token Stream) { waitFor(Stream); }
void mgpuStreamWaitEvent(Token Stream, Token Event) {
  Stream ? join(Stream, Event) : waitFor(Event);
}
Token mgpuEventCreate() { return createToken(); }
void mgpuEventDestroy(Token Event) {}
void mgpuEventSynchronize(Token Event) { waitFor(Event); }
void mgpuEventRecord(Token Event, Token Stream) { join(Event, Stream); }

} // extern "C"
#pragma GCC visibility pop
