//===- Check.h - The instrumentation of checked mode ------------*- C++ -*-===//

#ifndef WEFT_CHECK_CHECK_H
#define WEFT_CHECK_CHECK_H

#include "llvm/IR/PassManager.h"

namespace weft {

/// `weft-check`: makes each kernel skip accesses that are out of bounds, and
/// report those, its barriers and its accesses to local memory through the
/// interface in weft/check.h. Only the CPU pipeline can lower the result.
///
/// Needs the kernel form and leaves it true. The code should not have been
/// optimized, since that deletes faults, and reports name source lines only if
/// it has line tables. Kernels that are already checked are left alone.
class CheckPass : public llvm::PassInfoMixin<CheckPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }
};

} // namespace weft

#endif // WEFT_CHECK_CHECK_H
