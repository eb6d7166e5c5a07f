//===- PlanChoices.h - What planning leaves for the JIT ---------*- C++ -*-===//
//
// The cost model only predicts. It notes its runners-up in the module, so that
// they can be compiled too and measured.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_IR_PLANCHOICES_H
#define WEFT_IR_PLANCHOICES_H

#include "weft/IR/Kernel.h"

namespace weft {

/// One way to run a kernel. All give the same bits and sub-group size.
struct PlanChoice {
  /// For CPUOptions::Plan.
  std::string Text;
  /// The predicted time, over that of the first choice.
  double Cost = 1;
  /// Likewise the size of the code, which decides the time to compile it.
  double Size = 1;
};

void setPlanChoices(llvm::Module &M, llvm::ArrayRef<PlanChoice> Choices);
/// Of the last kernel of \p M that was put in item loops: the plan that it
/// got, and then the others in the order in which they are worth trying.
std::vector<PlanChoice> getPlanChoices(const llvm::Module &M);

void setStepItems(llvm::Function &Kernel, Size3 Items);
/// The most items that a step of \p Kernel's item loops takes in each
/// dimension. They are powers of two.
Size3 getStepItems(const llvm::Function &Kernel);

} // namespace weft

#endif // WEFT_IR_PLANCHOICES_H
