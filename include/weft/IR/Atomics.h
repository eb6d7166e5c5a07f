//===- Atomics.h - What is known of an atomic update ------------*- C++ -*-===//

#ifndef WEFT_IR_ATOMICS_H
#define WEFT_IR_ATOMICS_H

#include "llvm/IR/Instructions.h"

namespace weft {

/// Metadata on an update that is stronger than its language promises.
constexpr llvm::StringLiteral PromisesNoOrder = "weft.no_order";

inline bool promisesOrder(const llvm::AtomicCmpXchgInst &Swap) {
  return Swap.isVolatile() ||
         (isStrongerThanMonotonic(Swap.getMergedOrdering()) &&
          !Swap.hasMetadata(PromisesNoOrder));
}

inline bool promisesOrder(const llvm::AtomicRMWInst &RMW) {
  return RMW.isVolatile() || (isStrongerThanMonotonic(RMW.getOrdering()) &&
                              !RMW.hasMetadata(PromisesNoOrder));
}

/// The scope of an update that nothing can observe before its launch has ended.
inline llvm::SyncScope::ID getPrivatizedScope(llvm::LLVMContext &Context) {
  return Context.getOrInsertSyncScopeID("weft-privatized");
}

inline bool isPrivatized(const llvm::AtomicRMWInst &RMW) {
  return RMW.getSyncScopeID() == getPrivatizedScope(RMW.getContext());
}

} // namespace weft

#endif // WEFT_IR_ATOMICS_H
