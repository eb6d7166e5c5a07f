//===- Graphs.h - Work that is recorded once and launched often -*- C++ -*-===//
//
// As in CUDA, only one thread at a time may use a graph.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CUDART_GRAPHS_H
#define WEFT_LIB_CUDART_GRAPHS_H

#include "Operation.h"
#include <map>
#include <span>
#include <vector>

namespace weft::cuda {

using Graph = CUgraph_st;
using NodeList = std::span<const cudaGraphNode_t>;

struct Node {
  /// A number that is never used again, and that grows with each node.
  cudaGraphNode_t Handle;
  Graph *Owner;
  Operation Work;
  std::vector<Node *> Dependencies, Dependents;
  /// The node that it is a clone of, or null.
  cudaGraphNode_t Original = nullptr;
  bool IsCaptured = false;
};

/// Null for a handle that names no node.
Node *findNode(cudaGraphNode_t Handle);

/// The graph in a node of cudaGraphNodeTypeGraph, or null.
Graph *getChild(const Operation &Work);

} // namespace weft::cuda

struct CUgraph_st {
  using Node = weft::cuda::Node;

  CUgraph_st() = default;
  CUgraph_st(const CUgraph_st &) = delete;
  ~CUgraph_st();

  /// Null for a handle that names none of its nodes.
  Node *find(cudaGraphNode_t Handle);
  /// Whether all are its nodes, and none is there twice.
  bool hasEach(weft::cuda::NodeList Handles);
  /// Needs `hasEach(Dependencies)`.
  Node &add(weft::cuda::NodeList Dependencies, weft::cuda::Operation Work);
  /// Needs a graph without memory nodes.
  std::unique_ptr<CUgraph_st> clone() const;

  /// In the order in which they were added.
  std::map<cudaGraphNode_t, Node> Nodes;
  /// Those that allocate or free. A graph with any can only grow.
  std::vector<Node *> MemoryNodes;
  /// Alive while an executable graph has the memory nodes.
  std::weak_ptr<const void> MemoryInUse;
  /// The program does not own a child graph, nor that of an open capture.
  bool IsChild = false, IsBeingCaptured = false;
};

#endif // WEFT_LIB_CUDART_GRAPHS_H
