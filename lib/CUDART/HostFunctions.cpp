//===- HostFunctions.cpp - The host's own work in a stream ----------------===//

#include "Captures.h"

using namespace weft::cuda;

static cudaError_t submitHostTask(cudaStream_t Handle,
                                  const std::function<void()> &Task) {
  return submit(Handle, [Task](weft_queue *Commands) {
    using Closure = std::function<void()>;
    auto *Copy = new Closure(Task);
    auto Run = [](void *Data) {
      std::unique_ptr<Closure> Owned(static_cast<Closure *>(Data));
      (*Owned)();
      return 0;
    };
    weft_result Result =
        weft_enqueue_host_task(Commands, Run, Copy, nullptr, nullptr);
    if (Result != WEFT_SUCCESS)
      delete Copy;
    return Result;
  });
}

cudaError_t api::cudaLaunchHostFunc(cudaStream_t Handle, cudaHostFn_t Function,
                                    void *Data) {
  if (!Function)
    return cudaErrorInvalidValue;
  return submitHostTask(Handle, [=] {
    if (!getDeviceError())
      Function(Data);
  });
}

cudaError_t api::cudaStreamAddCallback(cudaStream_t Handle,
                                       cudaStreamCallback_t Callback,
                                       void *Data, unsigned Flags) {
  if (!Callback || Flags)
    return cudaErrorInvalidValue;
  if (cudaError_t Error = refuseCaptured(Handle))
    return Error;
  return submitHostTask(Handle,
                        [=] { Callback(Handle, noticeErrors(), Data); });
}
