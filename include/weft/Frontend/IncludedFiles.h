//===- IncludedFiles.h - What a build read from the disk --------*- C++ -*-===//

#ifndef WEFT_FRONTEND_INCLUDEDFILES_H
#define WEFT_FRONTEND_INCLUDEDFILES_H

#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace weft {

/// The real file system, which notes what it answered to each question. Files
/// that were absent count too, since a new one can hide a later one on the
/// include path.
class IncludedFiles : public llvm::vfs::ProxyFileSystem {
public:
  IncludedFiles();

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

  std::vector<std::string> getFilesRead() const;

  /// The answers so far, or nothing if a file's meaning changes with time.
  std::optional<std::string> getRecord() const;
  /// Whether the disk would still give the answers in \p Record.
  static bool isCurrent(llvm::StringRef Record);

private:
  std::map<std::string, std::string> Answers;
  bool ReadsClock = false;
};

/// Whether \p Text may use __DATE__, __TIME__ or __TIMESTAMP__.
bool readsClock(llvm::StringRef Text);

} // namespace weft

#endif // WEFT_FRONTEND_INCLUDEDFILES_H
