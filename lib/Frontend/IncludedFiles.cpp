//===- IncludedFiles.cpp - What a build read from the disk ----------------===//

#include "weft/Frontend/IncludedFiles.h"
#include "weft/Cache/DiskCache.h"
#include "weft/Frontend/Limits.h"

using namespace llvm;
using namespace weft;

/// A question is one of these letters, followed by a path.
static constexpr char AskKind = 'k', AskContents = 'c';

namespace {

/// Gives Clang the very bytes that were hashed, even if the file changes.
class Snapshot : public vfs::File {
public:
  Snapshot(const vfs::Status &Status, std::unique_ptr<MemoryBuffer> Contents)
      : Status(vfs::Status::copyWithNewSize(Status, Contents->getBufferSize())),
        Contents(std::move(Contents)) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(Contents->getBuffer(), Name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Status;
  std::unique_ptr<MemoryBuffer> Contents;
};

} // namespace

bool weft::readsClock(StringRef Text) {
  return Text.contains("__DATE__") || Text.contains("__TIME");
}

// Unlike getRealFileSystem(), this never changes the process's working folder.
IncludedFiles::IncludedFiles()
    : ProxyFileSystem(vfs::createPhysicalFileSystem().release()) {}

ErrorOr<vfs::Status> IncludedFiles::status(const Twine &Path) {
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  Answers[AskKind + Path.str()] =
      Status ? std::to_string(int(Status->getType())) : "";
  return Status;
}

ErrorOr<std::unique_ptr<vfs::File>>
IncludedFiles::openFileForRead(const Twine &Path) {
  std::string &Answer = Answers[AskContents + Path.str()];
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  if (!Status)
    return Status.getError();
  if (Status->isDirectory())
    return std::make_error_code(std::errc::is_a_directory);
  // A device or a pipe might never end.
  if (!Status->isRegularFile())
    return std::make_error_code(std::errc::not_supported);
  if (Status->getSize() > MaxSourceBytes)
    return std::make_error_code(std::errc::file_too_large);
  auto Contents = getUnderlyingFS().getBufferForFile(
      Path, -1, /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  if (!Contents)
    return Contents.getError();
  Answer = CacheKey("file").add((*Contents)->getBuffer()).str();
  ReadsClock |= readsClock((*Contents)->getBuffer());
  return std::make_unique<Snapshot>(*Status, std::move(*Contents));
}

std::vector<std::string> IncludedFiles::getFilesRead() const {
  std::vector<std::string> Paths;
  for (const auto &[Question, Answer] : Answers)
    if (Question.front() == AskContents && !Answer.empty())
      Paths.push_back(Question.substr(1));
  return Paths;
}

std::optional<std::string> IncludedFiles::getRecord() const {
  if (ReadsClock)
    return std::nullopt;
  std::string Record;
  for (const auto &[Question, Answer] : Answers)
    Record += Question + '\0' + Answer + '\0';
  return Record;
}

bool IncludedFiles::isCurrent(StringRef Record) {
  IncludedFiles Now;
  for (StringRef Rest = Record; !Rest.empty();) {
    auto [Question, AfterQuestion] = Rest.split('\0');
    Rest = AfterQuestion.split('\0').second;
    if (Question.starts_with(AskKind))
      (void)Now.status(Question.substr(1));
    else
      (void)Now.openFileForRead(Question.substr(1));
  }
  return Now.getRecord() == Record;
}
