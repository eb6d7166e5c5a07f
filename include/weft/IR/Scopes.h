//===- Scopes.h - Whom an atomic operation is ordered with ------*- C++ -*-===//
//
// In the kernel form an atomic operation or a fence has the scope of its group,
// that of its device, or LLVM's default one, which takes in the host and other
// devices too. Any other name counts as the last. The names are NVPTX's.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_IR_SCOPES_H
#define WEFT_IR_SCOPES_H

#include "llvm/IR/LLVMContext.h"

namespace weft {

inline llvm::SyncScope::ID getGroupScope(llvm::LLVMContext &Context) {
  return Context.getOrInsertSyncScopeID("block");
}

inline llvm::SyncScope::ID getDeviceScope(llvm::LLVMContext &Context) {
  return Context.getOrInsertSyncScopeID("device");
}

} // namespace weft

#endif // WEFT_IR_SCOPES_H
