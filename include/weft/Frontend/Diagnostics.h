//===- Diagnostics.h - The build log ----------------------------*- C++ -*-===//

#ifndef WEFT_FRONTEND_DIAGNOSTICS_H
#define WEFT_FRONTEND_DIAGNOSTICS_H

#include "llvm/Support/Error.h"
#include <functional>

namespace llvm {
class DiagnosticInfoOptimizationBase;
class LLVMContext;
} // namespace llvm

namespace weft {

/// A failure whose diagnostics are already in the log.
class LoggedError : public llvm::ErrorInfo<LoggedError> {
public:
  static char ID;
  void log(llvm::raw_ostream &OS) const override;
  std::error_code convertToErrorCode() const override;
};

using RemarkHandler =
    std::function<void(const llvm::DiagnosticInfoOptimizationBase &)>;

/// Sends the errors and warnings of \p Context to \p Log, in Clang's format.
/// Without this, LLVM ends the process at an error. \p OnRemark, if given,
/// receives the remarks of the pass "weft".
void logDiagnostics(llvm::LLVMContext &Context, llvm::raw_ostream &Log,
                    RemarkHandler OnRemark = {});

/// A LoggedError if \p Context has diagnosed an error.
llvm::Error checkDiagnostics(const llvm::LLVMContext &Context);

/// Adds \p Err to \p Log, unless it is there already.
void logError(llvm::Error Err, llvm::raw_ostream &Log);

} // namespace weft

#endif // WEFT_FRONTEND_DIAGNOSTICS_H
