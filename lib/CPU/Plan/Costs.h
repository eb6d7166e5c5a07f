//===- Costs.h - What a step of some tile would take ------------*- C++ -*-===//
//
// The figures are cycles, from the target's CoreCosts. They only have to rank
// plans: by what their parts share, by the latency that more parts hide, and by
// the registers that they need.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CPU_PLAN_COSTS_H
#define WEFT_LIB_CPU_PLAN_COSTS_H

#include "weft/CPU/Plan/RegionPlan.h"
#include "weft/Target/CoreCosts.h"
#include <deque>

namespace weft {

class CostModel {
public:
  /// Describes the tiles along the dimensions of \p Probe that have several
  /// rows only if it has.
  CostModel(llvm::Function &Region, const Tile &Probe, const VectorUnit &Unit);

  /// For one step, whole or at an edge.
  double getCycles(const RegionPlan &Plan, bool IsMasked = false) const;
  /// In instructions.
  double getSize(const RegionPlan &Plan) const;
  /// How wide the elements of its vectors are, on average.
  double getMeanBits() const;
  /// How often a step moves neighbouring elements for neighbouring lanes.
  double countOrderedAccesses() const;
  /// The accesses outside loops for which each lane has a cache line of its
  /// own.
  unsigned countFarAccesses() const;
  /// The most rows that each lane walks along in one loop.
  unsigned countRowWalks() const;
  /// Whether a loop lacks registers for \p T.
  bool spillsInLoop(const Tile &T) const;
  bool hasLoops() const { return !S.getLoops().empty(); }
  bool hasDivergence() const { return S.getFrontiers().hasDivergence(); }
  bool hasDivergentLoop() const {
    return llvm::any_of(Bodies,
                        [](auto &Entry) { return Entry.second.Diverges; });
  }
  /// Whether, one item at a time, LLVM can vectorize an inner loop instead.
  bool hasVectorizableLoop() const { return !Vectorizable.empty(); }

private:
  /// A value may differ between vectors, between rows, both or neither.
  static constexpr unsigned NumSharings = 4;

  /// What all tiles need to know of one instruction.
  struct Operation {
    llvm::Instruction *I;
    bool PerVector, PerRow;
    /// It takes vector registers, of elements this wide.
    bool IsVector;
    unsigned Bits;
    /// It works on a vector of the item's own, which has that many bits.
    bool IsOwnVector = false;
    /// The instructions that it takes for each register.
    unsigned VectorOps = 1;
    /// For the access that does the work of its group.
    const AccessSite *Site = nullptr;
    /// It is the first in its loop to move whole vectors of some stream.
    bool StartsLines = false;
    /// It costs nothing where items run one at a time.
    bool IsFolded = false;
  };
  /// The longest chain in one run of a body, and the longest from one run to
  /// the next.
  struct Chains {
    double Depth = 0, Recurrence = 0;
  };
  /// The blocks of a loop, or of the region, that are in no inner loop.
  struct Body {
    const llvm::Loop *L = nullptr;
    double Runs = 1;
    llvm::SmallVector<std::pair<Operation, double>, 0> Operations;
    /// Without lanes, and with them.
    std::array<Chains, 2> Timing;
    /// The most registers live at once, by PerVector + 2 * PerRow, in bits per
    /// lane.
    std::array<unsigned, NumSharings> LiveBits = {};
    /// The same in values, each of which takes a register however short.
    std::array<unsigned, NumSharings> LiveVectors = {};
    /// Where items run without lanes: in integer registers, and in the others.
    std::array<std::array<unsigned, NumSharings>, 2> LiveValues = {};
    bool HasOwnVectors = false;
    bool Diverges = false;
  };

  Operation describe(llvm::Instruction &I, const AccessGroups &Groups);
  double getLatency(const Operation &Op, bool HasLanes) const;
  llvm::DenseMap<const llvm::Value *, double>
  timeChains(const Body &Of, const llvm::PHINode *From, bool HasLanes) const;
  void markFolded(Body &Of) const;
  static bool reloadsLastStore(const Body &Of);
  static void markStreams(Body &Of);
  Chains measureChains(const Body &Of, bool HasLanes) const;
  void measurePressure(Body &Of) const;
  double getUpdateCycles(const llvm::AtomicRMWInst &RMW, unsigned Width) const;
  double getArithmeticCycles(const Operation &Op, unsigned Width) const;
  double getCycles(const Operation &Op, const RegionPlan &Plan,
                   bool IsMasked) const;
  double getSpillCycles(const Body &Of, const Tile &T) const;
  double getCycles(const Body &Of, const RegionPlan &Plan, bool IsMasked) const;

  const VectorUnit Unit;
  const CoreCosts &Costs;
  std::deque<AccessSite> Sites;
  const Shapes S;
  llvm::MapVector<const llvm::Loop *, Body> Bodies;
  llvm::SmallPtrSet<const llvm::Loop *, 2> Vectorizable;
  bool ReloadsLastStore = false;
  /// This is a whole kernel, some of whose regions will have own vectors.
  bool HasMixedRegions = false;
};

} // namespace weft

#endif // WEFT_LIB_CPU_PLAN_COSTS_H
