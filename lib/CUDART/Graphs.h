//===- Graphs.h - Work that is recorded once and launched often -*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_GRAPHS_H
#define WEFT_LIB_CUDART_GRAPHS_H

#include "Allocation.h"
#include "Streams.h"
#include <vector>

namespace weft::cuda {

/// The memory exists as long as its graph does, so that its address is fixed.
/// A launch only decides whether the program owns it too.
struct MemoryNode {
  std::shared_ptr<Allocation> Memory;
  bool Allocates;
};

/// The nodes are in the order of their capture, which respects every dependency
/// between them, and run in that order.
struct Graph {
  std::vector<Command> Commands;
  std::vector<MemoryNode> MemoryNodes;
};

cudaGraph_t createGraph(Graph Nodes);
cudaGraphExec_t createExecutable(Graph Nodes);

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_GRAPHS_H
