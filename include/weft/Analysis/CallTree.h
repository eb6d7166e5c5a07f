//===- CallTree.h - The functions that are not inlined ----------*- C++ -*-===//

#ifndef WEFT_ANALYSIS_CALLTREE_H
#define WEFT_ANALYSIS_CALLTREE_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace weft {

using FunctionSet = llvm::SmallSetVector<llvm::Function *, 16>;

/// A function attribute: a program-scope variable points to the function, so it
/// is compiled with the variables, apart from any kernel.
constexpr llvm::StringLiteral SharedFunction = "weft-shared";

/// The function that \p I calls by name, if it has a body.
llvm::Function *getDefinedCallee(const llvm::Instruction &I);

/// Whether \p I calls through a pointer, and nothing says that the callee keeps
/// away from other items. It may then do anything, such as wait for one.
bool isUnknownCall(const llvm::Instruction &I);

/// \p F and all that it calls by name, directly or not.
FunctionSet getCallTree(llvm::Function &F);

/// Adds each function that a member calls by name, directly or not.
void addCallees(FunctionSet &Functions);

/// Adds each function that calls a member by name, directly or not.
void addCallers(FunctionSet &Functions);

/// The private memory that functions take for themselves and their callees.
class FrameSizes {
public:
  explicit FrameSizes(llvm::Module &M);
  /// Covers only the call tree of \p Root.
  explicit FrameSizes(llvm::Function &Root);

  /// Along the deepest chain of calls by name from \p F on, \p F included. A
  /// recursive function counts once.
  uint64_t getDepth(const llvm::Function &F) const { return Depths.lookup(&F); }
  /// The functions that have bodies, callees first.
  llvm::ArrayRef<llvm::Function *> getBottomUp() const { return BottomUp; }
  bool isRecursive(const llvm::Function &F) const {
    return Recursive.contains(&F);
  }

  /// The variables of \p F, and its copies of the structs that it is passed.
  static uint64_t getOwnBytes(const llvm::Function &F);

private:
  void measure(llvm::ArrayRef<llvm::Function *> Functions);

  llvm::SmallVector<llvm::Function *> BottomUp;
  llvm::DenseMap<const llvm::Function *, uint64_t> Depths;
  llvm::SmallPtrSet<const llvm::Function *, 4> Recursive;
};

} // namespace weft

#endif // WEFT_ANALYSIS_CALLTREE_H
