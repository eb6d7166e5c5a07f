//===- Operation.h - One piece of work, for a stream or a graph -*- C++ -*-===//
//
// Each kind of work is checked and described once. A stream then runs it, or a
// graph keeps it as a node.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CUDART_OPERATION_H
#define WEFT_LIB_CUDART_OPERATION_H

#include "Allocation.h"
#include <variant>

namespace weft::cuda {

class Launch;

/// Enqueues one piece of work. It holds all that it needs, since a graph may
/// keep it and call it again.
using Command = std::function<weft_result(weft_queue *)>;

/// \p Task must not wait for other work.
Command makeHostTask(const std::function<void()> &Task);

struct Operation {
  cudaGraphNodeType Type = cudaGraphNodeTypeEmpty;
  /// Null if there is nothing to enqueue.
  Command Run;
  /// What a program can ask its node for. A library's work has nothing.
  ///
  /// A graph's memory exists as long as the graph does, so that its address is
  /// fixed. A launch only decides whether the program owns it too.
  std::variant<std::monostate, std::shared_ptr<Launch>, cudaMemcpy3DParms,
               cudaMemsetParams, cudaHostNodeParams, cudaEvent_t,
               std::shared_ptr<Allocation>, std::shared_ptr<CUgraph_st>>
      Params;
};

cudaError_t describeLaunch(const cudaKernelNodeParams &Params,
                           bool IsCooperative, Operation &Work);
cudaError_t describeCopy(const cudaMemcpy3DParms &Params, Operation &Work);
cudaError_t describeCopy(void *To, const void *From, size_t Size,
                         cudaMemcpyKind Kind, Operation &Work);
/// Finds the part of a variable that a copy to it, or from it, names.
cudaError_t findSymbolPart(const void *Symbol, size_t Offset, size_t Size,
                           cudaMemcpyKind Kind, bool ToSymbol, void *&Part);
cudaError_t describeFill(const cudaMemsetParams &Params, Operation &Work);
cudaError_t describeHostCall(const cudaHostNodeParams &Params, Operation &Work);
cudaError_t describeRecord(cudaEvent_t Event, Operation &Work);
cudaError_t describeWait(cudaEvent_t Event, Operation &Work);

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_OPERATION_H
