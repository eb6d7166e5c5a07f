//===- Backend.h - From a front end's IR to machine code --------*- C++ -*-===//
//
// A failure in the user's program is diagnosed through the module's context,
// which needs a handler (see logDiagnostics), and returned as a LoggedError.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CODEGEN_BACKEND_H
#define WEFT_CODEGEN_BACKEND_H

#include "weft/Frontend/BuildOptions.h"
#include "weft/Target/CPUOptions.h"
#include "weft/Target/PTXOptions.h"

namespace weft {

std::string writeBitcode(const llvm::Module &M);

/// Takes a front end's module to the kernel form, instrumented if \p Options
/// ask for checks. Source lines are kept only for checks and for -g.
llvm::Error prepareKernels(llvm::Module &M, const BuildOptions &Options,
                           bool ForGPU);

/// The settings of the CPU pipeline that build options decide.
CPUOptions getCPUOptions(const BuildOptions &Options);

/// Takes the kernel form to optimized entries and descriptors.
llvm::Error lowerForCPU(llvm::Module &M, const CPUOptions &Options);

enum class CodeKind { Object, Assembly };

/// Runs the code generator on the result of lowerForCPU.
llvm::Expected<std::string>
emitCPUCode(llvm::Module &M, const CPUOptions &Options, CodeKind Kind);

/// The settings of the PTX pipeline that build options decide.
PTXOptions getPTXOptions(const BuildOptions &Options);

/// Takes the kernel form to mapped kernels, which are in that form too.
llvm::Error mapWork(llvm::Module &M, const PTXOptions &Options);

/// Takes the kernel form for a GPU to NVVM IR, or on to PTX.
llvm::Error lowerForGPU(llvm::Module &M, const PTXOptions &Options);
llvm::Expected<std::string> compileToPTX(llvm::Module &M,
                                         const PTXOptions &Options);

} // namespace weft

#endif // WEFT_CODEGEN_BACKEND_H
