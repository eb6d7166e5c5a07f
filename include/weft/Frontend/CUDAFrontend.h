//===- CUDAFrontend.h - CUDA to LLVM IR -------------------------*- C++ -*-===//
//
// Clang runs as a process of its own, because CUDA needs its driver to find the
// C++ library's headers. No CUDA toolkit is used, even if one is installed.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_CUDAFRONTEND_H
#define WEFT_FRONTEND_CUDAFRONTEND_H

#include "weft/Frontend/BuildOptions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Program.h"

namespace weft {

/// The path of \p Relative in the installation that this program is part of.
std::string getInstalledPath(const llvm::Twine &Relative);

enum class CUDASide { Host, Device };

/// The command that has Clang read one side of a CUDA file, up to the file and
/// what to do with it. The device side is not optimized, and knows its lines.
std::vector<std::string> getCUDACommand(CUDASide Side);

/// Runs Clang's \p Commands side by side, and returns the module of each. They
/// all read one file, which is repaired where nvcc is laxer than Clang. \p Log
/// gets a note for each repair, and the diagnostics of the first command that
/// failed, or else of the last.
llvm::Expected<std::vector<std::unique_ptr<llvm::Module>>>
runClang(llvm::ArrayRef<std::vector<std::string>> Commands,
         llvm::LLVMContext &Context, llvm::raw_ostream &Log);

/// The NVVM IR of the kernels in the file at \p Path. Its debug info gives the
/// types of their parameters.
llvm::Expected<std::unique_ptr<llvm::Module>>
compileCUDA(llvm::StringRef Path, const BuildOptions &Options,
            llvm::LLVMContext &Context, llvm::raw_ostream &Log);

} // namespace weft

#endif // WEFT_FRONTEND_CUDAFRONTEND_H
