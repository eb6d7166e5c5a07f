//===- CUDAFrontend.cpp - CUDA to LLVM IR ---------------------------------===//

#include "weft/Frontend/CUDAFrontend.h"
#include "CUDARepairs.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/Frontend/Frontend.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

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
    // Programs check their kernels with sums that overflow, which GCC lets be.
    "-fwrapv",
    // Without some device code to embed, Clang would register no kernels.
    "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null"};

/// As for OpenCL C, and for the same reasons.
static constexpr const char *DeviceArgs[] = {
    "--cuda-device-only",
    // Clang would fold the cast of a constant that is out of range to poison.
    "-fno-strict-float-cast-overflow", "-O1", "-Xclang", "-disable-llvm-passes",
    "-Xclang", "-disable-lifetime-markers", "-Xclang",
    "-debug-info-kind=line-tables-only", "-Xclang", "-dwarf-version=5"};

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

/// Whether \p Place is in a part of CCCL that only wraps the driver API.
static bool wrapsDriver(StringRef Place) {
  return any_of(ArrayRef<StringRef>{"/cuda/__device/", "/cuda/__driver/",
                                    "/cuda/__launch/", "/cuda/__memory_pool/"},
                [&](StringRef Folder) { return Place.contains(Folder); });
}

/// Clang knows of dynamic parallelism, and would suggest ways to get it. Of
/// CCCL's wrappers it would list each name that they miss.
static std::string nameMissingFeatures(StringRef Log) {
  std::string Result;
  for (StringRef Line : split(Log, '\n')) {
    auto [Place, Message] = Line.split("error: ");
    if (!Message.empty() && wrapsDriver(Place))
      return (Result + Place +
              "error: Weft does not support the driver API, which this part "
              "of CCCL needs\n")
          .str();
    if (Message.contains("kernel launch from __device__"))
      Result +=
          (Place + "error: Weft does not support dynamic parallelism").str();
    else
      Result += Line;
    Result += '\n';
  }
  Result.pop_back();
  return Result;
}

namespace {

/// One run of Clang, which goes on while the caller does other work.
class ClangJob {
public:
  ClangJob() = default;
  ClangJob(const ClangJob &) = delete;
  ClangJob &operator=(const ClangJob &) = delete;
  ~ClangJob();

  /// \p Command gets the options that write bitcode.
  Error start(std::vector<std::string> Command);
  /// Waits, and says whether Clang found no error.
  Expected<bool> finish();
  void printDiagnostics(raw_ostream &Log) const;
  Expected<std::unique_ptr<Module>> readModule(LLVMContext &Context) const;

private:
  std::string getPath(StringRef Name) const {
    return (Folder + "/" + Name).str();
  }

  sys::ProcessInfo Process;
  SmallString<64> Folder;
};

} // namespace

ClangJob::~ClangJob() {
  if (Process.Pid)
    consumeError(finish().takeError());
  if (!Folder.empty())
    (void)sys::fs::remove_directories(Folder);
}

Error ClangJob::start(std::vector<std::string> Command) {
  if (std::error_code Code = sys::fs::createUniqueDirectory("weft", Folder))
    return createStringError("cannot create a temporary folder: " +
                             Code.message());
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

Expected<bool> ClangJob::finish() {
  std::string Message;
  int Status =
      sys::Wait(std::exchange(Process, {}), std::nullopt, &Message).ReturnCode;
  if (Status < 0)
    return createStringError("Clang failed: " + Message);
  return Status == 0;
}

void ClangJob::printDiagnostics(raw_ostream &Log) const {
  if (auto Diagnostics = MemoryBuffer::getFile(getPath("log")))
    Log << nameMissingFeatures((*Diagnostics)->getBuffer());
}

Expected<std::unique_ptr<Module>>
ClangJob::readModule(LLVMContext &Context) const {
  auto Bitcode = MemoryBuffer::getFile(getPath("bitcode"));
  if (!Bitcode)
    return createFileError(getPath("bitcode"), Bitcode.getError());
  Expected<std::unique_ptr<Module>> M = readIR(**Bitcode, Context);
  // Files that differ in this could not be linked, and each function says for
  // itself whether it flushes.
  if (StringRef Flag = "nvvm-reflect-ftz"; M && (*M)->getModuleFlag(Flag))
    (*M)->setModuleFlag(Module::Override, Flag, uint32_t(0));
  return M;
}

using Modules = std::vector<std::unique_ptr<Module>>;

/// Returns no modules if Clang failed and there is a new repair to try.
static Expected<Modules> tryClang(ArrayRef<std::vector<std::string>> Commands,
                                  CUDARepairs &Repairs, bool MayRepair,
                                  LLVMContext &Context, raw_ostream &Log) {
  std::vector<ClangJob> Jobs(Commands.size());
  for (auto [Job, Original] : zip(Jobs, Commands)) {
    std::vector<std::string> Command = Original;
    Repairs.applyTo(Command);
    if (Error Err = Job.start(std::move(Command)))
      return Err;
  }
  auto Report = [&](const ClangJob &Job) {
    Repairs.print(Log);
    Job.printDiagnostics(Log);
  };
  for (auto [Job, Command] : zip(Jobs, Commands)) {
    Expected<bool> Accepted = Job.finish();
    if (Accepted && *Accepted)
      continue;
    Expected<bool> Repaired = !Accepted   ? Accepted.takeError()
                              : MayRepair ? Repairs.add(Command)
                                          : false;
    if (Repaired && *Repaired)
      return Modules();
    Report(Job);
    return Repaired ? make_error<LoggedError>() : Repaired.takeError();
  }
  // Each side parses all of the file, and they would say most things twice.
  Report(Jobs.back());
  Modules Read;
  for (const ClangJob &Job : Jobs)
    if (Error Err = Job.readModule(Context).moveInto(Read.emplace_back()))
      return Err;
  return Read;
}

Expected<Modules> weft::runClang(ArrayRef<std::vector<std::string>> Commands,
                                 LLVMContext &Context, raw_ostream &Log) {
  // One repair can uncover the need of another.
  constexpr unsigned MaxRounds = 10;
  CUDARepairs Repairs;
  for (unsigned Round = 1;; ++Round)
    if (Expected<Modules> Read =
            tryClang(Commands, Repairs, Round != MaxRounds, Context, Log);
        !Read || !Read->empty())
      return Read;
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
  Expected<Modules> Read = runClang(Command, Context, Log);
  if (!Read)
    return Read.takeError();
  return std::move(Read->front());
}
