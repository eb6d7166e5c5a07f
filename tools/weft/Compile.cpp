//===- Compile.cpp - weft compile -----------------------------------------===//

#include "Command.h"
#include "GPUOptions.h"
#include "OutputFiles.h"
#include "SourceOptions.h"
#include "TargetOptions.h"
#include "weft/Codegen/Backend.h"
#include "weft/Codegen/Embedding.h"
#include "weft/Data/LaunchHeader.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/JIT/Isolation.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;

static Error compile();
Command weft::CompileCommand("compile", "Compile kernels ahead of time",
                             compile);

namespace {
enum class Product { Object, Assembly, IR, Bitcode };
enum class CodeFor { CPU, PTX, Both };
} // namespace

static SourceOptions Input(CompileCommand);
static cl::opt<CodeFor>
    Targets("target", cl::desc("What the kernels are to run on"),
            cl::values(clEnumValN(CodeFor::CPU, "cpu", "The CPU (default)"),
                       clEnumValN(CodeFor::PTX, "ptx",
                                  "An NVIDIA GPU: the output is PTX"),
                       clEnumValN(CodeFor::Both, "cpu+ptx",
                                  "Either: the object has the PTX in it")),
            cl::sub(CompileCommand));
static GPUOptions GPU(CompileCommand);
static TargetOptions Machine(CompileCommand);
static cl::opt<std::string>
    OutputPath("o", cl::desc("The output, or - for standard output"),
               cl::value_desc("file"), cl::sub(CompileCommand));
static cl::opt<Product> Emit(
    "emit", cl::desc("What to write (default: by the output's suffix)"),
    cl::values(clEnumValN(Product::Object, "object", "An object file (.o)"),
               clEnumValN(Product::Assembly, "asm", "Assembly (.s)"),
               clEnumValN(Product::IR, "ir", "LLVM IR (.ll)"),
               clEnumValN(Product::Bitcode, "bitcode", "LLVM bitcode (.bc)")),
    cl::sub(CompileCommand));
static cl::opt<bool> AsAssembly("S", cl::desc("The same as --emit asm"),
                                cl::callback([](const bool &) {
                                  Emit.addOccurrence(0, "emit", "asm");
                                }),
                                cl::sub(CompileCommand));
static cl::opt<std::string>
    HeaderPath("header",
               cl::desc("Also write a C header with a launch function for each "
                        "kernel"),
               cl::value_desc("file"), cl::sub(CompileCommand));
static cl::opt<std::string> DepfilePath(
    "depfile", cl::desc("Also write a Make rule that lists the included files"),
    cl::value_desc("file"), cl::sub(CompileCommand));

/// Indexed by Product.
static constexpr StringLiteral Suffixes[] = {".o", ".s", ".ll", ".bc"};

static Product getProduct() {
  const StringLiteral *Suffix =
      find(Suffixes, sys::path::extension(OutputPath));
  if (Emit.getNumOccurrences() || Suffix == std::end(Suffixes))
    return Emit;
  return Product(Suffix - Suffixes);
}

static bool wantsIR() {
  return is_contained({Product::IR, Product::Bitcode}, getProduct());
}

static std::string getOutputPath() {
  if (!OutputPath.empty())
    return OutputPath;
  bool IsPTX = Targets == CodeFor::PTX && !wantsIR();
  return (sys::path::stem(Input.getPath()) +
          (IsPTX ? ".ptx" : Suffixes[int(getProduct())]))
      .str();
}

static std::string printIR(const Module &M) {
  if (getProduct() == Product::Bitcode)
    return writeBitcode(M);
  std::string Text;
  raw_string_ostream(Text) << M;
  return Text;
}

static Expected<std::string> generatePTX(Module &M,
                                         const BuildOptions &Options) {
  Expected<PTXOptions> Lowering = GPU.get(Options, Machine);
  if (!Lowering)
    return Lowering.takeError();
  // No runtime will check what --local and --assume promise.
  Lowering->Guard = true;
  if (!wantsIR())
    return compileToPTX(M, *Lowering);
  if (Error Err = lowerForGPU(M, *Lowering))
    return Err;
  return printIR(M);
}

