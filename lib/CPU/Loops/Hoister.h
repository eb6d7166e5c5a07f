//===- Hoister.h - A region's values, computed outside it -------*- C++ -*-===//

#ifndef WEFT_LIB_CPU_LOOPS_HOISTER_H
#define WEFT_LIB_CPU_LOOPS_HOISTER_H

#include "llvm/IR/IRBuilder.h"

namespace weft {

class Hoister {
public:
  /// The region is called with \p Args. \p ItemId gives the value of an id.
  Hoister(llvm::IRBuilderBase &B, llvm::ArrayRef<llvm::Value *> Args,
          std::function<llvm::Value *(llvm::CallInst &)> ItemId = nullptr)
      : B(B), Args(Args), ItemId(std::move(ItemId)) {}

  /// Apart from its ids, \p V must be one that canHoist. The result is not
  /// poison, even if \p V would be.
  llvm::Value *hoistAndFreeze(llvm::Value *V);

private:
  llvm::Value *hoist(llvm::Value *V);

  llvm::IRBuilderBase &B;
  llvm::ArrayRef<llvm::Value *> Args;
  std::function<llvm::Value *(llvm::CallInst &)> ItemId;
  llvm::DenseMap<llvm::Value *, llvm::Value *> Hoisted;
};

} // namespace weft

#endif // WEFT_LIB_CPU_LOOPS_HOISTER_H
