//===- SourceOptions.cpp - The options that say what to compile -----------===//

#include "SourceOptions.h"
#include "weft/Codegen/Backend.h"
#include "weft/Frontend/CUDAFrontend.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/Frontend/IncludedFiles.h"
#include "weft/Frontend/Limits.h"
#include "weft/JIT/Isolation.h"
#include "weft/SPIRV/SPIRV.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace weft;

SourceOptions::SourceOptions(cl::SubCommand &Command,
                             cl::NumOccurrencesFlag FileIs)
    : Path(cl::Positional, FileIs, cl::desc("<file.cl|.cu|.spv|.ll|.bc>"),
           cl::sub(Command)),
      Defines("D", cl::Prefix, cl::desc("Define a macro"),
              cl::value_desc("name[=value]"), cl::sub(Command)),
      Undefines("U", cl::Prefix, cl::desc("Undefine a macro"),
                cl::value_desc("name"), cl::sub(Command)),
      IncludeFolders("I", cl::Prefix, cl::desc("Search a folder for #include"),
                     cl::value_desc("folder"), cl::sub(Command)),
      Constants("constant", cl::desc("Set a specialization constant of SPIR-V"),
                cl::value_desc("id=value"), cl::sub(Command)),
      Language("cl-", cl::AlwaysPrefix,
               cl::desc("An OpenCL build option, such as -cl-std=CL3.0"),
               cl::value_desc("option"), cl::sub(Command)),
      Warnings("W", cl::AlwaysPrefix,
               cl::desc("One of Clang's warning options, such as -Werror"),
               cl::value_desc("warning"), cl::sub(Command)),
      Disabled("weft-disable", cl::desc("Leave out optional passes"),
               cl::value_desc("pass,..."), cl::sub(Command)),
      PrintAfter("weft-print-after", cl::desc("Print the IR after passes"),
                 cl::value_desc("pass,..."), cl::sub(Command)),
      Width("width", cl::desc("Force the items per SIMD step: 1, 2, 4 ... 64"),
            cl::value_desc("n"), cl::sub(Command)),
      Plan("plan",
           cl::desc("Force one of the CPU's plans, as explain lists them"),
           cl::value_desc("text"), cl::sub(Command)),
      Mapping("mapping",
              cl::desc("How a GPU's threads share the work: auto, direct, "
                       "grid-stride, chunked or hybrid[;chunk=N]"),
              cl::value_desc("name"), cl::sub(Command)),
      Level("O", cl::AlwaysPrefix, cl::desc("-O0 turns optimization off"),
            cl::value_desc("level"), cl::sub(Command)),
      Debug("g", cl::desc("Keep debug information"), cl::sub(Command)),
      Check("check",
            cl::desc("Report accesses out of bounds, races and divergent "
                     "barriers"),
            cl::sub(Command)),
      NoWarnings("w", cl::desc("Suppress warnings"), cl::sub(Command)) {}

std::vector<std::string> SourceOptions::getArguments() const {
  std::vector<std::string> Args;
  auto Forward = [&](const cl::list<std::string> &List) {
    for (const std::string &Value : List)
      Args.push_back(("-" + List.ArgStr + Value).str());
  };
  Forward(Defines);
  Forward(Undefines);
  Forward(IncludeFolders);
  Forward(Language);
  Forward(Warnings);
  for (const std::string &Setting : Constants)
    Args.push_back("-weft-constant=" + Setting);
  for (const std::string &Names : Disabled)
    Args.push_back("-weft-disable=" + Names);
  for (const std::string &Names : PrintAfter)
    Args.push_back("-weft-print-after=" + Names);
  if (Plan.getNumOccurrences())
    Args.push_back("-weft-plan=" + Plan);
  if (Width.getNumOccurrences())
    Args.push_back("-weft-width=" + Width);
  if (Mapping.getNumOccurrences())
    Args.push_back("-weft-mapping=" + Mapping);
  if (Level.getNumOccurrences())
    Args.push_back("-O" + Level);
  if (Debug)
    Args.push_back("-g");
  if (Check)
    Args.push_back("-weft-check");
  if (NoWarnings)
    Args.push_back("-w");
  return Args;
}

Expected<BuildOptions> SourceOptions::getBuildOptions() const {
  return parseBuildOptions(getArguments());
}

/// A pipe or a device might never end, so this stops once it is past the limit.
static Expected<std::unique_ptr<MemoryBuffer>> readStream(sys::fs::file_t File,
                                                          StringRef Name) {
  std::string Text;
  for (char Chunk[1 << 16]; Text.size() <= MaxSourceBytes;) {
    Expected<size_t> Size = sys::fs::readNativeFile(File, Chunk);
    if (!Size)
      return createFileError(Name, Size.takeError());
    if (!*Size)
      return MemoryBuffer::getMemBufferCopy(Text, Name);
    Text.append(Chunk, *Size);
  }
  return createStringError("'" + Name + "' is larger than the limit of " +
                           Twine(MaxSourceBytes >> 20) + " MiB");
}

static Expected<std::unique_ptr<MemoryBuffer>> readPath(StringRef Path) {
  if (Path == "-")
    return readStream(sys::fs::getStdinHandle(), "<stdin>");
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return createFileError(Path, File.takeError());
  scope_exit Close([&] { (void)sys::fs::closeFile(*File); });
  return readStream(*File, Path);
}

