// A frozen schedule, as flat arrays that any device can run.

#ifndef WEFT_RUNTIME_GRAPH_H
#define WEFT_RUNTIME_GRAPH_H

#include "Launch.h"

#include <memory>
#include <span>

namespace weft::rt {

struct Workset {
  uint32_t Grid;
  uint64_t Data[WEFT_WORKSET_DATA_BYTES / 8];
};

struct Dependency {
  uint32_t Subgrid;
  weft_dependency_type Type;
};

struct Subgrid {
  weft_group_range Groups;
  uint32_t Workset;
  uint32_t FirstDependency, DependencyCount;
};

/// Sorts them too.
void removeDuplicates(std::vector<uint32_t> &Subgrids);

} // namespace weft::rt

/// Never changes once it is made, and may be running several times at once.
struct weft_graph final : weft::rt::Counted {
  std::span<const weft::rt::Dependency>
  dependencies(const weft::rt::Subgrid &S) const {
    return {Dependencies.data() + S.FirstDependency, S.DependencyCount};
  }
  /// The subgrids that depend on one, from the last to the first.
  std::span<const weft::rt::Dependency> consumers(uint32_t Subgrid) const {
    return {Consumers.data() + FirstConsumer[Subgrid],
            Consumers.data() + FirstConsumer[Subgrid + 1]};
  }

  // These two are for whoever makes it.
  /// Appends a subgrid that starts once those in \p After are complete.
  void addSubgrid(const weft_group_range &Groups, uint32_t Workset,
                  std::vector<uint32_t> &After);
  /// Derives the consumers and the order.
  void link();

  weft_device *Device = nullptr;
  weft_policy Policy = WEFT_POLICY_APPEND_ORDER;
  /// These three are in append order, so a dependency has a lower index.
  std::vector<std::shared_ptr<weft::rt::Launch>> Grids;
  std::vector<weft::rt::Workset> Worksets;
  std::vector<weft::rt::Subgrid> Subgrids;
  std::vector<weft::rt::Dependency> Dependencies, Consumers;
  std::vector<uint32_t> FirstConsumer;
  /// The subgrids in a topological order that follows the policy: the order in
  /// which one worker alone would run them.
  std::vector<uint32_t> Order;
  std::unique_ptr<weft::rt::DeviceCode> Code;
};

#endif // WEFT_RUNTIME_GRAPH_H
