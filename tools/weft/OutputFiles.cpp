//===- OutputFiles.cpp - Outputs that appear whole or not at all ----------===//

#include "OutputFiles.h"
#include "SourceOptions.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <filesystem>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

using namespace llvm;
using namespace weft;
namespace fs = llvm::sys::fs;

OutputFiles::~OutputFiles() {
  for (auto &[Path, Temporary] : Pending)
    (void)fs::remove(Temporary);
}

static Error flush(raw_fd_ostream &OS, StringRef Name) {
  OS.flush();
  std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure ? createFileError(Name, Failure) : Error::success();
}

Error weft::flushStandardOutput() {
  // Kernels print through the C library, which keeps no cause of a failure.
  bool IsLost = std::fflush(stdout) != 0 || std::ferror(stdout);
  std::clearerr(stdout);
  if (Error Err = flush(outs(), "standard output"); Err || !IsLost)
    return Err;
  return createStringError(
      "what the kernel printed could not be written to standard output");
}

bool weft::isStandardOutput(StringRef Path) {
  // To send both to /dev/null mixes nothing.
  return Path == "-" || (fs::equivalent(Path, "/dev/stdout") &&
                         !fs::equivalent(Path, "/dev/null"));
}

static Error writeTo(int FD, bool Close, StringRef Path,
                     function_ref<void(raw_ostream &)> Write) {
  raw_fd_ostream OS(FD, Close);
  Write(OS);
  return flush(OS, Path);
}

/// Follows the links of \p Path, even to a file that is not there yet. Stops at
/// one of /proc's, such as /dev/fd/3, which stands for a file that is open.
static ErrorOr<std::string> followLinks(StringRef Path) {
  constexpr unsigned MaxLinks = 40;
  SmallString<128> Next = Path, Real;
  for (unsigned Links = 0; Links != MaxLinks; ++Links) {
    (void)fs::make_absolute(Next);
    if (std::error_code Failure =
            fs::real_path(sys::path::parent_path(Next), Real))
      return Failure;
    std::filesystem::path Folder = Real.c_str();
    std::filesystem::path File = Folder / sys::path::filename(Next).str();
    std::error_code IsNoLink;
    std::filesystem::path Target = read_symlink(File, IsNoLink);
    if (IsNoLink || Real.starts_with("/proc/"))
      return File.string();
    Next = (Folder / Target).string();
  }
  return std::make_error_code(std::errc::too_many_symbolic_link_levels);
}

/// Opens \p FD to those who may use the file at \p Path, and to nobody else.
static std::error_code copyAccess(const std::string &Path,
                                  const fs::file_status &Old, int FD) {
  // Only root may give a file away, and only a member may give it to a group.
  if (fs::changeFileOwnership(FD, Old.getUser(), Old.getGroup()) &&
      fs::changeFileOwnership(FD, uint32_t(-1), Old.getGroup()))
    return fs::setPermissions(FD, Old.permissions() & ~fs::group_all);

  constexpr const char *ListName = "system.posix_acl_access";
  std::vector<char> List(XATTR_SIZE_MAX);
  ssize_t Size = getxattr(Path.c_str(), ListName, List.data(), List.size());
  if (Size < 0)
    fremovexattr(FD, ListName); // It may have inherited its folder's.
  else if (fsetxattr(FD, ListName, List.data(), Size, 0))
    return errnoAsErrorCode();
  return fs::setPermissions(FD, Old.permissions());
}

Error OutputFiles::checkReplaceable(StringRef Path) {
  if (fs::equivalent(Path,
                     Input.getPath() == "-" ? "/dev/stdin" : Input.getPath()))
    return createStringError("the output '" + Path + "' is the input file");
  for (const std::string &Included : Input.getIncludedFiles())
    if (fs::equivalent(Path, Included))
      return createStringError("the output '" + Path +
                               "' is a file that the input includes");
  // A rename would need only the folder's permission.
  if (std::error_code Failure = fs::access(Path, fs::AccessMode::Write))
    return createFileError(Path, Failure);
  return Error::success();
}

Error OutputFiles::add(StringRef Path,
                       function_ref<void(raw_ostream &)> Write) {
  // A closed pipe ends the process by a signal, which would leave the temporary
  // files behind.
  std::signal(SIGPIPE, SIG_IGN);
  if (isStandardOutput(Path)) {
    Write(outs());
    return Error::success();
  }
  fs::file_status Old;
  bool Replaces = !fs::status(Path, Old) && fs::is_regular_file(Old);
  if (Replaces)
    if (Error Err = checkReplaceable(Path))
      return Err;
  ErrorOr<std::string> Target = followLinks(Path);
  if (!Target)
    return createFileError(Path, Target.getError());

  // A device, a pipe or an open file cannot be replaced, and a folder is
  // refused here.
  if (fs::exists(Old) && (!Replaces || fs::is_symlink_file(*Target))) {
    int FD;
    if (std::error_code Failure =
            fs::openFileForWrite(Path, FD, fs::CD_OpenExisting, fs::OF_Append))
      return createFileError(Path, Failure);
    return writeTo(FD, /*Close=*/true, Path, Write);
  }

  if (Pending.count(*Target))
    return createStringError("two outputs are both named '" + Path + "'");
  // LLVM's TempFile would take each % in the folder's name for a placeholder.
  SmallString<32> Name;
  fs::createUniquePath(".weft-%%%%%%%%%%%%.tmp", Name, /*MakeAbsolute=*/false);
  std::string Temporary = (sys::path::parent_path(*Target) + "/" + Name).str();
  int FD;
  if (std::error_code Failure = fs::openFileForWrite(
          Temporary, FD, fs::CD_CreateNew, fs::OF_None, Replaces ? 0600 : 0666))
    return createFileError(Path, Failure);
  scope_exit Close([&] { close(FD); });
  sys::RemoveFileOnSignal(Temporary);
  Pending.emplace(*Target, Temporary);
  if (Error Err = writeTo(FD, /*Close=*/false, Path, Write); Err || !Replaces)
    return Err;
  // Some file systems report a full disk no sooner than this.
  std::error_code Failure =
      fsync(FD) ? errnoAsErrorCode() : copyAccess(*Target, Old, FD);
  return Failure ? createFileError(Path, Failure) : Error::success();
}

Error OutputFiles::commit() {
  if (Error Err = flushStandardOutput())
    return Err;
  for (const auto &[Path, Temporary] : Pending)
    if (std::error_code Failure = fs::rename(Temporary, Path))
      return createFileError(Path, Failure);
  Pending.clear();
  return Error::success();
}