Expected<Source> SourceOptions::readFile() {
  if (!Contents)
    if (Error Err = readPath(Path).moveInto(Contents))
      return Err;
  if (Contents->getBuffer().starts_with("\177ELF"))
    return createStringError("'" + Path + "' is compiled code, not source");
  return Source{Contents->getBufferIdentifier(), Contents->getBuffer()};
}

bool SourceOptions::isSPIRV() const {
  return weft::isSPIRV(Contents->getBuffer());
}

bool SourceOptions::isIR(const Source &File) const {
  return File.Name.ends_with_insensitive(".ll") ||
         identify_magic(File.Text) == file_magic::bitcode;
}

Expected<std::unique_ptr<Module>>
SourceOptions::readCUDA(BuildOptions Options, LLVMContext &Context) {
  // Clang is another process, so it has to list the files that it reads.
  SmallString<128> List;
  if (std::error_code Failure = sys::fs::createTemporaryFile("weft", "", List))
    return createStringError("cannot create a temporary file: " +
                             Failure.message());
  FileRemover Remover(List);
  append_values(Options.FrontendArgs, "-Xclang", "-header-include-file",
                "-Xclang", std::string(List));
  auto M = compileCUDA(Path, Options, Context, errs());
  if (auto Lines = MemoryBuffer::getFile(List))
    for (StringRef Line : split((*Lines)->getBuffer(), '\n'))
      if (sys::fs::exists(Line) && !is_contained(Included, Line))
        Included.emplace_back(Line);
  return M;
}

Expected<std::unique_ptr<Module>>
SourceOptions::readOpenCL(const BuildOptions &Options, LLVMContext &Context,
                          raw_ostream &Log) {
  auto Files = makeIntrusiveRefCnt<IncludedFiles>();
  auto M =
      compileOpenCL(cantFail(readFile()), {}, Options, *Files, Context, Log);
  Included = Files->getFilesRead();
  return M;
}

Expected<std::unique_ptr<Module>>
SourceOptions::readModule(const BuildOptions &Options, LLVMContext &Context) {
  Expected<Source> File = readFile();
  if (!File)
    return File.takeError();
  if (isIR(*File))
    return readIR(*Contents, Context);
  if (isCUDA())
    return readCUDA(Options, Context);
  return readOpenCL(Options, Context, errs());
}

ArrayRef<std::string> SourceOptions::getIncludedFiles() {
  if (std::exchange(HasUnlistedIncludes, false))
    consumeError(runIsolated([&] {
      LLVMContext Context;
      return readOpenCL(cantFail(getBuildOptions()), Context, nulls())
          .takeError();
    }));
  return Included;
}

std::unique_ptr<MemoryBuffer> SourceOptions::getText(StringRef Name) const {
  auto Text = Name == Contents->getBufferIdentifier()
                  ? decodeSource({Name, Contents->getBuffer()})
                  : readPath(Name);
  return expectedToOptional(std::move(Text)).value_or(nullptr);
}

static bool isDynamicSharedMemory(const GlobalVariable &Variable) {
  return Variable.isDeclaration() &&
         Variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED;
}

Expected<Program> SourceOptions::buildProgram(unsigned GPUArch) {
  Expected<Source> File = readFile();
  if (!File)
    return File.takeError();
  std::string Bitcode;
  if (isCUDA()) {
    Expected<BuildOptions> Options = getBuildOptions();
    if (!Options)
      return Options.takeError();
    LLVMContext Context;
    auto Kernels = readCUDA(*Options, Context);
    if (!Kernels)
      return Kernels.takeError();
    HasDynamicSharedMemory =
        any_of((*Kernels)->globals(), isDynamicSharedMemory);
    File->Text = Bitcode = writeBitcode(**Kernels);
  }
  auto *Build = isIR(*File) ? Program::loadIR : Program::build;
  std::vector<std::string> Args = getArguments();
  // Only a user who names a language version gets its rule on edge groups.
  if (none_of(Language, [](StringRef Option) {
        return Option.starts_with("std=") ||
               Option == "uniform-work-group-size";
      }))
    Args.push_back("-weft-edge-groups");
  Program Built = Build(*File, Args, GPUArch);
  errs() << Built.getLog();
  if (Built.getStatus() != WEFT_PROGRAM_OK)
    return make_error<LoggedError>();
  HasUnlistedIncludes = !isIR(*File);
  return Built;
}

Expected<const weft_kernel &>
SourceOptions::chooseKernel(const Program &Built, StringRef Name) const {
  ArrayRef<const weft_kernel *> Kernels = Built.getKernels();
  if (Kernels.empty())
    return createStringError("'" + getPath() + "' has no kernel");
  if (Name.empty() && Kernels.size() == 1)
    return *Kernels.front();
  if (const weft_kernel *Kernel = Built.findKernel(Name))
    return *Kernel;
  std::string Names =
      join(map_range(Kernels,
                     [](const weft_kernel *K) { return StringRef(K->name); }),
           ", ");
  if (Name.empty())
    return createStringError("choose one with --kernel: " + Names);
  return createStringError("there is no kernel '" + Name + "'; the file has " +
                           Names);
}
