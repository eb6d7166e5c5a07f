//===- Shield.h - Keeps Clang's passes away from lowered code ---*- C++ -*-===//
//
// Weft's pipelines end with rewrites that steer the code generator past LLVM's
// faults, and run only passes that the fuzzer exercises. Clang's own passes
// would undo the former and bring faults of their own: LLVM 22's
// loop-load-elim forwards a float past a store to one of its bytes.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_PLUGIN_SHIELD_H
#define WEFT_LIB_PLUGIN_SHIELD_H

#include "llvm/IR/PassManager.h"

namespace weft {

/// Marks every function `optnone`, which makes LLVM's passes skip it.
void raiseShield(llvm::Module &M);

/// Takes those marks away, since the code generator would obey them too. Not
/// for code that a linker has yet to optimize.
struct LowerShieldPass : llvm::PassInfoMixin<LowerShieldPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace weft

#endif // WEFT_LIB_PLUGIN_SHIELD_H
