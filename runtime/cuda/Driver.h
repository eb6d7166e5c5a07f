// The part of the CUDA driver API that Weft uses. It is declared here and found
// at run time, so that neither building nor running needs NVIDIA's software.

#ifndef WEFT_RUNTIME_CUDA_DRIVER_H
#define WEFT_RUNTIME_CUDA_DRIVER_H

#include "Error.h"

#include <cstddef>

namespace weft::rt::cuda {

using Context = struct CUctx_st *;
using Event = struct CUevent_st *;
using Function = struct CUfunc_st *;
using GraphNode = struct CUgraphNode_st *;
using LinkState = struct CUlinkState_st *;
using ModuleHandle = struct CUmod_st *;
using Stream = struct CUstream_st *;

struct CUgraph_st;
struct CUgraphExec_st;

enum class [[nodiscard]] Result {
  Success = 0,
  OutOfMemory = 2,
  InvalidContext = 201,
  InvalidPtx = 218,
  UnsupportedPtxVersion = 222,
  NotReady = 600,
  LaunchOutOfResources = 701,
  ContextIsDestroyed = 709,
  NotSupported = 801,
};

enum class DeviceAttribute {
  MaxThreadsPerBlock = 1,
  ClockKHz = 13,
  Multiprocessors = 16,
  L2CacheBytes = 38,
  MaxThreadsPerMultiprocessor = 39,
  Major = 75,
  Minor = 76,
  SharedBytesPerMultiprocessor = 81,
  RegistersPerMultiprocessor = 82,
  MaxSharedBytesPerBlock = 97,
  MaxBlocksPerMultiprocessor = 106,
  ReservedSharedBytesPerBlock = 111,
};

enum class FunctionAttribute {
  MaxThreads = 0,
  StaticSharedBytes = 1,
  PrivateBytes = 3,
  Registers = 4,
  MaxDynamicSharedBytes = 8,
};

enum class JitOption { MaxRegisters = 0, ErrorLog = 5, ErrorLogBytes = 6 };

enum class CaptureMode { Relaxed = 2 };
enum class Limit { StackBytes = 0 };

constexpr unsigned MappedHostMemory = 2;
constexpr unsigned NonBlockingStream = 1;
constexpr unsigned UntimedEvent = 2;
constexpr int PtxInput = 1;
constexpr int UnifiedMemory = 4;

/// CUDA_MEMCPY2D.
struct Copy2D {
  struct Side {
    size_t X, Y;
    int MemoryType;
    const void *Host, *Device, *Array;
    size_t Pitch;
  } From, To;
  size_t Width, Height;
};

/// CUlaunchAttribute, for one whose value is an int.
struct LaunchAttribute {
  static constexpr int ProgrammaticSerialization = 6;

