//===- KernelPlan.h - The plans of all regions of a kernel ------*- C++ -*-===//
//
// As text, a kernel's plan is a list such as `x8+2:y8.v2`. An entry with an
// index is for that region, and one without for all others. `random:7` has each
// region take one of its candidates, by that seed. The entry `own` keeps the
// items' own vectors whole, and `lanes`, which any other plan implies, does
// not.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CPU_PLAN_KERNELPLAN_H
#define WEFT_CPU_PLAN_KERNELPLAN_H

#include "weft/CPU/Plan/Candidates.h"
#include "weft/IR/PlanChoices.h"
#include <map>

namespace weft {

/// What the options ask for. A region that cannot follow it ignores it.
class ForcedPlan {
public:
  static llvm::Expected<ForcedPlan> parse(llvm::StringRef Text);

  /// Whether items keep their own vectors, if there is a plan at all.
  std::optional<bool> keepsOwnVectors() const { return OwnVectors; }
  std::optional<RegionPlan> getFor(unsigned RegionIndex) const;
  /// If there is a seed, moves a random plan of \p Region to the front, and
  /// bans some of its strategies.
  void pickAtRandom(const llvm::Function &Region, Candidates &Plans) const;

private:
  std::map<unsigned, RegionPlan> ByRegion;
  std::optional<RegionPlan> ForAll;
  std::optional<uint64_t> Seed;
  std::optional<bool> OwnVectors;
};

/// What was chosen for a kernel before it was split. Its regions inherit it.
struct ItemForm {
  /// The short vectors of one item are the SIMD, and lanes across items are
  /// not.
  bool HasOwnVectors = false;
  /// The predicted time of the other form over that of this one. 0 if there is
  /// no other.
  double OtherCost = 0;
  /// If the other form would have no lanes either, its best plan with several
  /// vectors of them, and what that is predicted to take.
  std::string VectorPlan;
  double VectorCost = 0;
};
void setItemForm(llvm::Function &Kernel, const ItemForm &Form);
ItemForm getItemForm(const llvm::Function &F);

struct PlannedRegion {
  unsigned Index;
  /// How often it is expected to run for each item.
  double Runs;
  Candidates Plans;
};

/// The kernel's plan, and a few that differ from it in kind.
std::vector<PlanChoice> listChoices(llvm::ArrayRef<PlannedRegion> Regions,
                                    const ItemForm &Form);

} // namespace weft

#endif // WEFT_CPU_PLAN_KERNELPLAN_H
