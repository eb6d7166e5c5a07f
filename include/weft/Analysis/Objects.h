//===- Objects.h - Which memory a pointer points into -----------*- C++ -*-===//

#ifndef WEFT_ANALYSIS_OBJECTS_H
#define WEFT_ANALYSIS_OBJECTS_H

#include "weft/IR/Variant.h"

namespace weft {

/// The one variable, allocation or pointer parameter that \p Ptr is derived
/// from, or null.
llvm::Value *getObject(llvm::Value *Ptr);

/// Whether \p Ptr points into memory that only the running thread can reach.
bool pointsIntoGroup(llvm::Value *Ptr);

/// Whether every valid access through \p Object is within 2^30 bytes of it.
bool isSmallObject(const llvm::Value &Object, const Variant &Assumed);

} // namespace weft

#endif // WEFT_ANALYSIS_OBJECTS_H
