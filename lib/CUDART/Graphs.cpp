//===- Graphs.cpp - The nodes and edges of a graph ------------------------===//

#include "Graphs.h"
#include "Kernels.h"
#include "Shared.h"
#include <algorithm>
#include <cassert>
#include <fstream>
#include <iomanip>
#include <set>
#include <unordered_map>

using namespace weft::cuda;

namespace {
struct NodeTable {
  std::unordered_map<cudaGraphNode_t, Node *> Nodes;
  uintptr_t NextHandle = 16;
};
} // namespace

Node *weft::cuda::findNode(cudaGraphNode_t Handle) {
  Shared<NodeTable> Table;
  auto Found = Table->Nodes.find(Handle);
  return Found == Table->Nodes.end() ? nullptr : Found->second;
}

Graph *weft::cuda::getChild(const Operation &Work) {
  const auto *Child = std::get_if<std::shared_ptr<Graph>>(&Work.Params);
  return Child ? Child->get() : nullptr;
}

CUgraph_st::~CUgraph_st() {
  Shared<NodeTable> Table;
  for (const auto &Entry : Nodes)
    Table->Nodes.erase(Entry.first);
}

Node *CUgraph_st::find(cudaGraphNode_t Handle) {
  auto Found = Nodes.find(Handle);
  return Found == Nodes.end() ? nullptr : &Found->second;
}

bool CUgraph_st::hasEach(NodeList Handles) {
  std::set<cudaGraphNode_t> Seen;
  return std::ranges::all_of(Handles, [&](cudaGraphNode_t Handle) {
    return find(Handle) && Seen.insert(Handle).second;
  });
}

static void connect(Node &From, Node &To) {
  From.Dependents.push_back(&To);
  To.Dependencies.push_back(&From);
}

static bool areConnected(const Node &From, const Node &To) {
  return From.Dependents.size() < To.Dependencies.size()
             ? std::ranges::count(From.Dependents, &To)
             : std::ranges::count(To.Dependencies, &From);
}

Node &CUgraph_st::add(NodeList Dependencies, Operation Work) {
  Shared<NodeTable> Table;
  auto Handle = reinterpret_cast<cudaGraphNode_t>(Table->NextHandle++);
  Node &New = Nodes[Handle] = {Handle, this, std::move(Work)};
  Table->Nodes[Handle] = &New;
  for (cudaGraphNode_t Earlier : Dependencies)
    connect(Nodes.at(Earlier), New);
  if (std::holds_alternative<std::shared_ptr<Allocation>>(New.Work.Params))
    MemoryNodes.push_back(&New);
  return New;
}

std::unique_ptr<Graph> CUgraph_st::clone() const {
  assert(MemoryNodes.empty() && "two graphs would own the same memory");
  auto Copy = std::make_unique<Graph>();
  std::unordered_map<const Node *, Node *> Copies;
  for (const auto &[Handle, Own] : Nodes) {
    Operation Work = Own.Work;
    if (Graph *Child = getChild(Work)) {
      Work.Params = std::shared_ptr(Child->clone());
      getChild(Work)->IsChild = true;
    }
    Node &New = Copy->add({}, std::move(Work));
    New.Original = Handle;
    Copies[&Own] = &New;
  }
  for (const auto &[Handle, Own] : Nodes)
    for (const Node *Earlier : Own.Dependencies)
      connect(*Copies[Earlier], *Copies[&Own]);
  return Copy;
}

cudaError_t api::cudaGraphCreate(cudaGraph_t *Result, unsigned Flags) {
  return Result && !Flags ? answer(Result, new Graph) : cudaErrorInvalidValue;
}

cudaError_t api::cudaGraphDestroy(cudaGraph_t G) {
  if (!G || G->IsChild || G->IsBeingCaptured)
    return cudaErrorInvalidValue;
  delete G;
  return cudaSuccess;
}

