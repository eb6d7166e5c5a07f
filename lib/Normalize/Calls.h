//===- Calls.h - Walking and rewriting a module's calls ---------*- C++ -*-===//

#ifndef WEFT_LIB_NORMALIZE_CALLS_H
#define WEFT_LIB_NORMALIZE_CALLS_H

#include "weft/Analysis/CallTree.h"
#include "llvm/IR/IRBuilder.h"

namespace weft {

/// Replaces each call of the declaration \p Callee for which \p Lower, given a
/// builder at the call, returns a value. Erases \p Callee once it is unused.
void replaceCalls(
    llvm::Function &Callee,
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, llvm::CallInst &)>
        Lower);

/// Whether \p Call of a builtin has \p Types: a letter for its result, and one
/// for each argument. Reports an error if not.
///   v, i, l, p  void, i32, i64 and a flat pointer.
///   f, n        The first argument's type, if that is a float or a double, or
///               an i32 or an i64.
///   ?           Any type.
///   .           Any further arguments.
bool checkTypes(const llvm::CallInst &Call, llvm::StringRef Types);

/// As replaceCalls, for a builtin whose calls must have \p Types.
void replaceCalls(
    llvm::Function &Callee, llvm::StringRef Types,
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, llvm::CallInst &)>
        Lower);

/// Erases the functions and internal variables that neither a kernel nor an
/// exported variable leads to.
void eraseUnreachable(llvm::Module &M);

/// The name of \p GV as the source spells it.
std::string getSourceName(const llvm::GlobalValue &GV);

llvm::SmallVector<llvm::CallBase *> findCalls(llvm::Function &F);

/// Inlines those of \p Calls, and of the calls that this exposes, whose callee
/// \p ShouldInline accepts. That is null for a call through a pointer. Returns
/// the calls that are left, last first.
llvm::SmallVector<llvm::CallBase *>
inlineCalls(llvm::SmallVector<llvm::CallBase *> Calls,
            llvm::function_ref<bool(llvm::Function *)> ShouldInline);

} // namespace weft

#endif // WEFT_LIB_NORMALIZE_CALLS_H
