//===- Strategies.cpp - When each strategy applies, and its price ---------===//

#include "weft/Analysis/Objects.h"
#include "weft/CPU/Plan/RegionPlan.h"
#include "weft/Target/CoreCosts.h"

using namespace llvm;
using namespace weft;

// Sizes in instructions: for each member of a group, for each lane, and of a
// test.
static constexpr double ShuffledMemberSize = 4, GatheredMemberSize = 8;
static constexpr double LaneSize = 3, UnrolledLaneSize = 6,
                        SharedLaneSize = 0.5;
static constexpr double WindowTestSize = 24;

namespace {
/// An access in a step, with the defaults of a strategy. Each strategy derives
/// from it, and defines `applies` and `getCycles`.
struct Widening {
  explicit Widening(const AccessPlan &Plan)
      : Site(Plan.Site), A(Site.Lanes), T(Plan.Region.Step),
        Unit(Plan.Region.Unit), Costs(*Unit.Costs), Members(Site.Group.size()),
        IsMasked(Plan.IsMasked) {}

  AccessPlan::Test getTest() const { return AccessPlan::NoTest; }
  /// Each part can be emitted on its own.
  bool mayBeFallback() const { return true; }
  double getSize() const {
    return Members * (A.isProved() ? ShuffledMemberSize : GatheredMemberSize);
  }
  void describe(AccessRemark &) const {}

  double getRegisters() const {
    return std::max(0.5, double(CHAR_BIT) * A.Size * T.Width / Unit.Bits);
  }
  double getVectorCycles() const;
  double getChunkCycles(unsigned Sharing) const;

  const AccessSite &Site;
  const Access &A;
  const Tile &T;
  const VectorUnit &Unit;
  const CoreCosts &Costs;
  unsigned Members;
  bool IsMasked;
};

/// Moves whole vectors from the first lane's address on.
struct InOrder : Widening {
  using Widening::Widening;
  AccessPlan::Test getTest() const {
    return A.isProved() ? AccessPlan::NoTest : AccessPlan::StrideTest;
  }
  double getSize() const { return A.isProved() ? 1 : GatheredMemberSize; }
  double getTestCycles() const { return A.isProved() ? 0 : Costs.LaneTest; }
};

/// Takes each lane's address apart from the others'.
struct ByLane : Widening {
  using Widening::Widening;
  /// Once a walk along rows is unrolled, its iterations make one group.
  double getCycles(double ForOneLane) const {
    if (Site.RowUnrolling)
      return getChunkCycles(Site.RowUnrolling);
    return T.Width * ForOneLane +
           (IsMasked && !Unit.HasMasks ? Costs.FillLanes : 0);
  }
  double getSize() const {
    bool IsEven = !IsMasked && Site.isEvenlySpaced();
    return Widening::getSize() +
           IsEven * T.Width * (Site.RowUnrolling ? UnrolledLaneSize : LaneSize);
  }
};
} // namespace

/// To move one vector of neighbouring elements.
double Widening::getVectorCycles() const {
  bool IsLoad = Site.isLoad();
  double Whole =
      getRegisters() * (IsLoad ? Costs.VectorLoad : Costs.VectorStore);
  if (!IsMasked || Unit.HasMasks)
    return Whole;
  if (A.Size >= sizeof(int32_t) &&
      (IsLoad ? Unit.HasMaskedLoads : Unit.HasMaskedStores))
    return Whole / std::min(1.0, getRegisters()) *
           (IsLoad ? Costs.MaskedLoadFactor : Costs.MaskedStoreFactor);
  // Most loads, and all accesses to the arena, can move every lane and blend.
  bool MovesAll = pointsIntoGroup(getLoadStorePointerOperand(Site.Leader)) ||
                  (IsLoad && Unit.PageBytes);
  return MovesAll ? Costs.LaneTest + 2 * Whole : Costs.LaneAccess * T.Width;
}

