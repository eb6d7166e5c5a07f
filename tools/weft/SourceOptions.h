//===- SourceOptions.h - The options that say what to compile ---*- C++ -*-===//

#ifndef WEFT_TOOLS_WEFT_SOURCEOPTIONS_H
#define WEFT_TOOLS_WEFT_SOURCEOPTIONS_H

#include "weft/Driver/Program.h"
#include "llvm/Support/CommandLine.h"

namespace weft {

/// The input file and the build options, which several subcommands take.
/// Warnings and the compiler's errors go to standard error.
class SourceOptions {
public:
  explicit SourceOptions(
      llvm::cl::SubCommand &Command,
      llvm::cl::NumOccurrencesFlag FileIs = llvm::cl::Required);

  llvm::StringRef getPath() const { return Path; }
  llvm::Expected<BuildOptions> getBuildOptions() const;

  /// The front end's IR for OpenCL C or CUDA, or the file's own if it is LLVM
  /// IR.
  llvm::Expected<std::unique_ptr<llvm::Module>>
  readModule(const BuildOptions &Options, llvm::LLVMContext &Context);
  /// The files that readModule or buildProgram included.
  llvm::ArrayRef<std::string> getIncludedFiles();
  /// The text in UTF-8 of the input, which may have come from a pipe, or of a
  /// file that it includes. Null if it cannot be read.
  std::unique_ptr<llvm::MemoryBuffer> getText(llvm::StringRef Name) const;

  /// The file's kernels, ready to launch.
  llvm::Expected<Program> buildProgram(unsigned GPUArch);
  /// Whether the file that buildProgram read is SPIR-V.
  bool isSPIRV() const;
  /// Whether buildProgram met an `extern __shared__` array.
  bool hasDynamicSharedMemory() const { return HasDynamicSharedMemory; }
  /// The kernel called \p Name, or if that is empty, the only one.
  llvm::Expected<const weft_kernel &> chooseKernel(const Program &Built,
                                                   llvm::StringRef Name) const;

private:
  std::vector<std::string> getArguments() const;
  llvm::Expected<Source> readFile();
  llvm::Expected<std::unique_ptr<llvm::Module>>
  readCUDA(BuildOptions Options, llvm::LLVMContext &Context);
  llvm::Expected<std::unique_ptr<llvm::Module>>
  readOpenCL(const BuildOptions &Options, llvm::LLVMContext &Context,
             llvm::raw_ostream &Log);
  bool isIR(const Source &File) const;
  bool isCUDA() const { return getPath().ends_with_insensitive(".cu"); }

  llvm::cl::opt<std::string> Path;
  llvm::cl::list<std::string> Defines, Undefines, IncludeFolders, Constants,
      Language, Warnings, Disabled, PrintAfter;
  llvm::cl::opt<std::string> Width, Plan, Mapping, Level;
  llvm::cl::opt<bool> Debug, Check, NoWarnings;

  std::unique_ptr<llvm::MemoryBuffer> Contents;
  std::vector<std::string> Included;
  /// A Program does not say what it included, and may come from the cache.
  bool HasUnlistedIncludes = false;
  bool HasDynamicSharedMemory = false;
};

} // namespace weft

#endif // WEFT_TOOLS_WEFT_SOURCEOPTIONS_H