cudaError_t api::cudaGraphClone(cudaGraph_t *Result, cudaGraph_t G) {
  if (!Result || !G)
    return cudaErrorInvalidValue;
  if (!G->MemoryNodes.empty())
    return cudaErrorNotSupported;
  return answer(Result, G->clone().release());
}

cudaError_t api::cudaGraphNodeFindInClone(cudaGraphNode_t *Result,
                                          cudaGraphNode_t Original,
                                          cudaGraph_t Clone) {
  if (Clone && findNode(Original))
    for (const auto &[Handle, Own] : Clone->Nodes)
      if (Own.Original == Original)
        return answer(Result, Handle);
  return cudaErrorInvalidValue;
}

static bool canShrink(const Graph &G) {
  return G.MemoryNodes.empty() && !G.IsBeingCaptured;
}

cudaError_t api::cudaGraphDestroyNode(cudaGraphNode_t Handle) {
  Node *Gone = findNode(Handle);
  if (!Gone || !canShrink(*Gone->Owner))
    return Gone ? cudaErrorNotSupported : cudaErrorInvalidValue;
  for (Node *Earlier : Gone->Dependencies)
    std::erase(Earlier->Dependents, Gone);
  for (Node *Later : Gone->Dependents)
    std::erase(Later->Dependencies, Gone);
  Shared<NodeTable>()->Nodes.erase(Handle);
  Gone->Owner->Nodes.erase(Handle);
  return cudaSuccess;
}

cudaError_t api::cudaGraphNodeGetType(cudaGraphNode_t Handle,
                                      cudaGraphNodeType *Type) {
  Node *Found = findNode(Handle);
  return Found ? answer(Type, Found->Work.Type) : cudaErrorInvalidValue;
}

/// Without \p Out, only counts. Otherwise fills all its \p Count places, the
/// spare ones with null, and says how many are in use.
static cudaError_t list(const std::vector<Node *> &Nodes, cudaGraphNode_t *Out,
                        size_t *Count) {
  if (!Count || !Out)
    return answer(Count, Nodes.size());
  for (size_t I = 0; I != *Count; ++I)
    Out[I] = I < Nodes.size() ? Nodes[I]->Handle : nullptr;
  return answer(Count, std::min(*Count, Nodes.size()));
}

static cudaError_t listNodes(cudaGraph_t G, bool OnlyRoots,
                             cudaGraphNode_t *Out, size_t *Count) {
  if (!G)
    return cudaErrorInvalidValue;
  std::vector<Node *> Nodes;
  for (auto &[Handle, Own] : G->Nodes)
    if (!OnlyRoots || Own.Dependencies.empty())
      Nodes.push_back(&Own);
  return list(Nodes, Out, Count);
}

cudaError_t api::cudaGraphGetNodes(cudaGraph_t G, cudaGraphNode_t *Out,
                                   size_t *Count) {
  return listNodes(G, /*OnlyRoots=*/false, Out, Count);
}

cudaError_t api::cudaGraphGetRootNodes(cudaGraph_t G, cudaGraphNode_t *Out,
                                       size_t *Count) {
  return listNodes(G, /*OnlyRoots=*/true, Out, Count);
}

cudaError_t api::cudaGraphGetEdges(cudaGraph_t G, cudaGraphNode_t *From,
                                   cudaGraphNode_t *To, size_t *Count) {
  if (!G || !Count || !From != !To)
    return cudaErrorInvalidValue;
  std::vector<Node *> Tails, Heads;
  for (auto &[Handle, Own] : G->Nodes)
    for (Node *Earlier : Own.Dependencies) {
      Tails.push_back(Earlier);
      Heads.push_back(&Own);
    }
  size_t Room = *Count;
  list(Tails, From, &Room);
  return list(Heads, To, Count);
}

cudaError_t api::cudaGraphNodeGetDependencies(cudaGraphNode_t Handle,
                                              cudaGraphNode_t *Out,
                                              size_t *Count) {
  Node *Found = findNode(Handle);
  return Found ? list(Found->Dependencies, Out, Count) : cudaErrorInvalidValue;
}

