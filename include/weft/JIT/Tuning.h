//===- Tuning.h - What tools see of the search for faster code --*- C++ -*-===//

#ifndef WEFT_JIT_TUNING_H
#define WEFT_JIT_TUNING_H

#include "weft/IR/LaunchKnowledge.h"
#include "weft/IR/PlanChoices.h"

namespace weft {

struct MeasuredPlan : PlanChoice {
  /// The time over that of the first plan, if it has been measured.
  std::optional<double> Measured;
  bool IsInUse = false;
};

/// The search among the plans of one variant.
class Tuning {
public:
  /// That of the variant which was last compiled for \p Kernel, a kernel of a
  /// Program. Null if there is none, or it is a GPU's.
  static Tuning *findNewest(const weft_kernel &Kernel);

  /// Compiles the next candidate on this thread if one is wanted, whatever the
  /// budget. Returns false if the search is over, and true if it needs another
  /// launch. From the first call on, nothing happens in the background.
  virtual bool advance() = 0;
  /// Keeps the best code so far.
  virtual void stop() = 0;
  virtual const LaunchKnowledge &getAssumed() const = 0;
  virtual std::vector<MeasuredPlan> getPlans() = 0;
  /// Completes "because ...". Empty if the plans are measured.
  virtual llvm::StringRef getReasonNotToMeasure() const = 0;

protected:
  ~Tuning() = default;
};

} // namespace weft

#endif // WEFT_JIT_TUNING_H
