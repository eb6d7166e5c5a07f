//===- OutputFiles.h - Outputs that appear whole or not at all --*- C++ -*-===//

#ifndef WEFT_TOOLS_WEFT_OUTPUTFILES_H
#define WEFT_TOOLS_WEFT_OUTPUTFILES_H

#include "llvm/Support/FileSystem.h"
#include <list>

namespace weft {

/// The files that a command writes. Until commit, each is a temporary file that
/// an error or a signal removes, and what was at its path is untouched.
class OutputFiles {
public:
  /// \p Input is a file that no output may replace.
  explicit OutputFiles(llvm::StringRef Input) : Input(Input) {}
  ~OutputFiles();

  /// A \p Path of "-" is standard output.
  llvm::Error add(llvm::StringRef Path,
                  llvm::function_ref<void(llvm::raw_ostream &)> Write);
  llvm::Error commit();

private:
  std::string Input;
  std::list<std::pair<std::string, llvm::sys::fs::TempFile>> Pending;
};

} // namespace weft

#endif // WEFT_TOOLS_WEFT_OUTPUTFILES_H
