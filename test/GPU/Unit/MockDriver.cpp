#include "MockDriver.h"

#include "cuda/Driver.h"

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

using namespace weft::rt::cuda;
using enum Result;

MockDriver Mock;

/// Streams and modules are the id of the context that they belong to.
static std::atomic<uintptr_t> ContextId = 1;
/// The calls in the stream from the first kernel that has not ended.
static std::atomic<int> Queued = 0;
static constexpr int MaxQueued = 1000;
static thread_local CaptureMode Mode{};

static std::mutex MemoryLock;
static std::map<const void *, size_t, std::greater<>> Memory;

void MockDriver::reset() {
  ++ContextId;
  Streams = Modules = Allocations = 0;
  std::lock_guard Guard(MemoryLock);
  Memory.clear();
}

static bool isOnDevice(const void *Address) {
  std::lock_guard Guard(MemoryLock);
  auto Found = Memory.lower_bound(Address);
  return Found != Memory.end() &&
         uintptr_t(Address) - uintptr_t(Found->first) < Found->second;
}

static bool isBusy() {
  if (!Mock.KernelsRun)
    Queued = 0;
  return Queued;
}

static void queueCall() { Mock.Blocked += isBusy() && ++Queued > MaxQueued; }

static void noteUnsafe() {
  Mock.Unsafe += Mock.Capturing && Mode != CaptureMode::Relaxed;
}

static Result use(uintptr_t Handle) {
  Mock.Dangling += Handle != ContextId;
  return Success;
}

static Result create(uintptr_t *Handle, std::atomic<int> &Count) {
  *Handle = ContextId;
  ++Count;
  return Success;
}

static Result destroy(uintptr_t Handle, std::atomic<int> &Count) {
  --Count;
  return use(Handle);
}

template <typename T> static Result give(T *To, std::type_identity_t<T> Value) {
  *To = Value;
  return Success;
}

#define DOES_NOTHING(Name)                                                     \
  Result Name() { return Success; }

