//===- Addresses.h - PTX's state spaces and scopes --------------*- C++ -*-===//
//
// An address in any space is the generic one, except that only the low 32 bits
// of a shared address count: programs keep those in `unsigned` variables.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_NORMALIZE_CUDA_PTX_ADDRESSES_H
#define WEFT_LIB_NORMALIZE_CUDA_PTX_ADDRESSES_H

#include "Emitter.h"

namespace weft::ptx {

/// Takes a state space. It is "" for the generic one.
llvm::StringRef takeSpace(Emitter &E);
/// Takes `.cta`, `.gpu` or `.sys`. Without any, that of the device.
llvm::SyncScope::ID takeScope(Emitter &E);
/// Takes the advice for caches, and the operand \p N if that is a policy.
void dropCacheAdvice(Emitter &E, unsigned N);

/// The generic pointer for \p Address, which is a pointer or an integer.
llvm::Value *createPointer(Emitter &E, llvm::Value *Address,
                           llvm::StringRef Space);
/// The pointer for an operand in brackets.
llvm::Value *readAddress(Emitter &E, unsigned N, llvm::StringRef Space);

} // namespace weft::ptx

#endif // WEFT_LIB_NORMALIZE_CUDA_PTX_ADDRESSES_H
