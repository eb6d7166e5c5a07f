//===- Graphs.cpp - Work that is recorded once and launched often ---------===//

#include "Graphs.h"

using namespace weft::cuda;

struct CUgraph_st {
  std::vector<Command> Commands;
};

cudaError_t cudaStreamBeginCapture(cudaStream_t Stream, cudaStreamCaptureMode) {
  return joinCapture(Stream, std::make_shared<std::vector<Command>>());
}

cudaError_t cudaStreamEndCapture(cudaStream_t Stream, cudaGraph_t *Graph) {
  Capture Ended = getCapture(Stream);
  if (!Ended || !Graph)
    return report(Graph ? cudaErrorIllegalState : cudaErrorInvalidValue);
  endCapture(Ended);
  *Graph = new CUgraph_st{std::move(*Ended)};
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t Stream,
                                  cudaStreamCaptureStatus *Status) {
  return answer(Status, getCapture(Stream) ? cudaStreamCaptureStatusActive
                                           : cudaStreamCaptureStatusNone);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                                 unsigned long long /*Flags*/) {
  if (!Exec || !Graph)
    return report(cudaErrorInvalidValue);
  *Exec = new CUgraphExec_st{Graph->Commands};
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *Exec,
                                          cudaGraph_t Graph,
                                          unsigned long long Flags) {
  return cudaGraphInstantiate(Exec, Graph, Flags);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t Exec, cudaStream_t Stream) {
  if (!Exec)
    return report(cudaErrorInvalidValue);
  for (const Command &Work : Exec->Commands)
    if (cudaError_t Error = submit(Stream, Work))
      return Error;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t Exec) {
  delete Exec;
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t Graph) {
  delete Graph;
  return cudaSuccess;
}