/// Where \p Sharing iterations or rows share one short vector for each lane.
double Widening::getChunkCycles(unsigned Sharing) const {
  double Lane = IsMasked || !Site.isEvenlySpaced() ? Costs.IndexedChunk
                : Site.isLoad()                    ? Costs.SpacedLoad
                                                   : Costs.SpacedStore;
  double Words =
      std::max(1.0, double(Sharing * Members * A.Size) / sizeof(int32_t));
  double Shuffles = Words * std::log2(Words) * T.Width / Unit.getWords();
  // Bytes and shorts then come out of their words, or go into them.
  double Unpacking = A.Size < sizeof(int32_t)
                         ? Costs.Unpack * Members * T.Width / Unit.getWords()
                         : 0;
  return (T.Width * Lane + Costs.Shuffle * Shuffles) / Sharing + Unpacking;
}

namespace {
namespace strategy {
struct PerLane : Widening {
  using Widening::Widening;
  bool applies() const { return A.Kind == Access::PerLane; }
  double getCycles() const { return Costs.LaneAccess * T.Width; }
};

struct Uniform : InOrder {
  using InOrder::InOrder;
  bool applies() const {
    return A.Kind == Access::Uniform || (A.Kind == Access::Guessed && !A.Step);
  }
  double getCycles() const {
    if (!A.isProved())
      return getVectorCycles() + getTestCycles();
    return Site.isLoad() ? Costs.ScalarLoad : Costs.ScalarStore;
  }
};

struct Contiguous : InOrder {
  using InOrder::InOrder;
  bool applies() const {
    return A.Kind == Access::Contiguous ||
           (A.Kind == Access::Guessed && A.Step);
  }
  double getCycles() const { return getVectorCycles() + getTestCycles(); }
};

struct Dense : InOrder {
  using InOrder::InOrder;
  bool applies() const {
    return A.isDense(Members) ||
           (A.isLikelyDense(Members) && !Site.IsInFallbackVariant);
  }
  double getCycles() const {
    unsigned Vectors = A.Step / A.Size;
    return Vectors *
           (getVectorCycles() + getRegisters() * std::log2(1 + Members));
  }
  double getSize() const { return Widening::getSize(); }
};

struct AcrossRows : Widening {
  using Widening::Widening;
  bool applies() const {
    return Site.IsAdjacentAcrossRows && T.Rows > 1 && T.Width > 1 &&
           !IsMasked && Members == 1;
  }
  bool mayBeFallback() const { return false; }
  double getCycles() const { return getChunkCycles(T.Rows); }
  double getSize() const {
    return Widening::getSize() + T.Width * SharedLaneSize;
  }
};

struct Table : Widening {
  using Widening::Widening;
  bool applies() const {
    return Site.Near && Site.Near->suits(T.Width) && !Site.Near->Table.empty();
  }
  double getCycles() const {
    unsigned Native = std::min(T.Width, Unit.getWords());
    return Site.Near->countLookups(Members, A.Size) *
           (double(T.Width) / Native) *
           (Costs.Lookup + divideCeil(Site.Near->Table.size(), Native));
  }
  void describe(AccessRemark &Remark) const { Remark.Permuted = true; }
};

struct Window : Widening {
  using Widening::Widening;
  bool applies() const {
    return Site.Near && Site.Near->suits(T.Width) && Site.Near->Table.empty();
  }
  AccessPlan::Test getTest() const { return AccessPlan::SpanTest; }
  double getCycles() const {
    return Costs.WindowTest +
           Costs.Lookup * Site.Near->countLookups(Members, A.Size);
  }
  double getSize() const { return Widening::getSize() + WindowTestSize; }
  void describe(AccessRemark &Remark) const { Remark.Permuted = true; }
};

struct Pieces : Widening {
  using Widening::Widening;
  bool applies() const { return Site.Group.PieceLanes && !IsMasked; }
  double getCycles() const {
    return Costs.Piece *
           (divideCeil(T.Width, Site.Group.PieceLanes) + Members - 1);
  }
  void describe(AccessRemark &Remark) const {
    Remark.PieceLanes = Site.Group.PieceLanes;
  }
};

struct Chunks : ByLane {
  using ByLane::ByLane;
  bool applies() const { return Members > 1; }
  double getCycles() const {
    return getChunkCycles(std::max(1u, Site.RowUnrolling));
  }
};

struct Butterfly : Widening {
  using Widening::Widening;
  bool applies() const {
    return Site.Exchange && T.Width <= Site.Exchange->MaxWidth;
  }
  double getCycles() const {
    return T.Width <= Unit.PermuteWords ? Costs.Butterfly
                                        : T.Width * Costs.GatherLane;
  }
  void describe(AccessRemark &Remark) const { Remark.Permuted = true; }
};

struct Spaced : ByLane {
  using ByLane::ByLane;
  /// The fallback variant stays small.
  bool applies() const {
    return Site.isEvenlySpaced() && !IsMasked && !Site.IsInFallbackVariant;
  }
  double getCycles() const {
    return ByLane::getCycles(Site.isLoad() ? Costs.SpacedLoad
                                           : Costs.SpacedStore);
  }
};

struct WordGather : ByLane {
  using ByLane::ByLane;
  bool applies() const { return Site.LiesInWords; }
  double getCycles() const { return ByLane::getCycles(Costs.GatherLane); }
};

struct Gather : ByLane {
  using ByLane::ByLane;
  bool applies() const { return true; }
  double getCycles() const {
    return ByLane::getCycles(Site.isLoad() ? Costs.GatherLane
                                           : Costs.ScatterLane);
  }
};
} // namespace strategy
} // namespace

