//===- Optimizer.h - LLVM's passes, for our own target ----------*- C++ -*-===//

#ifndef WEFT_TARGET_OPTIMIZER_H
#define WEFT_TARGET_OPTIMIZER_H

#include "llvm/IR/PassManager.h"
#include "llvm/Target/TargetMachine.h"

namespace weft {

/// Runs LLVM's function passes with a target's cost model. The pass manager
/// that Weft is run from has the cost model of the module's source triple.
class Optimizer {
public:
  explicit Optimizer(llvm::TargetMachine *Machine);
  ~Optimizer();

  /// \p Pipeline is in the syntax of `opt -passes`.
  void run(llvm::Function &F, const llvm::Twine &Pipeline);
  void run(llvm::Module &M, const llvm::Twine &Pipeline);

  /// Valid until run() or forget().
  llvm::FunctionAnalysisManager &getAnalyses();
  void forget();

private:
  struct Managers;
  std::unique_ptr<Managers> State;
};

} // namespace weft

#endif // WEFT_TARGET_OPTIMIZER_H
