// A schedule while it is being built.

#ifndef WEFT_RUNTIME_SCHEDULE_H
#define WEFT_RUNTIME_SCHEDULE_H

#include "Device.h"
#include "weft/Process/Fork.h"

#include <deque>

// Each `Index` counts all of its kind in the schedule, in creation order.

struct weft_worker_grid {
  weft_schedule &Schedule;
  uint32_t Index;
  std::shared_ptr<weft::rt::Launch> Launch;
};

struct weft_workset {
  weft_worker_grid &Grid;
  uint32_t Index;
  uint64_t Data[WEFT_WORKSET_DATA_BYTES / 8];
};

struct weft_subgrid {
  weft_workset &Workset;
  uint32_t Index;
  uint32_t FirstDependency, DependencyCount;
  weft_group_range Groups;
};

struct weft_schedule final : weft::rt::Counted {
  explicit weft_schedule(weft_device &Device) : Device(Device) {}

  /// Runs \p Change under the lock, unless the schedule is frozen. If it
  /// throws, all that it added is taken back.
  template <typename Fn> void edit(Fn &&Change) {
    std::lock_guard Guard(Lock);
    if (Graph || Instantiating)
      weft::rt::fail(WEFT_ERROR_INVALID_VALUE,
                     "a schedule cannot change after it is instantiated");
    Sizes Before = sizes();
    try {
      Change();
    } catch (...) {
      truncate(Before);
      throw;
    }
    for (size_t I = Before.Grids; I != Grids.size(); ++I)
      Grids[I].Launch->accept();
  }

  // Call these within edit().
  weft_worker_grid &addGrid(std::shared_ptr<weft::rt::Launch> Made);
  weft_workset &addWorkset(weft_worker_grid &Grid, const void *Data,
                           size_t Size);
  weft_subgrid &addSubgrid(weft_workset &Workset,
                           const weft_subgrid_desc &Desc);

  weft::rt::Ref<weft_graph> instantiate();

  weft_device &Device;
  weft_policy Policy = WEFT_POLICY_APPEND_ORDER;

private:
  struct Sizes {
    size_t Grids, Worksets, Subgrids, Dependencies;
  };
  Sizes sizes() const;
  void truncate(const Sizes &To);
  void flattenInto(weft_graph &Flat) const;

  /// Not held while a kernel is specialized, which may compile.
  weft::ForkSafeMutex Lock;
  /// The threads that are making the device's code for the graph.
  unsigned Instantiating = 0;
  // Handles point into these, so they must not move.
  std::deque<weft_worker_grid> Grids;
  std::deque<weft_workset> Worksets;
  std::deque<weft_subgrid> Subgrids;
  /// These name a subgrid by its `Index`.
  std::vector<weft::rt::Dependency> Dependencies;
  weft::rt::Ref<weft_graph> Graph;
};

#endif // WEFT_RUNTIME_SCHEDULE_H
