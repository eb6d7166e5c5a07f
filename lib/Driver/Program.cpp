//===- Program.cpp - Building, linking and loading programs ---------------===//

#include "weft/Driver/Program.h"
#include "weft/Cache/DiskCache.h"
#include "weft/Codegen/Backend.h"
#include "weft/Codegen/Extraction.h"
#include "weft/Driver/ProgramBinary.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/Frontend/IncludedFiles.h"
#include "weft/JIT/Executable.h"
#include "weft/JIT/Isolation.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace weft;

namespace weft {

/// Every operation has the same steps: parse the options, look in the cache,
/// obtain a module, save it as the binary, and prepare its kernels. Only the
/// third differs.
class ProgramBuilder {
public:
  using Reader = function_ref<Expected<std::unique_ptr<Module>>(LLVMContext &)>;

  ProgramBuilder(StringRef Operation, weft_program_kind Kind, unsigned GPUArch)
      : Key(Operation), Kind(Kind), GPUArch(GPUArch) {}

  static Program fail(weft_program_status Status, Error Err,
                      std::string Messages = "");
  Program fromSource(const Source &Main, ArrayRef<Source> Headers,
                     Program::Arguments Args);
  Program fromIR(ArrayRef<Source> Modules, Program::Arguments Args);

private:
  Error setOptions(Program::Arguments Args);
  Program run(Reader Read);
  Error make(Reader Read, LLVMContext &Context);
  bool restore(LLVMContext &Context);
  void setKernels(Module &M, std::string Bitcode);

  DiskCache Cache;
  CacheKey Key;
  bool Cacheable = true;
  weft_program_kind Kind;
  unsigned GPUArch;
  BuildOptions Options;
  IntrusiveRefCntPtr<IncludedFiles> Files = new IncludedFiles;
  Program Result;
  raw_string_ostream Log{Result.Log};
};

} // namespace weft

Program ProgramBuilder::fail(weft_program_status Status, Error Err,
                             std::string Messages) {
  raw_string_ostream OS(Messages);
  logError(std::move(Err), OS);
  return Program::failure(Status, std::move(Messages));
}

Program Program::failure(weft_program_status Status, std::string Log) {
  Program Failed;
  Failed.Status = Status;
  Failed.Log = std::move(Log);
  return Failed;
}

Error ProgramBuilder::setOptions(Program::Arguments Args) {
  if (Error Err = parseBuildOptions(Args).moveInto(Options))
    return Err;
  // This is not among the LoweringArgs, so that no saved binary remembers it.
  if (!GPUArch &&
      !is_contained({"", "0"}, StringRef(std::getenv("WEFT_CHECK"))))
    Options.Check = true;
  if (GPUArch)
    Options.FrontendArgs.emplace_back("-U" WEFT_OPENCL_C_CPU_FEATURE);
  Key.add(Kind).add(GPUArch != 0).add(Options.Check).add(Args.size());
  for (const std::string &Arg : Args)
    Key.add(Arg);
  return Error::success();
}

void ProgramBuilder::setKernels(Module &M, std::string Bitcode) {
  Result.Code =
      std::make_shared<Executable>(M, std::move(Bitcode), Options, GPUArch);
  for (size_t I : seq(Result.Code->getKernelCount()))
    Result.Kernels.push_back(&Result.Code->getKernel(I));
}

namespace {
enum CacheField { FilesField, LogField, BinaryField, KernelsField, FieldCount };
} // namespace

bool ProgramBuilder::restore(LLVMContext &Context) {
  std::optional<std::vector<std::string>> Entry = Cache.load(Key);
  if (!Entry || Entry->size() != FieldCount ||
      !IncludedFiles::isCurrent((*Entry)[FilesField]))
    return false;
  if (Kind == WEFT_PROGRAM_EXECUTABLE) {
    std::string &Bitcode = (*Entry)[KernelsField];
    auto M = expectedToOptional(parseBitcodeFile({Bitcode, "cache"}, Context));
    if (!M)
      return false;
    setKernels(**M, std::move(Bitcode));
  }
  Result.Log = std::move((*Entry)[LogField]);
  Result.Binary = std::move((*Entry)[BinaryField]);
  return true;
}

Error ProgramBuilder::make(Reader Read, LLVMContext &Context) {
  Expected<std::unique_ptr<Module>> M = Read(Context);
  if (!M)
    return M.takeError();
  Result.Binary =
      writeProgramBinary({Kind, writeBitcode(**M), Options.LoweringArgs});

  std::string KernelForm;
  if (Kind == WEFT_PROGRAM_EXECUTABLE) {
    if (Error Err = prepareKernels(**M, Options, GPUArch != 0))
      return Err;
    if (GPUArch)
      if (Error Err = checkVariablesForGPU(**M))
        return Err;
    KernelForm = writeBitcode(**M);
    setKernels(**M, KernelForm);
  }
  if (std::optional<std::string> Record = Files->getRecord();
      Record && Cacheable)
    Cache.store(Key, {*Record, Result.Log, Result.Binary, KernelForm});
  return Error::success();
}

