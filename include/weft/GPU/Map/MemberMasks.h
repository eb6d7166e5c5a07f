//===- MemberMasks.h - When a warp function keeps its own mask --*- C++ -*-===//

#ifndef WEFT_GPU_MAP_MEMBERMASKS_H
#define WEFT_GPU_MAP_MEMBERMASKS_H

#include "llvm/IR/IRBuilder.h"

namespace weft {

/// Drops the members of \p Kernel's calls, unless the lanes that control flow
/// brings to a call may not be enough. A thread that goes on to another group
/// would be waited for in vain, so with \p ReusesBlock those are an error.
void settleMembers(llvm::Function &Kernel, bool ReusesBlock);

/// The lanes that take part in \p Call, which has kept its members.
llvm::Value *createMemberMask(llvm::IRBuilderBase &B, llvm::CallInst &Call,
                              unsigned Arch);

} // namespace weft

#endif // WEFT_GPU_MAP_MEMBERMASKS_H
