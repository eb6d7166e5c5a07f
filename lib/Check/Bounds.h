//===- Bounds.h - Which object each pointer belongs to ----------*- C++ -*-===//
//
// Bounds follow a pointer from its object through address arithmetic, phis and
// selects, so an access that lands in another object is still a fault. They are
// offsets rather than addresses: taking the address of a private array would
// stop the vectorizer from interleaving it.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CHECK_BOUNDS_H
#define WEFT_LIB_CHECK_BOUNDS_H

#include "CheckerCalls.h"
#include "weft/IR/Kernel.h"

namespace weft {

class BoundsTracker {
public:
  BoundsTracker(const Signature &Sig, CheckerCalls &Checker)
      : Sig(Sig), Checker(Checker) {}

  /// Emits the bounds of \p Pointer, available wherever it is. Needs a function
  /// without unreachable blocks.
  Bounds get(llvm::Value *Pointer);

private:
  Bounds compute(llvm::IRBuilderBase &B, llvm::Value *Pointer);
  Bounds ofArgument(llvm::IRBuilderBase &B, llvm::Argument &Arg);
  Bounds ofVariable(llvm::IRBuilderBase &B, llvm::GlobalVariable &GV);
  Bounds ofAlloca(llvm::IRBuilderBase &B, llvm::AllocaInst &Alloca);
  Bounds ofPhi(llvm::PHINode &Phi);
  llvm::Constant *describe(llvm::StringRef Kind, llvm::StringRef Name);

  const Signature &Sig;
  CheckerCalls &Checker;
  llvm::DenseMap<llvm::Value *, Bounds> Known;
};

} // namespace weft

#endif // WEFT_LIB_CHECK_BOUNDS_H
