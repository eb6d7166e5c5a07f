//===- KernelPlan.cpp - The plans of all regions of a kernel --------------===//

#include "weft/CPU/Plan/KernelPlan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <random>

using namespace llvm;
using namespace weft;

static constexpr unsigned MaxChoices = 8;
/// A region with a smaller share of the kernel's time keeps its plan.
static constexpr double MinShare = 0.04;

static constexpr unsigned OptionalStrategies = 0
#define STRATEGY(NAME, TEXT, OPTIONAL)                                         \
  | unsigned(OPTIONAL) << unsigned(Strategy::NAME)
#include "weft/CPU/Plan/Strategies.def"
    ;

Expected<ForcedPlan> ForcedPlan::parse(StringRef Text) {
  ForcedPlan Forced;
  SmallVector<StringRef> Entries;
  Text.split(Entries, '+', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef Entry : Entries) {
    auto [Key, Rest] = Entry.split(':');
    if (uint64_t Seed; Key == "random" && to_integer(Rest, Seed, /*Base=*/10)) {
      Forced.Seed = Seed;
      continue;
    }
    unsigned Index;
    bool HasIndex = to_integer(Key, Index, /*Base=*/10);
    Expected<RegionPlan> Plan = RegionPlan::parse(HasIndex ? Rest : Entry);
    if (!Plan)
      return Plan.takeError();
    (HasIndex ? Forced.ByRegion[Index] : Forced.ForAll.emplace()) = *Plan;
  }
  return Forced;
}

std::optional<RegionPlan> ForcedPlan::getFor(unsigned RegionIndex) const {
  auto Found = ByRegion.find(RegionIndex);
  return Found == ByRegion.end() ? ForAll : Found->second;
}

void ForcedPlan::pickAtRandom(const Function &Region, Candidates &Plans) const {
  if (!Seed)
    return;
  std::mt19937_64 Random(*Seed ^ xxh3_64bits(Region.getName()));
  std::swap(Plans.front(), Plans[Random() % Plans.size()]);
  // Each is banned one time in four.
  uint64_t Bits = Random();
  Plans.front().Banned = OptionalStrategies & Bits & Random();
}

namespace {
/// A way in which a plan can differ from the best.
struct Difference {
  bool (*Holds)(const Tile &T, const Tile &Best);
  /// The factor by which the model may be wrong about such a pair.
  double Doubt;
};
} // namespace

static constexpr Difference Differences[] = {
    // Vectors or none: that depends on how the data makes items diverge.
    {[](const Tile &T, const Tile &Best) {
       return Best.Width > 1 ? T.getItems() == 1 : T.Width > 1;
     },
     3},
    // Several scalar items, or one.
    {[](const Tile &T, const Tile &Best) {
       return T.Width == 1 &&
              (T.getParts() > 1) != (Best.Width == 1 && Best.getParts() > 1);
     },
     2},
    // The dimension of the lanes, which decides how the caches are used.
    {[](const Tile &T, const Tile &Best) {
       return T.Width > 1 && T.LaneDim != Best.LaneDim;
     },
     2},
    {[](const Tile &T, const Tile &Best) {
       return T.Width > 1 && T.getItems() > Best.getItems();
     },
     1.7},
    {[](const Tile &T, const Tile &Best) {
       return T.Width > 1 && T.getItems() < Best.getItems();
     },
     1.7},
    {[](const Tile &T, const Tile &Best) {
       return T.Width > 1 && T.LaneDim == Best.LaneDim && T.Rows != Best.Rows &&
              T.Vectors != Best.Vectors;
     },
     1.5},
    {[](const Tile &T, const Tile &Best) {
       return T.Width > 1 && T.Width != Best.Width;
     },
     1.4},
    {[](const Tile &T, const Tile &Best) {
       return T.Width > 1 && T.getItems() > 2 * Best.getItems();
     },
     1.4},
    {[](const Tile &T, const Tile &Best) {
       return T.Width > 1 && 2 * T.getItems() < Best.getItems();
     },
     1.4},
};

/// Gives each region that matters the best of its plans that differ as \p How
/// says. \p Total is the kernel's predicted time.
static PlanChoice vary(ArrayRef<PlannedRegion> Regions, double Total,
                       const Difference *How) {
  SmallVector<std::string> Entries;
  double Cycles = 0;
  for (const PlannedRegion &Region : Regions) {
    const RegionPlan *Best = Region.Plans.begin(), *Plan = Best;
    if (How && Region.Runs * Best->Cycles >= MinShare * Total)
      if (const RegionPlan *Other = find_if(Region.Plans,
                                            [&](const RegionPlan &P) {
                                              return How->Holds(P.Step,
                                                                Best->Step);
                                            });
          Other != Region.Plans.end())
        Plan = Other;
    Cycles += Region.Runs * Plan->Cycles;
    if (Region.Plans.size() > 1 || Entries.empty())
      Entries.push_back(utostr(Region.Index) + ":" + Plan->getText());
  }
  return {join(Entries, "+"), Total ? Cycles / Total : 1};
}

std::vector<PlanChoice> weft::listChoices(ArrayRef<PlannedRegion> Regions) {
  double Total = 0;
  for (const PlannedRegion &Region : Regions)
    Total += Region.Runs * Region.Plans.front().Cycles;

  // By the time that each might take, if the model errs against it.
  std::multimap<double, PlanChoice> Others;
  for (const Difference &How : Differences)
    if (PlanChoice Choice = vary(Regions, Total, &How);
        Choice.Cost < How.Doubt * How.Doubt)
      Others.emplace(Choice.Cost / How.Doubt, Choice);

  std::vector<PlanChoice> Choices = {vary(Regions, Total, nullptr)};
  for (const PlanChoice &Choice : make_second_range(Others))
    if (Choices.size() < MaxChoices &&
        none_of(Choices, [&](const PlanChoice &Listed) {
          return Listed.Text == Choice.Text;
        }))
      Choices.push_back(Choice);
  return Choices;
}
