//===- PlanSearch.cpp - Looking for a better local size -------------------===//
//
// A plan's cost is the number of lanes that its busiest unit runs, idle ones
// included. Where a unit hides latency by holding many warps, that is divided
// by the square root of the occupancy, since each further warp helps less.
//
//===----------------------------------------------------------------------===//

#include "weft/Report/Plan.h"
#include <cmath>

using namespace llvm;
using namespace weft;

/// Larger groups are never needed to fill a unit.
constexpr uint64_t MaxCandidateItems = 1024;
/// Of plans that cost about the same, the one nearest to this size wins.
constexpr double UsualItems = 256;
constexpr double AboutTheSame = 1.03, ClearlyBetter = 1.1;

static double getCost(const Plan &P) {
  double Lanes =
      double(divideCeil(P.Groups, P.Device.Units)) * double(P.lanesPerGroup());
  if (!P.occupancy())
    return Lanes;
  // Warps without items hide nothing.
  double Filled = double(P.Items) / (double(P.Items) + double(P.IdleLanes));
  return Lanes / std::sqrt(*P.occupancy() * Filled);
}

/// Lower is better: whole groups, then whole warps along the fastest dimension,
/// then a usual size, then long rows.
static auto getPreference(const Plan &P) {
  bool HasEdgeGroups =
      any_of(seq(3), [&](unsigned D) { return P.Global[D] % P.Local[D]; });
  uint64_t Row = P.Local[P.dimension(0)];
  return std::tuple(HasEdgeGroups, Row % P.Device.Unit.warp_size != 0,
                    std::abs(std::log2(double(P.GroupItems) / UsualItems)),
                    -int64_t(Row));
}

/// Divisors of the size, and powers of two.
static SmallVector<uint64_t> getExtents(uint64_t Size) {
  SmallVector<uint64_t> Extents;
  for (uint64_t N : seq<uint64_t>(1, std::min(Size, MaxCandidateItems) + 1))
    if (Size % N == 0 || isPowerOf2_64(N))
      Extents.push_back(N);
  return Extents;
}

std::optional<Plan> weft::findBestPlan(const PlanRequest &Request) {
  std::vector<Plan> Plans;
  PlanRequest Trial = Request;
  SmallVector<uint64_t> Ys = getExtents(Request.Global[1]);
  SmallVector<uint64_t> Zs = getExtents(Request.Global[2]);
  for (uint64_t X : getExtents(Request.Global[0]))
    for (uint64_t Y : Ys)
      for (uint64_t Z : Zs) {
        if (X * Y * Z > MaxCandidateItems)
          break;
        Trial.Local = {X, Y, Z};
        if (std::optional<Plan> P = expectedToOptional(Plan::make(Trial)))
          Plans.push_back(std::move(*P));
      }
  if (Plans.empty())
    return std::nullopt;

  double Least = getCost(*std::ranges::min_element(Plans, {}, getCost));
  llvm::erase_if(
      Plans, [&](const Plan &P) { return getCost(P) > Least * AboutTheSame; });
  return *std::ranges::min_element(Plans, {}, getPreference);
}

std::optional<Plan> weft::suggestPlan(const Plan &Current) {
  if (Current.LocalIsRequired)
    return std::nullopt;
  std::optional<Plan> Best = findBestPlan(Current);
  if (Best && getCost(*Best) * ClearlyBetter <= getCost(Current))
    return Best;
  return std::nullopt;
}
