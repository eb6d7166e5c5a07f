// A graph, made ready for a GPU.

#ifndef WEFT_RUNTIME_CUDA_GPUGRAPH_H
#define WEFT_RUNTIME_CUDA_GPUGRAPH_H

#include "Graph.h"
#include "Module.h"

namespace weft::rt::cuda {

struct GpuGraph : DeviceCode {
  /// Puts a run in a stream. Needs its context to be current.
  virtual void enqueue(Stream In) const = 0;

  bool Prints = false;
  /// The most calls of the driver that a run makes.
  size_t Calls = 0;
};

/// Fuses the worker grids into one kernel of resident blocks. That needs a task
/// for each that does not print, and one group size among those whose items are
/// tied to their groups. Failing that, the subgrids are launched in stream
/// order.
std::unique_ptr<GpuGraph> instantiate(const std::shared_ptr<KernelCache> &Cache,
                                      const weft_graph &Graph);

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_GPUGRAPH_H