static Error addPTX(Module &Host, Module &Source, const BuildOptions &Options) {
  Expected<PTXOptions> Lowering = GPU.get(Options, Machine);
  if (!Lowering)
    return Lowering.takeError();
  if (Error Err = prepareKernels(Source, Options, /*ForGPU=*/true))
    return Err;
  return embedPTX(Host, Source, *Lowering);
}

/// \p ForGPU is the front end's module, if its PTX is to be embedded.
static Expected<std::string> generateCode(Module &M, Module *ForGPU,
                                          const BuildOptions &Options) {
  if (Targets == CodeFor::PTX)
    return generatePTX(M, Options);
  CPUOptions Lowering;
  if (Error Err = Machine.getCPUOptions(Options).moveInto(Lowering))
    return Err;
  if (Error Err = lowerForCPU(M, Lowering))
    return Err;
  if (ForGPU)
    if (Error Err = addPTX(M, *ForGPU, Options))
      return Err;
  if (!wantsIR())
    return emitCPUCode(M, Lowering,
                       getProduct() == Product::Object ? CodeKind::Object
                                                       : CodeKind::Assembly);
  return printIR(M);
}

static void writeMakePath(raw_ostream &OS, StringRef Path) {
  SmallString<128> Absolute = Path;
  (void)sys::fs::make_absolute(Absolute);
  for (char C : Absolute) {
    if (C == ' ' || C == '#')
      OS << '\\';
    else if (C == '$')
      OS << '$';
    OS << C;
  }
}

static void writeDepfile(raw_ostream &OS) {
  writeMakePath(OS, getOutputPath());
  OS << ": ";
  writeMakePath(OS, Input.getPath());
  for (const std::string &Path : Input.getIncludedFiles())
    writeMakePath(OS << " \\\n  ", Path);
  OS << '\n';
}

static Error writeOutputs(StringRef Code, ArrayRef<Signature> Kernels) {
  OutputFiles Files(Input);
  if (Error Err =
          Files.add(getOutputPath(), [&](raw_ostream &OS) { OS << Code; }))
    return Err;
  if (!HeaderPath.empty())
    if (Error Err = Files.add(HeaderPath, [&](raw_ostream &OS) {
          writeLaunchHeader(Kernels, OS);
        }))
      return Err;
  if (!DepfilePath.empty())
    if (Error Err = Files.add(DepfilePath, writeDepfile))
      return Err;
  return Files.commit();
}

static Error checkTargets() {
  if (Targets == CodeFor::CPU && GPU.isGiven())
    return createStringError("options for a GPU need --target ptx or cpu+ptx");
  if (Targets != CodeFor::PTX && sys::path::extension(OutputPath) == ".ptx")
    return createStringError("a .ptx file needs --target ptx");
  bool WantsObject =
      getProduct() == Product::Object &&
      (Emit.getNumOccurrences() || sys::path::extension(OutputPath) == ".o");
  if (Targets == CodeFor::PTX && (WantsObject || !HeaderPath.empty()))
    return createStringError(
        "PTX is text: for an object and its header, use --target cpu+ptx");
  return Error::success();
}

static Error compile() {
  if (Error Err = checkTargets())
    return Err;
  Expected<BuildOptions> Options = Input.getBuildOptions();
  if (!Options)
    return Options.takeError();
  return runIsolated([&]() -> Error {
    LLVMContext Context;
    logDiagnostics(Context, errs());
    Expected<std::unique_ptr<Module>> M = Input.readModule(*Options, Context);
    if (!M)
      return M.takeError();
    std::unique_ptr<Module> ForGPU;
    if (Targets == CodeFor::Both)
      ForGPU = CloneModule(**M);
    if (Error Err = prepareKernels(**M, *Options, Targets == CodeFor::PTX))
      return Err;
    std::vector<Signature> Kernels;
    for (Function *Kernel : getKernels(**M))
      Kernels.push_back(getSignature(*Kernel));
    if (Kernels.empty())
      return createStringError("'" + Input.getPath() + "' has no kernel");

    Expected<std::string> Code = generateCode(**M, ForGPU.get(), *Options);
    if (!Code)
      return Code.takeError();
    return writeOutputs(*Code, Kernels);
  });
}
