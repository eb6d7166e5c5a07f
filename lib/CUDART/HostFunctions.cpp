//===- HostFunctions.cpp - The host's own work in a stream ----------------===//

#include "Captures.h"

using namespace weft::cuda;

Command weft::cuda::makeHostTask(const std::function<void()> &Task) {
  return [Task](weft_queue *Commands) {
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
  };
}

cudaError_t weft::cuda::describeHostCall(const cudaHostNodeParams &Params,
                                         Operation &Work) {
  if (!Params.fn)
    return cudaErrorInvalidValue;
  auto Call = [Params] {
    if (!getDeviceError())
      Params.fn(Params.userData);
  };
  Work = {cudaGraphNodeTypeHost, makeHostTask(Call), Params};
  return cudaSuccess;
}

cudaError_t api::cudaLaunchHostFunc(cudaStream_t Handle, cudaHostFn_t Function,
                                    void *Data) {
  Operation Work;
  if (cudaError_t Error = describeHostCall({Function, Data}, Work))
    return Error;
  return submit(Handle, Work);
}

cudaError_t api::cudaStreamAddCallback(cudaStream_t Handle,
                                       cudaStreamCallback_t Callback,
                                       void *Data, unsigned Flags) {
  if (!Callback || Flags)
    return cudaErrorInvalidValue;
  if (cudaError_t Error = refuseCaptured(Handle))
    return Error;
  return submit(Handle,
                makeHostTask([=] { Callback(Handle, noticeErrors(), Data); }));
}

cudaError_t api::weft_cuda_submit_task(cudaStream_t Handle,
                                       cudaError_t (*Run)(void *),
                                       void (*Release)(void *), void *Data) {
  auto Call = [Run, Owned = std::shared_ptr<void>(Data, Release)] {
    try {
      if (!getDeviceError())
        if (cudaError_t Error = Run(Owned.get()))
          failDevice(Error);
    } catch (const std::bad_alloc &) {
      failDevice(cudaErrorMemoryAllocation);
    }
  };
  if (cudaError_t Error = getNoticedError())
    return Error;
  return submit(Handle, {cudaGraphNodeTypeKernel, makeHostTask(Call)});
}