extern "C" {
DOES_NOTHING(cuInit)
DOES_NOTHING(cuCtxPushCurrent_v2)
DOES_NOTHING(cuCtxPopCurrent_v2)
DOES_NOTHING(cuEventDestroy_v2)
DOES_NOTHING(cuEventRecord)
DOES_NOTHING(cuFuncSetAttribute)
DOES_NOTHING(cuLinkAddData_v2)
DOES_NOTHING(cuLinkComplete)
DOES_NOTHING(cuLinkDestroy)
DOES_NOTHING(cuMemcpy2DAsync_v2)
DOES_NOTHING(cuMemsetD8Async)

Result cuDriverGetVersion(int *Version) { return give(Version, 11040); }
Result cuGetErrorString(Result, const char **Text) {
  return give(Text, "a mock error");
}
Result cuDeviceGetCount(int *Count) { return give(Count, 2); }
Result cuDeviceGet(int *Device, int Ordinal) { return give(Device, Ordinal); }
Result cuDeviceGetName(char *Name, int Size, int Device) {
  std::strncpy(Name, "Mock", Size);
  return Device ? Success : NotSupported;
}
Result cuDeviceTotalMem_v2(size_t *Bytes) { return give(Bytes, 1 << 30); }
Result cuDeviceGetAttribute(int *Value, DeviceAttribute Attribute) {
  using enum DeviceAttribute;
  static const std::map<DeviceAttribute, int> Known = {
      {MaxThreadsPerBlock, 1024},
      {Multiprocessors, 4},
      {MaxThreadsPerMultiprocessor, 2048},
      {Major, 9},
      {SharedBytesPerMultiprocessor, 65536},
      {RegistersPerMultiprocessor, 65536},
      {MaxSharedBytesPerBlock, 65536},
      {MaxBlocksPerMultiprocessor, 32}};
  return give(Value, Known.contains(Attribute) ? Known.at(Attribute) : 0);
}

Result cuDevicePrimaryCtxRetain(uintptr_t *Context) {
  return create(Context, Mock.References);
}
Result cuDevicePrimaryCtxRelease_v2() {
  --Mock.References;
  return Success;
}
Result cuCtxGetId(Context, unsigned long long *Id) {
  return give(Id, ContextId);
}
Result cuCtxGetLimit(size_t *Bytes) { return give(Bytes, Mock.StackBytes); }
Result cuCtxSetLimit(Limit, size_t Bytes) {
  Mock.StackBytes = Bytes;
  return Success;
}
Result cuThreadExchangeStreamCaptureMode(CaptureMode *Other) {
  std::swap(Mode, *Other);
  return Success;
}

Result cuMemAlloc_v2(void **Address, size_t Size) {
  noteUnsafe();
  if (posix_memalign(Address, 256, Size))
    return OutOfMemory;
  ++Mock.Allocations;
  std::lock_guard Guard(MemoryLock);
  Memory[*Address] = Size;
  return Success;
}
Result cuMemFree_v2(void *Address) {
  noteUnsafe();
  --Mock.Allocations;
  std::lock_guard Guard(MemoryLock);
  Mock.Dangling += !Memory.erase(Address);
  std::free(Address);
  return Success;
}
Result cuMemcpyAsync(void *To, const void *From, size_t Size, uintptr_t In) {
  Mock.Blocked +=
      isBusy() && (!isOnDevice(To) || (!isOnDevice(From) && Size > 65536));
  queueCall();
  std::memmove(To, From, Size);
  return use(In);
}

Result cuStreamCreate(uintptr_t *Made) { return create(Made, Mock.Streams); }
Result cuStreamDestroy_v2(uintptr_t S) { return destroy(S, Mock.Streams); }
Result cuStreamQuery(uintptr_t S) {
  noteUnsafe();
  return isBusy() ? NotReady : use(S);
}
Result cuStreamSynchronize(uintptr_t S) {
  noteUnsafe();
  Mock.Blocked += isBusy();
  return use(S);
}
Result cuEventCreate(uintptr_t *Made) { return give(Made, ContextId); }
Result cuEventElapsedTime(float *Milliseconds) {
  return give(Milliseconds, Mock.LastWidth == Mock.FastWidth ? 1 : 2);
}
Result cuEventQuery(uintptr_t E) { return cuStreamQuery(E); }

Result cuLinkCreate_v2(unsigned, void *, void *, uintptr_t *Made) {
  return give(Made, ContextId);
}
Result cuModuleLoadDataEx(uintptr_t *Made) {
  Mock.Blocked += isBusy();
  return Mock.LoadResult ? Result(Mock.LoadResult.load())
                         : create(Made, Mock.Modules);
}
Result cuModuleUnload(uintptr_t M) { return destroy(M, Mock.Modules); }
Result cuModuleGetFunction(uintptr_t *Found, uintptr_t M) {
  return give(Found, M);
}
Result cuFuncGetAttribute(int *Value, FunctionAttribute Attribute) {
  if (Attribute == FunctionAttribute::PrivateBytes)
    return give(Value, Mock.PrivateBytes);
  return give(Value, Attribute == FunctionAttribute::Registers ? 32 : 0);
}

/// A graph is the number of its nodes.
Result cuGraphCreate(int **Made) {
  ++Mock.Graphs;
  return give(Made, new int(0));
}
Result cuGraphDestroy(int *Graph) {
  --Mock.Graphs;
  delete Graph;
  return Success;
}
Result cuGraphAddKernelNode(int **Node, int *Graph) {
  ++*Graph;
  return give(Node, Graph);
}
Result cuGraphInstantiateWithFlags(int **Made, int *Graph) {
  ++Mock.Graphs;
  return give(Made, new int(*Graph));
}
Result cuGraphExecDestroy(int *Graph) { return cuGraphDestroy(Graph); }
Result cuGraphLaunch(int *Graph, uintptr_t In) {
  Mock.Replayed += *Graph;
  queueCall();
  return use(In);
}

Result cuLaunchKernel(uintptr_t Function, unsigned, unsigned, unsigned,
                      unsigned Width) {
  ++Mock.Launches;
  Mock.LastWidth = Width;
  Mock.StackBytes = std::max<size_t>(Mock.StackBytes, Mock.PrivateBytes);
  queueCall();
  Queued = std::max(Queued.load(), 1);
  return use(Function);
}
}
