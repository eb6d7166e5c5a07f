// Runs a graph of subgrids on the pool.

#ifndef WEFT_RUNTIME_CPU_GRAPHJOB_H
#define WEFT_RUNTIME_CPU_GRAPHJOB_H

#include "Device.h"
#include "cpu/Pool.h"

namespace weft::rt {

/// Starts \p W and finishes it later. If it throws, nothing has run. The
/// worksets refer to \p Grids, or if that is empty, to the graph's own.
void submitGraph(Pool &Threads, Work &W, const weft_graph &Graph,
                 std::span<const Launch *const> Grids = {});

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_GRAPHJOB_H
