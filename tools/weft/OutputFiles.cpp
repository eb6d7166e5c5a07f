//===- OutputFiles.cpp - Outputs that appear whole or not at all ----------===//

#include "OutputFiles.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace weft;
namespace fs = llvm::sys::fs;

OutputFiles::~OutputFiles() {
  for (auto &[Path, File] : Pending)
    consumeError(File.discard());
}

static Error writeTo(int FD, bool Close, StringRef Path,
                     function_ref<void(raw_ostream &)> Write) {
  raw_fd_ostream OS(FD, Close);
  Write(OS);
  OS.flush();
  std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure ? createFileError(Path, Failure) : Error::success();
}

Error OutputFiles::add(StringRef Path,
                       function_ref<void(raw_ostream &)> Write) {
  if (Path == "-") {
    Write(outs());
    return Error::success();
  }
  if (fs::equivalent(Path, Input))
    return createStringError("the output '" + Path + "' is the input file");

  // A device or a pipe cannot be replaced, and a folder is refused here.
  if (fs::exists(Path) && !fs::is_regular_file(Path)) {
    int FD;
    if (std::error_code Failure = fs::openFileForWrite(Path, FD))
      return createFileError(Path, Failure);
    return writeTo(FD, /*Close=*/true, Path, Write);
  }

  // Replaces the file that a link points to, and not the link.
  SmallString<128> Target;
  if (fs::real_path(Path, Target)) {
    Target = Path;
    (void)fs::make_absolute(Target);
    sys::path::remove_dots(Target);
  }
  if (is_contained(make_first_range(Pending), Target))
    return createStringError("two outputs are both named '" + Path + "'");
  Expected<fs::TempFile> File = fs::TempFile::create(Target + ".%%%%%%.tmp");
  if (!File)
    return createFileError(Path, File.takeError());
  Pending.emplace_back(Target, std::move(*File));
  return writeTo(Pending.back().second.FD, /*Close=*/false, Path, Write);
}

Error OutputFiles::commit() {
  while (!Pending.empty()) {
    auto [Path, File] = std::move(Pending.front());
    Pending.pop_front();
    if (Error Err = File.keep(Path))
      return createFileError(Path, std::move(Err));
  }
  return Error::success();
}