  int Id;
  alignas(8) int Value[16];
};

/// CUlaunchConfig.
struct LaunchConfig {
  unsigned Grid[3], Block[3], SharedBytes;
  Stream In;
  const LaunchAttribute *Attributes;
  unsigned AttributeCount;
};

/// CUDA_KERNEL_NODE_PARAMS_v1.
struct KernelNode {
  Function Entry;
  unsigned Grid[3], Block[3], SharedBytes;
  void **Args, **Extra;
};

// An address on the device is passed as a pointer, which has the same size.
// X(name, the version of it that is meant, parameters)
#define WEFT_CUDA_FUNCTIONS(X)                                                 \
  X(cuInit, "", (unsigned))                                                    \
  X(cuGetErrorString, "", (Result, const char **))                             \
  X(cuDeviceGetCount, "", (int *))                                             \
  X(cuDeviceGet, "", (int *, int))                                             \
  X(cuDeviceGetName, "", (char *, int, int))                                   \
  X(cuDeviceGetAttribute, "", (int *, DeviceAttribute, int))                   \
  X(cuDeviceTotalMem, "_v2", (size_t *, int))                                  \
  X(cuDevicePrimaryCtxRetain, "", (Context *, int))                            \
  X(cuCtxPushCurrent, "_v2", (Context))                                        \
  X(cuCtxPopCurrent, "_v2", (Context *))                                       \
  X(cuMemAlloc, "_v2", (void **, size_t))                                      \
  X(cuMemFree, "_v2", (void *))                                                \
  X(cuMemcpyAsync, "", (void *, const void *, size_t, Stream))                 \
  X(cuMemcpy2DAsync, "_v2", (const Copy2D *, Stream))                          \
  X(cuMemsetD8Async, "", (void *, unsigned char, size_t, Stream))              \
  X(cuStreamCreate, "", (Stream *, unsigned))                                  \
  X(cuStreamQuery, "", (Stream))                                               \
  X(cuStreamSynchronize, "", (Stream))                                         \
  X(cuEventCreate, "", (Event *, unsigned))                                    \
  X(cuEventDestroy, "_v2", (Event))                                            \
  X(cuEventRecord, "", (Event, Stream))                                        \
  X(cuEventQuery, "", (Event))                                                 \
  X(cuEventElapsedTime, "", (float *, Event, Event))                           \
  X(cuLinkCreate, "_v2", (unsigned, JitOption *, void **, LinkState *))        \
  X(cuLinkAddData, "_v2",                                                      \
    (LinkState, int, const void *, size_t, const char *, unsigned,             \
     JitOption *, void **))                                                    \
  X(cuLinkComplete, "", (LinkState, void **, size_t *))                        \
  X(cuLinkDestroy, "", (LinkState))                                            \
  X(cuModuleLoadDataEx, "",                                                    \
    (ModuleHandle *, const void *, unsigned, JitOption *, void **))            \
  X(cuModuleUnload, "", (ModuleHandle))                                        \
  X(cuModuleGetFunction, "", (Function *, ModuleHandle, const char *))         \
  X(cuFuncGetAttribute, "", (int *, FunctionAttribute, Function))              \
  X(cuFuncSetAttribute, "", (Function, FunctionAttribute, int))                \
  X(cuLaunchKernel, "",                                                        \
    (Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,     \
     unsigned, Stream, void **, void **))

// Kernels run without these. One that the driver lacks yields NotSupported.
#define WEFT_CUDA_OPTIONAL_FUNCTIONS(X)                                        \
  X(cuDriverGetVersion, "", (int *))                                           \
  X(cuDevicePrimaryCtxRelease, "_v2", (int))                                   \
  X(cuCtxGetId, "", (Context, unsigned long long *))                           \
  X(cuCtxGetLimit, "", (size_t *, Limit))                                      \
  X(cuCtxSetLimit, "", (Limit, size_t))                                        \
  X(cuThreadExchangeStreamCaptureMode, "", (CaptureMode *))                    \
  X(cuMemHostAlloc, "", (void **, size_t, unsigned))                           \
  X(cuMemFreeHost, "", (void *))                                               \
  X(cuLaunchKernelEx, "", (const LaunchConfig *, Function, void **, void **))  \
  X(cuGraphCreate, "", (CUgraph_st **, unsigned))                              \
  X(cuGraphDestroy, "", (CUgraph_st *))                                        \
  X(cuGraphAddKernelNode, "",                                                  \
    (GraphNode *, CUgraph_st *, const GraphNode *, size_t,                     \
     const KernelNode *))                                                      \
  X(cuGraphInstantiateWithFlags, "",                                           \
    (CUgraphExec_st **, CUgraph_st *, unsigned long long))                     \
  X(cuGraphLaunch, "", (CUgraphExec_st *, Stream))                             \
  X(cuGraphExecDestroy, "", (CUgraphExec_st *))                                \
  X(cuStreamWaitEvent, "", (Stream, Event, unsigned))                          \
  X(cuStreamDestroy, "_v2", (Stream))                                          \
  X(cuModuleGetGlobal, "_v2", (void **, size_t *, ModuleHandle, const char *))

struct Driver {
#define WEFT_CUDA_DECLARE(Name, Version, Parameters) Result(*Name) Parameters;
  WEFT_CUDA_FUNCTIONS(WEFT_CUDA_DECLARE)
  WEFT_CUDA_OPTIONAL_FUNCTIONS(WEFT_CUDA_DECLARE)
#undef WEFT_CUDA_DECLARE
};

/// Loads and initializes the driver, or throws an Error that says why not.
const Driver &driver();

/// Whether this process is a child of the one that loaded the driver. The
/// driver does not work there, and any lock of the back end may be held for
/// good.
bool isForked();

/// Throws unless \p Status is a success. \p Detail may be a compiler's log.
void check(Result Status, const char *Call, const char *Detail = "");

#define WEFT_CUDA(Name, ...)                                                   \
  ::weft::rt::cuda::check(::weft::rt::cuda::driver().Name(__VA_ARGS__), #Name)

/// For a call that is optional or releases something. It fails otherwise only
/// once the context is lost, which the work that lost it reports.
inline void ignore(Result) {}

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_DRIVER_H
