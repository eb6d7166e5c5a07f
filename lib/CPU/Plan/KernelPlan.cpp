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
    Forced.OwnVectors = Entry == "own" || Forced.OwnVectors.value_or(false);
    if (Entry == "own" || Entry == "lanes")
      continue;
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

void weft::setItemForm(Function &Kernel, const ItemForm &Form) {
  if (Form.HasOwnVectors)
    Kernel.addFnAttr("weft-own-vectors");
  Kernel.addFnAttr("weft-other-form-percent",
                   utostr(std::ceil(100 * Form.OtherCost)));
  if (Form.VectorPlan.empty())
    return;
  Kernel.addFnAttr("weft-vector-plan", Form.VectorPlan);
  Kernel.addFnAttr("weft-vector-percent",
                   utostr(std::ceil(100 * Form.VectorCost)));
}

ItemForm weft::getItemForm(const Function &F) {
  return {F.hasFnAttribute("weft-own-vectors"),
          F.getFnAttributeAsParsedInteger("weft-other-form-percent") / 100.0,
          F.getFnAttribute("weft-vector-plan").getValueAsString().str(),
          F.getFnAttributeAsParsedInteger("weft-vector-percent") / 100.0};
}

namespace {
/// A way in which a plan can differ from the best.
struct Difference {
  bool (*Holds)(const RegionPlan &Plan, const RegionPlan &Best);
  /// The factor by which the model may be wrong about such a pair.
  double Doubt;
};
} // namespace

static bool hasLanes(const RegionPlan &Plan) { return Plan.Step.Width > 1; }

/// That depends on how the data makes items diverge.
static bool differsInLanes(const RegionPlan &Plan, const RegionPlan &Best) {
  return hasLanes(Best) ? Plan.Step.getItems() == 1 : hasLanes(Plan);
}

/// One vector of items that diverge may be no faster than scalar code, where
/// several that hide each other's latency are.
static bool addsVectors(const RegionPlan &Plan, const RegionPlan &Best) {
  return !hasLanes(Best) && Plan.hasSeveralFullVectors();
}

static bool differsInInterleaving(const RegionPlan &Plan,
                                  const RegionPlan &Best) {
  return !hasLanes(Plan) && (Plan.Step.getItems() > 1) !=
                                (!hasLanes(Best) && Best.Step.getItems() > 1);
}

/// That decides how the caches are used.
static bool differsInDirection(const RegionPlan &Plan, const RegionPlan &Best) {
  return hasLanes(Plan) &&
         (Plan.Step.LaneDim != Best.Step.LaneDim || Plan.CutAt != Best.CutAt);
}

static bool isAkin(const RegionPlan &Plan, const RegionPlan &Best) {
  return hasLanes(Plan) == hasLanes(Best) &&
         Plan.Step.LaneDim == Best.Step.LaneDim && Plan.CutAt == Best.CutAt;
}

template <unsigned Times>
static bool isLarger(const RegionPlan &Plan, const RegionPlan &Best) {
  return isAkin(Plan, Best) &&
         Plan.Step.getItems() >= Times * Best.Step.getItems();
}

template <unsigned Times>
static bool isSmaller(const RegionPlan &Plan, const RegionPlan &Best) {
  return isLarger<Times>(Best, Plan);
}

static bool differsInAspect(const RegionPlan &Plan, const RegionPlan &Best) {
  return isAkin(Plan, Best) && Plan.Step.Rows != Best.Step.Rows &&
         Plan.Step.Vectors != Best.Step.Vectors;
}

static bool differsInWidth(const RegionPlan &Plan, const RegionPlan &Best) {
  return isAkin(Plan, Best) && Plan.Step.Width != Best.Step.Width;
}

static constexpr double FormDoubt = 3, VectorsDoubt = 2.5;
/// Code with lanes is about so many times as large as with own vectors.
static constexpr double LanesGrowth = 2;
static constexpr Difference Differences[] = {
    {differsInLanes, 3},     {differsInInterleaving, 2},
    {differsInDirection, 2}, {isLarger<2>, 1.7},
    {isSmaller<2>, 1.7},     {differsInAspect, 1.5},
    {differsInWidth, 1.4},   {isLarger<4>, 1.4},
    {isSmaller<4>, 1.4},     {addsVectors, VectorsDoubt},
};

/// Gives each region that matters the best of its plans that differ as \p How
/// says. \p Total is the kernel's predicted time. Also returns the score, as a
/// ratio like the cost.
static std::pair<double, PlanChoice> vary(ArrayRef<PlannedRegion> Regions,
                                          const ItemForm &Form, double Total,
                                          const Difference *How) {
  SmallVector<std::string> Entries;
  if (Form.HasOwnVectors)
    Entries.push_back("own");
  double Cycles = 0, Score = 0, Size = 1, FirstSize = 1;
  for (const PlannedRegion &Region : Regions) {
    const RegionPlan *Best = Region.Plans.begin(), *Plan = Best;
    if (How && Region.Runs * Best->Cycles >= MinShare * Total)
      if (const RegionPlan *Other = find_if(
              Region.Plans,
              [&](const RegionPlan &P) { return How->Holds(P, *Best); });
          Other != Region.Plans.end())
        Plan = Other;
    Cycles += Region.Runs * Plan->Cycles;
    Size += Plan->Size;
    FirstSize += Best->Size;
    if (Best->Score)
      Score += Region.Runs * Best->Cycles * Plan->Score / Best->Score;
    if (Region.Plans.size() > 1 || Entries.empty())
      Entries.push_back(utostr(Region.Index) + ":" + Plan->getText());
  }
  return {Total ? Score / Total : 1,
          {join(Entries, "+"), Total ? Cycles / Total : 1, Size / FirstSize}};
}

std::vector<PlanChoice> weft::listChoices(ArrayRef<PlannedRegion> Regions,
                                          const ItemForm &Form) {
  double Total = 0;
  for (const PlannedRegion &Region : Regions)
    Total += Region.Runs * Region.Plans.front().Cycles;

  // By the time that each might take, if the model errs against it.
  std::multimap<double, PlanChoice> Others;
  for (const Difference &How : Differences)
    if (auto [Score, Choice] = vary(Regions, Form, Total, &How);
        Choice.Cost < How.Doubt * How.Doubt)
      Others.emplace(Score / How.Doubt, Choice);
  if (Form.OtherCost && Form.OtherCost < FormDoubt * FormDoubt)
    Others.emplace(Form.OtherCost / FormDoubt,
                   PlanChoice{Form.HasOwnVectors ? "lanes" : "own",
                              Form.OtherCost,
                              Form.HasOwnVectors ? LanesGrowth : 1});
  if (!Form.VectorPlan.empty() && Form.VectorCost < VectorsDoubt * VectorsDoubt)
    Others.emplace(
        Form.VectorCost / VectorsDoubt,
        PlanChoice{Form.VectorPlan, Form.VectorCost, 2 * LanesGrowth});

  std::vector<PlanChoice> Choices = {
      vary(Regions, Form, Total, nullptr).second};
  for (const PlanChoice &Choice : make_second_range(Others))
    if (Choices.size() < MaxChoices &&
        none_of(Choices, [&](const PlanChoice &Listed) {
          return Listed.Text == Choice.Text;
        }))
      Choices.push_back(Choice);
  return Choices;
}
