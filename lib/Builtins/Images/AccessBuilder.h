//===- AccessBuilder.h - Code that is known in part -------------*- C++ -*-===//
//
// One emitter serves for a format and a sampler that are constants, and for
// those that are not. It states every case, and this builder leaves out those
// that a constant excludes.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_BUILTINS_IMAGES_ACCESSBUILDER_H
#define WEFT_LIB_BUILTINS_IMAGES_ACCESSBUILDER_H

#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/IRBuilder.h"

namespace weft::builtins {

using Values = llvm::SmallVector<llvm::Value *, 4>;

class AccessBuilder : public llvm::IRBuilder<llvm::InstSimplifyFolder> {
public:
  explicit AccessBuilder(llvm::Instruction &Before);

  /// Runs \p Then or \p Else, and yields its values.
  Values branch(llvm::Value *Condition, llvm::function_ref<Values()> Then,
                llvm::function_ref<Values()> Else);
  /// Computes both, and selects one.
  llvm::Value *select(llvm::Value *Condition,
                      llvm::function_ref<llvm::Value *()> Then,
                      llvm::Value *Else);

  llvm::Value *equals(llvm::Value *V, uint32_t Number) {
    return CreateICmpEQ(V, getInt32(Number));
  }
  llvm::Value *hasFlag(llvm::Value *V, uint32_t Flag) {
    return CreateIsNotNull(CreateAnd(V, Flag));
  }
  llvm::Constant *getFloat(double Number) {
    return llvm::ConstantFP::get(getFloatTy(), Number);
  }
  /// Of signed integers or of floats. A NaN gives \p Low.
  llvm::Value *clamp(llvm::Value *V, llvm::Value *Low, llvm::Value *High);
};

} // namespace weft::builtins

#endif // WEFT_LIB_BUILTINS_IMAGES_ACCESSBUILDER_H
