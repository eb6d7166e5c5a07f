//===- VectorBuilder.h - An IRBuilder that knows the target -----*- C++ -*-===//

#ifndef WEFT_LIB_CPU_VECTORIZE_VECTORBUILDER_H
#define WEFT_LIB_CPU_VECTORIZE_VECTORBUILDER_H

#include "weft/Target/VectorUnit.h"
#include "llvm/IR/IRBuilder.h"

namespace weft {

struct VectorBuilder : llvm::IRBuilder<> {
  VectorBuilder(llvm::LLVMContext &Context, const VectorUnit &Unit)
      : IRBuilder(Context), Unit(Unit) {}

  const VectorUnit &Unit;
};

} // namespace weft

#endif // WEFT_LIB_CPU_VECTORIZE_VECTORBUILDER_H