cudaError_t api::cudaGraphNodeGetDependentNodes(cudaGraphNode_t Handle,
                                                cudaGraphNode_t *Out,
                                                size_t *Count) {
  Node *Found = findNode(Handle);
  return Found ? list(Found->Dependents, Out, Count) : cudaErrorInvalidValue;
}

/// Whether each edge is named once, between two nodes of \p G, and is there
/// already just if it \p MustExist.
static bool checkEdges(cudaGraph_t G, const cudaGraphNode_t *From,
                       const cudaGraphNode_t *To, size_t Count,
                       bool MustExist) {
  if (!G || (Count && (!From || !To)))
    return false;
  std::set<std::pair<Node *, Node *>> Seen;
  for (size_t I = 0; I != Count; ++I) {
    Node *Tail = G->find(From[I]), *Head = G->find(To[I]);
    if (!Tail || !Head || Tail == Head || !Seen.emplace(Tail, Head).second ||
        areConnected(*Tail, *Head) != MustExist)
      return false;
  }
  return true;
}

/// A cycle is found when the graph is instantiated.
cudaError_t api::cudaGraphAddDependencies(cudaGraph_t G,
                                          const cudaGraphNode_t *From,
                                          const cudaGraphNode_t *To,
                                          size_t Count) {
  if (!checkEdges(G, From, To, Count, /*MustExist=*/false))
    return cudaErrorInvalidValue;
  for (size_t I = 0; I != Count; ++I)
    connect(*G->find(From[I]), *G->find(To[I]));
  return cudaSuccess;
}

cudaError_t api::cudaGraphRemoveDependencies(cudaGraph_t G,
                                             const cudaGraphNode_t *From,
                                             const cudaGraphNode_t *To,
                                             size_t Count) {
  if (!checkEdges(G, From, To, Count, /*MustExist=*/true))
    return cudaErrorInvalidValue;
  if (Count && !canShrink(*G))
    return cudaErrorNotSupported;
  for (size_t I = 0; I != Count; ++I) {
    Node *Tail = G->find(From[I]), *Head = G->find(To[I]);
    std::erase(Tail->Dependents, Head);
    std::erase(Head->Dependencies, Tail);
  }
  return cudaSuccess;
}

static const char *getLabel(const Operation &Work) {
  static constexpr const char *Kinds[cudaGraphNodeTypeCount] = {
      "library", "copy",   "set",    "host", "graph",    "empty",
      "wait",    "record", "signal", "wait", "allocate", "free"};
  const auto *Kernel = std::get_if<std::shared_ptr<Launch>>(&Work.Params);
  return Kernel ? (*Kernel)->get().kernel->name : Kinds[Work.Type];
}

static void draw(const Graph &G, std::ostream &Out) {
  for (const auto &[Handle, Own] : G.Nodes) {
    auto Number = uintptr_t(Handle);
    if (const Graph *Child = getChild(Own.Work)) {
      Out << "subgraph cluster_" << Number << " {\n";
      draw(*Child, Out);
    }
    Out << Number << " [label=" << std::quoted(getLabel(Own.Work)) << "]\n";
    if (getChild(Own.Work))
      Out << "}\n";
    for (const Node *Earlier : Own.Dependencies)
      Out << uintptr_t(Earlier->Handle) << " -> " << Number << '\n';
  }
}

cudaError_t api::cudaGraphDebugDotPrint(cudaGraph_t G, const char *Path,
                                        unsigned /*Flags*/) {
  if (!G || !Path)
    return cudaErrorInvalidValue;
  std::ofstream Out(Path);
  Out.imbue(std::locale::classic());
  Out << "digraph dot {\n";
  draw(*G, Out);
  Out << "}\n";
  Out.close();
  return Out ? cudaSuccess : cudaErrorOperatingSystem;
}
