//===- OutputFiles.h - Outputs that appear whole or not at all --*- C++ -*-===//

#ifndef WEFT_TOOLS_WEFT_OUTPUTFILES_H
#define WEFT_TOOLS_WEFT_OUTPUTFILES_H

#include "llvm/Support/Error.h"
#include <map>

namespace weft {

class SourceOptions;

/// The files that a command writes. Until commit, each is a temporary file that
/// an error or a signal removes, and what was at its path is untouched.
class OutputFiles {
public:
  /// No output may replace \p Input, or a file that it includes.
  explicit OutputFiles(SourceOptions &Input) : Input(Input) {}
  ~OutputFiles();

  /// A \p Path of "-" is standard output.
  llvm::Error add(llvm::StringRef Path,
                  llvm::function_ref<void(llvm::raw_ostream &)> Write);
  /// Must be a command's last step, since nothing can undo it.
  llvm::Error commit();

private:
  llvm::Error checkReplaceable(llvm::StringRef Path);

  SourceOptions &Input;
  /// Each output's temporary file, by the real path that it will have.
  std::map<std::string, std::string> Pending;
};

/// Whether \p Path is "-", or another name of standard output.
bool isStandardOutput(llvm::StringRef Path);

/// Fails if anything that the command or a kernel has printed was lost.
llvm::Error flushStandardOutput();

} // namespace weft

#endif // WEFT_TOOLS_WEFT_OUTPUTFILES_H
