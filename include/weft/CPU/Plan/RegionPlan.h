//===- RegionPlan.h - How a region's items are run --------------*- C++ -*-===//
//
// A plan is a tile and, for each access, a strategy. The cost model prices it,
// the vectorizer emits it and the remarks describe it, all through planAccess.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CPU_PLAN_REGIONPLAN_H
#define WEFT_CPU_PLAN_REGIONPLAN_H

#include "weft/CPU/Plan/Windows.h"
#include "weft/IR/Remarks.h"
#include "llvm/Support/Error.h"

namespace weft {

enum class Strategy : uint8_t {
#define STRATEGY(NAME, TEXT, OPTIONAL) NAME,
#include "weft/CPU/Plan/Strategies.def"
};

/// What is known of one group of accesses, whatever the tile's parts.
struct AccessSite {
  /// \p S describes a step.
  AccessSite(llvm::Instruction &Leader, const Shapes &S,
             const AccessGroups &Groups, const VectorUnit &Unit);

  llvm::Instruction *Leader;
  Access Lanes;
  AccessGroup Group;
  /// It runs under a mask even in a whole step.
  bool IsInBranch;
  bool IsInFallbackVariant;
  // What LanePatterns.h and Windows.h find.
  llvm::SmallVector<Product, 1> Spacing;
  std::optional<Butterfly> Exchange;
  std::optional<Window> Near;
  unsigned RowUnrolling;
  bool IsAdjacentAcrossRows, LiesInWords;

  bool isLoad() const { return llvm::isa<llvm::LoadInst>(Leader); }
  bool isEvenlySpaced() const { return Lanes.isProved() || !Spacing.empty(); }
};

/// Whether an instruction is a 128-bit product of two 64-bit numbers, which
/// vectors compute in parts.
enum class WideProduct { No, Unsigned, Signed };
WideProduct getWideProductKind(const llvm::Instruction &I);

struct RegionPlan;

/// How one step does one group of accesses.
struct AccessPlan {
  enum Test : uint8_t {
    NoTest,
    /// The lanes have the stride that was guessed.
    StrideTest,
    /// The lanes lie within a window.
    SpanTest,
  };

  const AccessSite &Site;
  const RegionPlan &Region;
  bool IsMasked;
  Strategy Chosen = Strategy::Gather;
  /// What must hold at run time for Chosen, and what runs where it does not.
  Test Needs = NoTest;
  Strategy Fallback = Strategy::Gather;

  /// For one vector.
  double getCycles() const;
  /// In instructions, with the fallback.
  double getSize() const;
  AccessRemark describe() const;
  void print(llvm::raw_ostream &OS) const;
};

struct RegionPlan {
  VectorUnit Unit;
  Tile Step;
  /// If not 0, the box's x has been cut into rows of so many items, and the
  /// tile is of that box.
  unsigned CutAt = 0;
  static constexpr unsigned CutAtVariable = ~0u;
  /// The share of steps in which a guessed stride is known to fail.
  double WrongGuesses = 0;
  /// A bit for each optional Strategy that no access may use.
  unsigned Banned = 0;

  /// The dimensions that need a loop. Along the others, all items would do the
  /// very same.
  std::array<bool, 3> Loops = {};
  /// The region's own loops are left to LLVM's vectorizer.
  bool VectorizeInside = false;
  /// The prediction for one item, or 0 if there was nothing to choose.
  double Cycles = 0;
  /// The same with the margins by which plans are ranked.
  double Score = 0;
  /// The instructions of a whole step, or 0 likewise.
  double Size = 0;
  /// Completes "because ...".
  llvm::StringRef Reason;

  AccessPlan planAccess(const AccessSite &Site, bool IsStepMasked) const;
  bool hasSeveralFullVectors() const {
    return Step.Width >= Unit.getWords() && Step.getParts() > 1;
  }
  /// The plan of the steps at an edge, which are one vector each.
  RegionPlan getSingle() const {
    RegionPlan Single = *this;
    Single.Step = Step.getSingle();
    return Single;
  }

  /// Such as `x8.v2.ry4.no-window`: 8 lanes along x, 2 vectors, and 4 rows
  /// along y, with one strategy banned. `c32` would cut x at 32, and `cn` at
  /// a number that is no constant.
  std::string getText() const;
  /// Sets only what the text says.
  static llvm::Expected<RegionPlan> parse(llvm::StringRef Text);
};

/// Calls \p Visit with the plan of each group of accesses in a whole step.
void forEachAccess(llvm::Function &Region, const RegionPlan &Plan,
                   const Shapes &S,
                   llvm::function_ref<void(const AccessPlan &)> Visit);

} // namespace weft

#endif // WEFT_CPU_PLAN_REGIONPLAN_H
