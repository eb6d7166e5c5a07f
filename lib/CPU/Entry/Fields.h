//===- Fields.h - An entry's arguments and geometry -------------*- C++ -*-===//

#ifndef WEFT_LIB_CPU_ENTRY_FIELDS_H
#define WEFT_LIB_CPU_ENTRY_FIELDS_H

#include "llvm/IR/IRBuilder.h"

namespace weft {

/// Loads what lies at \p Offset in a struct that the runtime passes.
llvm::Value *loadField(llvm::IRBuilderBase &B, llvm::Type *Ty,
                       llvm::Value *Struct, uint64_t Offset,
                       const llvm::Twine &Name = "");

/// Replaces the markers in \p F that \p Geometry has the answers to.
void loadMarkers(llvm::Function &F, llvm::Value *Geometry);

} // namespace weft

#endif // WEFT_LIB_CPU_ENTRY_FIELDS_H
