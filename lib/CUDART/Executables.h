//===- Executables.h - Graphs that are ready to launch ----------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_EXECUTABLES_H
#define WEFT_LIB_CUDART_EXECUTABLES_H

#include "Operation.h"

namespace weft::cuda {

/// One whose only work is \p Run.
cudaGraphExec_t createExecutable(Command Run);

/// Gives the work of the node \p Handle to \p Describe, which makes the work
/// that later launches do in its place.
cudaError_t
updateExecutable(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                 const std::function<cudaError_t(Operation &)> &Describe);

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_EXECUTABLES_H
