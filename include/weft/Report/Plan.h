//===- Plan.h - How an NDRange is distributed on a device -------*- C++ -*-===//
//
// The model has every group take equally long. All units then start a batch of
// resident groups together, and the next batch when that one ends.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_REPORT_PLAN_H
#define WEFT_REPORT_PLAN_H

#include "weft/weft.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include <array>

namespace weft {

using Point = std::array<uint64_t, 3>;

struct PlanDevice {
  static PlanDevice fromRuntime(const weft_device_info &Info);
  /// `k40` or `h100`.
  static std::optional<PlanDevice> builtIn(llvm::StringRef Name);
  /// Each unit holds one group, of any size.
  static PlanDevice abstract(uint32_t Units);

  /// Gives \p KiB of a unit's on-chip memory to local memory, and the rest to
  /// the cache.
  llvm::Error splitLocalMemory(unsigned KiB);

  std::string Name;
  uint32_t Units = 1;
  weft_unit_limits Unit = {};
  uint64_t MaxGroupItems = UINT32_MAX;
  uint64_t MaxLocalBytes = UINT64_MAX;
  /// The choices for splitLocalMemory.
  std::vector<unsigned> LocalSplitsKiB;
  /// Whether each unit takes a run of adjacent groups, as Weft's CPU threads
  /// do. Otherwise groups are dealt to the units in turn.
  bool TakesRuns = false;
};

struct PlanRequest {
  PlanDevice Device;
  std::string Kernel;
  unsigned Dims = 1;
  /// Unused dimensions have size 1 and offset 0.
  Point Global = {1, 1, 1}, Local = {1, 1, 1}, Offset = {};
  bool LocalIsRequired = false;
  uint32_t Registers = 0;
  uint64_t LocalBytes = 0;
  /// Count with the last dimension fastest, as SYCL does.
  bool LastFastest = false;
};

/// Where and when something runs. The lanes of a unit are those of its resident
/// groups one after another, each group padded to whole warps.
struct Seat {
  uint64_t Unit = 0, Batch = 0, Lane = 0;
};

struct ItemIds {
  Point Global, Local, Group;
};

/// A lane and the item that it runs, unless it is idle.
struct Placement {
  Seat Where;
  std::optional<ItemIds> Item;
};

struct Plan : PlanRequest {
  /// Fails if the range is empty or not even one group fits on a unit.
  static llvm::Expected<Plan> make(const PlanRequest &Request);

  llvm::Expected<Placement> findItem(const Seat &Where) const;
  llvm::Expected<Placement> findLane(const Point &GlobalId) const;
  /// The seat of a group's first item.
  Seat seatOf(const Point &Group) const;

  /// The dimension that is \p Rank from the fastest.
  unsigned dimension(unsigned Rank) const {
    return LastFastest && Rank < Dims ? Dims - 1 - Rank : Rank;
  }
  uint64_t lanesPerGroup() const {
    return uint64_t(WarpsPerGroup) * Device.Unit.warp_size;
  }
  /// Resident warps over the most that a unit holds, if that is limited.
  std::optional<double> occupancy() const;
  /// "128x4", in as many dimensions as the range has.
  std::string format(const Point &P, llvm::StringRef Separator = "x") const;

  Point GroupCounts;
  uint64_t Items, Groups, GroupItems;
  uint32_t WarpsPerGroup;
  /// What the hardware allows, and why.
  uint32_t MaxGroupsPerUnit;
  weft_limit Limit;
  /// The lesser of that, and of what there is to go round.
  uint32_t GroupsPerUnit;
  uint64_t Batches;
  /// The most that an item could use with GroupsPerUnit resident.
  std::optional<uint32_t> RegistersPerItem;
  /// Lanes of launched warps that have no item, and resident groups' places
  /// that the last batch leaves empty.
  uint64_t IdleLanes, EmptyPlaces;

private:
  uint64_t linearize(const Point &Id, const Point &Size) const;
  Point delinearize(uint64_t Linear, const Point &Size) const;
  uint64_t firstOfRun(uint64_t Unit) const;
};

/// The plan with the best local size, whatever the request's own, if any fits.
std::optional<Plan> findBestPlan(const PlanRequest &Request);
/// That plan, if it is clearly better than \p Current.
std::optional<Plan> suggestPlan(const Plan &Current);

/// "registers", for example.
llvm::StringRef getLimitName(weft_limit Limit);

/// Everything that `weft plan` reports.
struct PlanReport {
  Plan Chosen;
  std::optional<Plan> Suggested;
  std::optional<Placement> Answer;

  void print(llvm::raw_ostream &OS) const;
  llvm::json::Value toJSON() const;
};

/// Draws the groups as SVG, coloured by unit and shaded by batch.
void drawPlan(const Plan &P, llvm::raw_ostream &OS);

} // namespace weft

#endif // WEFT_REPORT_PLAN_H