/// Calls \p Ask with the struct of strategy \p Which.
template <typename Question>
static auto ask(Strategy Which, const AccessPlan &Plan, Question Ask) {
  switch (Which) {
#define STRATEGY(NAME, TEXT, OPTIONAL)                                         \
  case Strategy::NAME:                                                         \
    return Ask(strategy::NAME(Plan));
#include "weft/CPU/Plan/Strategies.def"
  }
  llvm_unreachable("unknown strategy");
}

AccessSite::AccessSite(Instruction &I, const Shapes &S,
                       const AccessGroups &Groups, const VectorUnit &Unit)
    : Leader(&I), Lanes(classifyAccess(I, S)), Group(Groups[I]),
      IsInBranch(!S.getFrontiers().hasAllItems(*I.getParent())),
      IsInFallbackVariant(S.getVariant().Fallback),
      Spacing(findSpacing(I, Lanes, S)), Exchange(findButterfly(I, Lanes, S)),
      Near(findWindow(Group, Lanes, S, Unit)),
      RowUnrolling(getRowUnrolling(I, Lanes, S, Groups)),
      IsAdjacentAcrossRows(isAdjacentAcrossRows(I, Lanes, S)),
      LiesInWords(liesInWords(I, Lanes, S)) {
  assert(Group.Leader == &I && "only its leader stands for a group");
}

AccessPlan RegionPlan::planAccess(const AccessSite &Site,
                                  bool IsStepMasked) const {
  AccessPlan Plan = {Site, *this, IsStepMasked || Site.IsInBranch};
  auto FindFirst = [&](auto IsAllowed) {
    unsigned Which = 0;
    while ((Banned >> Which & 1) ||
           !ask(Strategy(Which), Plan,
                [&](const auto &S) { return S.applies() && IsAllowed(S); }))
      ++Which;
    return Strategy(Which);
  };
  Plan.Chosen = FindFirst([](const auto &) { return true; });
  Plan.Needs =
      ask(Plan.Chosen, Plan, [](const auto &S) { return S.getTest(); });
  if (Plan.Needs)
    Plan.Fallback = FindFirst(
        [](const auto &S) { return !S.getTest() && S.mayBeFallback(); });
  return Plan;
}

double AccessPlan::getCycles() const {
  auto Price = [](const auto &S) { return S.getCycles(); };
  double Cycles = ask(Chosen, *this, Price);
  if (Needs == StrideTest && Region.WrongGuesses)
    Cycles += Region.WrongGuesses * ask(Fallback, *this, Price);
  return Cycles;
}

double AccessPlan::getSize() const {
  return ask(Chosen, *this, [](const auto &S) { return S.getSize(); });
}

AccessRemark AccessPlan::describe() const {
  const Access &A = Site.Lanes;
  bool IsTested = Needs == StrideTest;
  AccessRemark Remark = {
      .Stride = A.isProved() || IsTested ? std::optional(A.Step) : std::nullopt,
      .Bytes = Site.Group.size() * A.Size,
      .Tested = IsTested,
      .Spaced = !Site.Spacing.empty()};
  ask(Chosen, *this, [&](const auto &S) { S.describe(Remark); });
  return Remark;
}
