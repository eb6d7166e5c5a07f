//===- Yielding.h - Steps that yield while they wait ------------*- C++ -*-===//

#ifndef WEFT_LIB_CPU_LOOPS_YIELDING_H
#define WEFT_LIB_CPU_LOOPS_YIELDING_H

#include "llvm/IR/IRBuilder.h"

namespace weft {

/// Lets an item wait for a later one of its group. The item loops run in
/// rounds, and a step that has spun for a while goes on in the next round.
class YieldingSteps {
public:
  /// Emits \p ItemLoops in a loop that ends when all steps have.
  void emitRounds(llvm::IRBuilderBase &B, llvm::function_ref<void()> ItemLoops);

  /// Makes \p Step give way at its Spin markers. It must go into the item
  /// loops, and keep no private memory on the stack or in slots.
  void makeResumable(llvm::Function &Step) const;

private:
  llvm::PHINode *IsFirstRound = nullptr;
  /// Set by a step that needs another round.
  llvm::AllocaInst *Unfinished = nullptr;
};

} // namespace weft

#endif // WEFT_LIB_CPU_LOOPS_YIELDING_H
