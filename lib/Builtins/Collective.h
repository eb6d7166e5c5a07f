//===- Collective.h - What groups and sub-groups share ----------*- C++ -*-===//

#ifndef WEFT_LIB_BUILTINS_COLLECTIVE_H
#define WEFT_LIB_BUILTINS_COLLECTIVE_H

#include "Builtin.h"
#include "weft/IR/Markers.h"

namespace weft::builtins {

/// The operation that a name ends with, such as "min", on the first argument.
std::optional<Combiner> getNamedCombiner(const BuiltinCall &C);

/// A reduction or a scan of \p V over the sub-group.
llvm::Value *createSubGroupFold(BuiltinCall &C, Marker Kind, llvm::Value *V,
                                Combiner Op);

/// These are 32-bit values.
llvm::Value *createLinearId(BuiltinCall &C);
llvm::Value *createLaneId(BuiltinCall &C);
llvm::Value *createItemCount(BuiltinCall &C);

} // namespace weft::builtins

#endif // WEFT_LIB_BUILTINS_COLLECTIVE_H
