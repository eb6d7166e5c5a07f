//===- CUDAFrontend.cpp - CUDA to LLVM IR ---------------------------------===//

#include "weft/Driver/CUDAFrontend.h"
#include "weft/Driver/Backend.h"
#include "weft/Driver/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace weft;

static constexpr const char *CommonArgs[] = {
    "-x", "cuda", "-std=gnu++17", "-include", "cuda_runtime.h", "-D__WEFT__=1",
    // What a toolkit would decide. The GPU only selects Clang's builtins.
    "-nocudainc", "-nocudalib", "--cuda-path=/dev/null",
    "--cuda-gpu-arch=sm_90", "--cuda-feature=+ptx80", "--no-offload-new-driver",
    "-Xclang", "-target-sdk-version=12.0", "-Qunused-arguments",
    // nvcc and GCC accept all of this, so programs do it.
    "-fno-strict-aliasing", "-fno-strict-return", "-Wno-c++11-narrowing",
    "-Wno-register", "-Wno-reserved-user-defined-literal",
    "-Wno-writable-strings", "-Wno-vla-cxx-extension", "-Wno-unused-result",
    "-Wno-dynamic-exception-spec", "-Wno-increment-bool",
    "-Wno-invalid-constexpr", "-Wno-error=non-pod-varargs",
    "-Wno-error=address-of-temporary",
    "-Wno-error=missing-template-arg-list-after-template-kw"};

static constexpr const char *HostArgs[] = {
    "--cuda-host-only",
    // Without some device code to embed, Clang would register no kernels.
    "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null"};

/// As for OpenCL C, and for the same reasons.
static constexpr const char *DeviceArgs[] = {
    "--cuda-device-only",
    "-O1",
    "-Xclang",
    "-disable-llvm-passes",
    "-Xclang",
    "-disable-lifetime-markers",
    "-Xclang",
    "-debug-info-kind=line-tables-only",
    "-Xclang",
    "-dwarf-version=5"};

std::string weft::getInstalledPath(const Twine &Relative) {
  std::string Program = sys::fs::getMainExecutable(nullptr, nullptr);
  return (sys::path::parent_path(sys::path::parent_path(Program)) + "/" +
          Relative)
      .str();
}

std::vector<std::string> weft::getCUDACommand(CUDASide Side) {
  // Not -isystem, which would come after the toolkit that a makefile names.
  std::vector<std::string> Command = {
      WEFT_CLANG_PROGRAM, "-I" + getInstalledPath("include/weft/cuda")};
  append_range(Command, CommonArgs);
  append_range(Command, Side == CUDASide::Host ? ArrayRef(HostArgs)
                                               : ArrayRef(DeviceArgs));
  return Command;
}

/// Editors split the chevrons of a launch into `<< <` and `>> >`, which nvcc
/// takes and Clang does not. Joins them, and keeps all else in its column.
static bool joinChevrons(std::string &Text) {
  static const Regex Launch("(<< ?<)[^;]*(>> ?>)[[:space:]]*\\(");
  bool Changed = false;
  SmallVector<StringRef, 3> Found;
  for (StringRef Rest = Text; Launch.match(Rest, &Found);) {
    size_t Start = Found[0].data() - Text.data();
    if (!StringRef(Text).take_front(Start).rtrim().ends_with("operator"))
      for (StringRef Chevrons : drop_begin(Found))
        if (Chevrons.size() == 4) {
          char *Space = &Text[Chevrons.data() - Text.data() + 2];
          std::swap(Space[0], Space[1]);
          Changed = true;
        }
    Rest = StringRef(Text).substr(Start + Found[1].size());
  }
  return Changed;
}

/// Clang knows of dynamic parallelism, and would suggest ways to get it.
static std::string nameMissingFeatures(StringRef Log) {
  std::string Result;
  for (StringRef Line : split(Log, '\n')) {
    if (Line.contains("error: ") &&
        (Line.contains("kernel launch from __device__") ||
         Line.contains("identifier cudaLaunchDevice")))
      Result += (Line.split("error: ").first +
                 "error: Weft does not support dynamic parallelism")
                    .str();
    else
      Result += Line;
    Result += '\n';
  }
  Result.pop_back();
  return Result;
}

ClangJob::~ClangJob() {
  if (!Folder.empty())
    (void)sys::fs::remove_directories(Folder);
}

Error ClangJob::start(std::vector<std::string> Command, StringRef Source) {
  if (std::error_code Code = sys::fs::createUniqueDirectory("weft", Folder))
    return createStringError("cannot create a temporary folder: " +
                             Code.message());
  auto File = MemoryBuffer::getFile(Source);
  if (!File)
    return createFileError(Source, File.getError());
  if (std::string Text = (*File)->getBuffer().str(); joinChevrons(Text)) {
    std::string Copy = getPath("source");
    if (Error Err = writeToOutput(Copy, [&](raw_ostream &OS) {
          OS << Text;
          return Error::success();
        }))
      return Err;
    // The last such option counts, and the caller may have a copy of its own.
    Command.insert(Command.begin() + 1, {"-Xclang", "-remap-file", "-Xclang",
                                         (Source + ";" + Copy).str()});
  }
  append_values(Command, "-c", "-emit-llvm", "-o", getPath("bitcode"));
  if (errs().has_colors())
    Command.emplace_back("-fcolor-diagnostics");

  std::string LogPath = getPath("log"), Message;
  bool Failed = false;
  Process = sys::ExecuteNoWait(Command[0], to_vector_of<StringRef>(Command),
                               std::nullopt, {std::nullopt, LogPath, LogPath},
                               0, &Message, &Failed);
  if (Failed)
    return createStringError("cannot run '" + Command[0] + "': " + Message);
  return Error::success();
}

Expected<std::unique_ptr<Module>> ClangJob::finish(LLVMContext &Context,
                                                   raw_ostream &Log) {
  std::string Message;
  int Status = sys::Wait(Process, std::nullopt, &Message).ReturnCode;
  if (auto Diagnostics = MemoryBuffer::getFile(getPath("log")))
    Log << nameMissingFeatures((*Diagnostics)->getBuffer());
  if (Status < 0)
    return createStringError("Clang failed: " + Message);
  if (Status > 0)
    return make_error<LoggedError>();
  auto Bitcode = MemoryBuffer::getFile(getPath("bitcode"));
  if (!Bitcode)
    return createFileError(getPath("bitcode"), Bitcode.getError());
  return readIR(**Bitcode, Context);
}

Expected<std::unique_ptr<Module>> weft::compileCUDA(StringRef Path,
                                                    const BuildOptions &Options,
                                                    LLVMContext &Context,
                                                    raw_ostream &Log) {
  std::vector<std::string> Command = getCUDACommand(CUDASide::Device);
  append_values(Command, "-Xclang", "-debug-info-kind=constructor",
                "-fno-discard-value-names");
  append_range(Command, Options.FrontendArgs);
  Command.push_back(Path.str());
  ClangJob Job;
  if (Error Err = Job.start(std::move(Command), Path))
    return Err;
  return Job.finish(Context, Log);
}
