#include "Graph.h"
#include "ReadyList.h"

#include <numeric>

using namespace weft::rt;

void weft_graph::addSubgrid(const weft_group_range &Groups, uint32_t Workset,
                            std::vector<uint32_t> &After) {
  removeDuplicates(After);
  assert((After.empty() || After.back() < Subgrids.size()) &&
         "a dependency must come earlier");
  Subgrids.push_back(
      {Groups, Workset, uint32_t(Dependencies.size()), uint32_t(After.size())});
  for (uint32_t Other : After)
    Dependencies.push_back({Other, WEFT_DEPENDENCY_COMPLETE});
}

void weft::rt::removeDuplicates(std::vector<uint32_t> &Subgrids) {
  std::ranges::sort(Subgrids);
  Subgrids.erase(std::ranges::unique(Subgrids).begin(), Subgrids.end());
}

static void findConsumers(weft_graph &Graph) {
  std::vector<uint32_t> &First = Graph.FirstConsumer;
  First.resize(Graph.Subgrids.size() + 1);
  for (const Dependency &D : Graph.Dependencies)
    ++First[D.Subgrid];
  std::partial_sum(First.begin(), First.end(), First.begin());
  Graph.Consumers.resize(Graph.Dependencies.size());
  for (uint32_t I = 0; I != Graph.Subgrids.size(); ++I)
    for (const Dependency &D : Graph.dependencies(Graph.Subgrids[I]))
      Graph.Consumers[--First[D.Subgrid]] = {I, D.Type};
}

static void findOrder(weft_graph &Graph) {
  ReadyList Ready(Graph);
  std::vector<uint32_t> Unmet(Graph.Subgrids.size());
  for (uint32_t I = Unmet.size(); I--;)
    if (!(Unmet[I] = Graph.Subgrids[I].DependencyCount))
      Ready.push(I);
  Graph.Order.reserve(Unmet.size());
  while (std::optional<uint32_t> Next = Ready.pop()) {
    Graph.Order.push_back(*Next);
    for (const Dependency &Consumer : Graph.consumers(*Next))
      if (!--Unmet[Consumer.Subgrid])
        Ready.push(Consumer.Subgrid);
  }
  assert(Graph.Order.size() == Unmet.size() && "the graph has a cycle");
}

void weft_graph::link() {
  findConsumers(*this);
  findOrder(*this);
}
