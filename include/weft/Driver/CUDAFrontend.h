//===- CUDAFrontend.h - CUDA to LLVM IR -------------------------*- C++ -*-===//
//
// Clang runs as a process of its own, because CUDA needs its driver to find the
// C++ library's headers. No CUDA toolkit is used, even if one is installed.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_DRIVER_CUDAFRONTEND_H
#define WEFT_DRIVER_CUDAFRONTEND_H

#include "weft/Driver/BuildOptions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Program.h"

namespace weft {

/// The path of \p Relative in the installation that this program is part of.
std::string getInstalledPath(const llvm::Twine &Relative);

enum class CUDASide { Host, Device };

/// The command that has Clang read one side of a CUDA file, up to the file and
/// what to do with it. The device side is not optimized, and knows its lines.
std::vector<std::string> getCUDACommand(CUDASide Side);

/// One run of Clang, which goes on while the caller does other work.
class ClangJob {
public:
  ClangJob() = default;
  ClangJob(const ClangJob &) = delete;
  ClangJob &operator=(const ClangJob &) = delete;
  ~ClangJob();

  /// \p Command, which reads \p Source, gets the options that write bitcode.
  llvm::Error start(std::vector<std::string> Command, llvm::StringRef Source);
  /// Waits, and writes Clang's diagnostics to \p Log.
  llvm::Expected<std::unique_ptr<llvm::Module>>
  finish(llvm::LLVMContext &Context, llvm::raw_ostream &Log);

private:
  std::string getPath(llvm::StringRef Name) const {
    return (Folder + "/" + Name).str();
  }

  llvm::sys::ProcessInfo Process;
  llvm::SmallString<64> Folder;
};

/// The NVVM IR of the kernels in the file at \p Path. Its debug info gives the
/// types of their parameters.
llvm::Expected<std::unique_ptr<llvm::Module>>
compileCUDA(llvm::StringRef Path, const BuildOptions &Options,
            llvm::LLVMContext &Context, llvm::raw_ostream &Log);

} // namespace weft

#endif // WEFT_DRIVER_CUDAFRONTEND_H
