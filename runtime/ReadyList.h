// The one place where a policy decides which ready subgrid is claimed next.

#ifndef WEFT_RUNTIME_READYLIST_H
#define WEFT_RUNTIME_READYLIST_H

#include "Graph.h"

#include <algorithm>
#include <cassert>
#include <functional>
#include <optional>

namespace weft::rt {

/// Under append order a heap, and under locality a stack, so that the consumers
/// of what has just finished come first. Pushing never allocates.
class ReadyList {
public:
  explicit ReadyList(const weft_graph &Graph)
      : IsHeap(Graph.Policy == WEFT_POLICY_APPEND_ORDER) {
    Items.reserve(Graph.Subgrids.size());
  }

  /// Push subgrids that become ready together from the last to the first.
  void push(uint32_t Subgrid) {
    assert(Items.size() < Items.capacity() && "a subgrid became ready twice");
    Items.push_back(Subgrid);
    if (IsHeap)
      std::ranges::push_heap(Items, std::greater());
  }

  std::optional<uint32_t> pop() {
    if (!size())
      return std::nullopt;
    if (IsHeap)
      std::ranges::pop_heap(Items, std::greater());
    uint32_t Subgrid = Items.back();
    Items.pop_back();
    return Subgrid;
  }

  /// Takes what a stack's owner would come to last.
  std::optional<uint32_t> steal() {
    assert(!IsHeap && "under append order there is only one list");
    if (!size())
      return std::nullopt;
    return Items[Stolen++];
  }

  size_t size() const { return Items.size() - Stolen; }

private:
  bool IsHeap;
  std::vector<uint32_t> Items;
  size_t Stolen = 0;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_READYLIST_H