Program ProgramBuilder::run(Reader Read) {
  Error Err = runIsolated([&]() -> Error {
    LLVMContext Context;
    logDiagnostics(Context, Log);
    return restore(Context) ? Error::success() : make(Read, Context);
  });
  if (Err) {
    weft_program_status Status =
        isOutOfMemory(Err) ? WEFT_PROGRAM_OUT_OF_MEMORY : WEFT_PROGRAM_FAILED;
    return fail(Status, std::move(Err), Result.Log);
  }
  Result.Kind = Kind;
  return std::move(Result);
}

Program ProgramBuilder::fromSource(const Source &Main, ArrayRef<Source> Headers,
                                   Program::Arguments Args) {
  if (Error Err = setOptions(Args))
    return fail(WEFT_PROGRAM_INVALID_OPTIONS, std::move(Err));
  if (Options.CreateLibrary)
    return fail(WEFT_PROGRAM_INVALID_OPTIONS,
                createStringError("-create-library is only for linking"));

  for (const Source &File : concat<const Source>(ArrayRef(Main), Headers)) {
    Key.add(File.Name).add(File.Text);
    Cacheable &= !readsClock(File.Text);
  }
  // Debug information names the working folder.
  if (auto Folder = Files->getCurrentWorkingDirectory();
      Folder && Options.Debug)
    Key.add(*Folder);
  return run([&](LLVMContext &Context) {
    return compileOpenCL(Main, Headers, Options, *Files, Context, Log);
  });
}

static Expected<std::unique_ptr<Module>> linkModules(ArrayRef<Source> Modules,
                                                     LLVMContext &Context) {
  if (Modules.empty())
    return createStringError("there is nothing to link");
  std::unique_ptr<Module> Linked;
  for (const Source &IR : Modules) {
    Expected<std::unique_ptr<Module>> M = readIR({IR.Text, IR.Name}, Context);
    if (!M)
      return M;
    if (!Linked)
      Linked = std::move(*M);
    else if (Linker::linkModules(*Linked, std::move(*M)))
      return make_error<LoggedError>();
  }
  return Linked;
}

Program ProgramBuilder::fromIR(ArrayRef<Source> Modules,
                               Program::Arguments Args) {
  if (Error Err = setOptions(Args))
    return fail(WEFT_PROGRAM_INVALID_OPTIONS, std::move(Err));
  if (Options.CreateLibrary)
    Kind = WEFT_PROGRAM_LIBRARY;
  for (const Source &IR : Modules)
    Key.add(IR.Text);
  return run(
      [&](LLVMContext &Context) { return linkModules(Modules, Context); });
}

Program Program::build(const Source &Main, Arguments Args, unsigned GPUArch) {
  return ProgramBuilder("source", WEFT_PROGRAM_EXECUTABLE, GPUArch)
      .fromSource(Main, {}, Args);
}

Program Program::compile(const Source &Main, ArrayRef<Source> Headers,
                         Arguments Args, unsigned GPUArch) {
  return ProgramBuilder("source", WEFT_PROGRAM_OBJECT, GPUArch)
      .fromSource(Main, Headers, Args);
}

Program Program::link(ArrayRef<const Program *> Inputs, Arguments Args,
                      unsigned GPUArch) {
  std::vector<Source> Modules;
  std::vector<std::string> AllArgs;
  for (const Program *Input : Inputs) {
    Expected<ProgramBinary> Binary = readProgramBinary(Input->Binary);
    if (!Binary)
      return ProgramBuilder::fail(WEFT_PROGRAM_INVALID_BINARY,
                                  Binary.takeError());
    Modules.push_back({"binary", Binary->Bitcode});
    append_range(AllArgs, Binary->Args);
  }
  append_range(AllArgs, Args);
  return ProgramBuilder("ir", WEFT_PROGRAM_EXECUTABLE, GPUArch)
      .fromIR(Modules, AllArgs);
}

Program Program::loadBinary(StringRef Bytes, unsigned GPUArch) {
  Expected<ProgramBinary> Binary = readProgramBinary(Bytes);
  if (!Binary)
    return ProgramBuilder::fail(WEFT_PROGRAM_INVALID_BINARY,
                                Binary.takeError());
  Program Loaded = ProgramBuilder("ir", Binary->Kind, GPUArch)
                       .fromIR(Source{"binary", Binary->Bitcode}, Binary->Args);
  if (Loaded.Status == WEFT_PROGRAM_OK)
    Loaded.Binary = Bytes;
  else if (Loaded.Status != WEFT_PROGRAM_OUT_OF_MEMORY)
    Loaded.Status = WEFT_PROGRAM_INVALID_BINARY;
  return Loaded;
}

Program Program::loadIR(const Source &IR, Arguments Args, unsigned GPUArch) {
  return ProgramBuilder("ir", WEFT_PROGRAM_EXECUTABLE, GPUArch)
      .fromIR(IR, Args);
}

const weft_kernel *Program::findKernel(StringRef Name) const {
  auto Found =
      find_if(Kernels, [&](const weft_kernel *K) { return K->name == Name; });
  return Found == Kernels.end() ? nullptr : *Found;
}

uint64_t Program::getVariableBytes() const {
  return Code ? Code->getVariableBytes() : 0;
}
