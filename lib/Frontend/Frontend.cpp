//===- Frontend.cpp - OpenCL C to LLVM IR ---------------------------------===//

#include "weft/Frontend/Frontend.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/Frontend/Limits.h"
#include "weft/Frontend/SPIRVFrontend.h"
#include "weft/compiler.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral PreludeName = "/<weft>/opencl-c-base.h";

/// Clang's own header is built in, so that no file of Clang's is needed later.
static constexpr char Prelude[] =
#include "OpenCLBase.inc"
    // Clang's NAN is not a constant expression, which OpenCL requires.
    "#undef NAN\n#define NAN __builtin_nanf(\"\")\n"
    "const __global void *weft_workset_data(void);\n";

static constexpr const char *FixedArgs[] = {
    "-x", "cl", "-triple", "spir64-unknown-unknown", "-cl-std=CL1.2",
    "-cl-kernel-arg-info", "-nostdsysteminc", "-nobuiltininc", "-ferror-limit",
    "20",
    // No pass runs here. At -O0, though, Clang would forbid all inlining, and
    // leave out the bodies of `inline` functions.
    "-O1",
    // At this level Clang would otherwise mark every loop as not to be
    // unrolled.
    "-funroll-loops",
    // Ending a lifetime merges the exits of a scope and switches between them
    // again, which hides the shape of the control flow around barriers.
    "-disable-lifetime-markers",
    // Kernels that were written for GPUs cast between pointer types freely.
    "-relaxed-aliasing",
    // Older compilers only warned of these, and libraries rely on that.
    "-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion",
    "-Wno-error=implicit-int",
    // See LogPrinter.
    "-Wno-error=ignored-pragmas",
    // SPIR is only the intermediate form, not the device.
    "-U__SPIR__", "-U__SPIR64__", "-D__OPENCL_VERSION__=300", "-D__WEFT__=1"};

static std::vector<std::string> getClangArgs(const BuildOptions &Options,
                                             bool HasHeaders) {
  std::vector<std::string> Args(std::begin(FixedArgs), std::end(FixedArgs));
  std::string Supported = "-cl-ext=-all";
  for (StringRef Name :
       split(WEFT_OPENCL_C_EXTENSIONS " " WEFT_OPENCL_C_FEATURES, ' '))
    Supported += (",+" + Name).str();
  Args.push_back(Supported);
  // Clang would define only those that are as old as the language version.
  for (StringRef Name : split(WEFT_OPENCL_C_EXTENSIONS, ' '))
    Args.push_back(("-D" + Name).str());

  Args.push_back(Options.Debug ? "-debug-info-kind=standalone"
                               : "-debug-info-kind=line-tables-only");
  Args.push_back("-dwarf-version=5");
  if (Options.Optimize && !Options.Debug && !Options.Check)
    Args.push_back("-discard-value-names");
  // Headers in memory seem to lie in the working folder, and come first.
  if (HasHeaders)
    Args.push_back("-I.");
  append_range(Args, Options.FrontendArgs);
  Args.push_back("-I.");
  return Args;
}

Expected<std::unique_ptr<MemoryBuffer>> weft::decodeSource(const Source &File) {
  StringRef Text = File.Text;
  if (Text.size() > MaxSourceBytes)
    return createStringError("'" + File.Name +
                             "' is larger than the limit of " +
                             Twine(MaxSourceBytes >> 20) + " MiB");
  std::string Converted;
  if (ArrayRef Bytes(Text.data(), Text.size()); hasUTF16ByteOrderMark(Bytes)) {
    if (!convertUTF16ToUTF8String(SmallVector<char, 0>(Bytes), Converted))
      return createStringError("'" + File.Name + "' is not valid UTF-16");
    Text = Converted;
  }
  // Programs often count the terminator in a string's length.
  Text = Text.rtrim('\0');
  if (Text.take_front(2).contains('\0'))
    return createStringError("'" + File.Name +
                             "' looks like UTF-16 without a byte-order mark, "
                             "or UTF-32; save it as UTF-8");
  return MemoryBuffer::getMemBufferCopy(Text, File.Name);
}

/// Lays the prelude and \p Headers over \p Files, the latter as if they were in
/// the working folder.
static Expected<IntrusiveRefCntPtr<vfs::FileSystem>>
overlayHeaders(ArrayRef<Source> Headers, vfs::FileSystem &Files) {
  auto Overlay = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(&Files);
  auto InMemory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  InMemory->setCurrentWorkingDirectory("/");
  Overlay->pushOverlay(InMemory);
  InMemory->addFile(PreludeName, 0, MemoryBuffer::getMemBuffer(Prelude));
  for (const Source &Header : Headers) {
    Expected<std::unique_ptr<MemoryBuffer>> Text = decodeSource(Header);
    if (!Text)
      return Text.takeError();
    // Of two headers with one name, the first is kept, as OpenCL requires.
    if (!Header.Name.empty())
      InMemory->addFile(Header.Name, 0, std::move(*Text));
  }
  return Overlay;
}

namespace {

/// Unlike Clang's own actions, this sets up no pass pipeline, and leaves LLVM's
/// options and the context's diagnostic handler alone.
class EmitModuleAction : public clang::ASTFrontendAction {
public:
  explicit EmitModuleAction(LLVMContext &Context) : Context(Context) {}
  std::unique_ptr<Module> takeModule() { return std::move(Result); }

private:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Clang, StringRef File) override {
    enforceSourceLimits(Clang.getPreprocessor());
    auto Consumer = clang::CreateLLVMCodeGen(Clang, File, Context);
    Generator = Consumer.get();
    return Consumer;
  }
  void EndSourceFileAction() override { Result = Generator->ReleaseModule(); }

  LLVMContext &Context;
  clang::CodeGenerator *Generator = nullptr;
  std::unique_ptr<Module> Result;
};

/// Clang warns of a pragma that enables an extension which is newer than the
/// language version or needs no pragma. Programs that work have those.
class LogPrinter : public clang::TextDiagnosticPrinter {
public:
  LogPrinter(raw_ostream &Log, clang::DiagnosticOptions &Format,
             ArrayRef<std::string> UserArgs)
      : TextDiagnosticPrinter(Log, Format),
        IsStrict(is_contained(UserArgs, "-Werror") &&
                 none_of(UserArgs, [](StringRef Arg) {
                   return Arg.starts_with("-Wno-error");
                 })) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    if (IsStrict && Level == clang::DiagnosticsEngine::Warning)
      Level = clang::DiagnosticsEngine::Error;
    bool IsAboutExtension =
        Info.getID() == clang::diag::warn_pragma_unknown_extension ||
        Info.getID() == clang::diag::warn_pragma_unsupported_extension;
    if (!IsAboutExtension || !is_contained(split(WEFT_OPENCL_C_EXTENSIONS, ' '),
                                           Info.getArgIdentifier(0)->getName()))
      TextDiagnosticPrinter::HandleDiagnostic(Level, Info);
  }

private:
  /// The user's -Werror also covers what FixedArgs keep from being errors.
  bool IsStrict;
};

} // namespace

static Error configure(clang::CompilerInvocation &Invocation,
                       ArrayRef<std::string> Args, raw_ostream &Log) {
  SmallVector<const char *, 64> Argv;
  for (const std::string &Arg : Args)
    Argv.push_back(Arg.c_str());

  clang::DiagnosticOptions Format;
  clang::TextDiagnosticPrinter Printer(Log, Format);
  clang::DiagnosticsEngine Diags(clang::DiagnosticIDs::create(), Format,
                                 &Printer, /*ShouldOwnClient=*/false);
  if (!clang::CompilerInvocation::CreateFromArgs(Invocation, Argv, Diags))
    return make_error<LoggedError>();
  // Declares each builtin when it is first named, which is far quicker than
  // parsing all of them.
  Invocation.getLangOpts().DeclareOpenCLBuiltins = true;
  Invocation.getPreprocessorOpts().DisablePragmaDebugCrash = true;
  Invocation.getPreprocessorOpts().Includes.push_back(PreludeName.str());
  return Error::success();
}

Expected<std::unique_ptr<Module>>
weft::compileOpenCL(const Source &Main, ArrayRef<Source> Headers,
                    const BuildOptions &Options, vfs::FileSystem &Files,
                    LLVMContext &Context, raw_ostream &Log) {
  if (isSPIRVFile(Main))
    return compileSPIRV(Main, Options, Context);
  if (!Options.Constants.empty())
    return createStringError("only SPIR-V has specialization constants");
  Expected<std::unique_ptr<MemoryBuffer>> Text = decodeSource(Main);
  if (!Text)
    return Text.takeError();
  auto Overlay = overlayHeaders(Headers, Files);
  if (!Overlay)
    return Overlay.takeError();

  clang::CompilerInstance Clang;
  if (Error Err = configure(Clang.getInvocation(),
                            getClangArgs(Options, !Headers.empty()), Log))
    return Err;
  Clang.getFrontendOpts().Inputs = {
      clang::FrontendInputFile(Main.Name, clang::Language::OpenCL)};
  Clang.getPreprocessorOpts().addRemappedFile(Main.Name, Text->release());
  Clang.getCodeGenOpts().MainFileName = sys::path::filename(Main.Name);
  Clang.setVirtualFileSystem(*Overlay);
  Clang.createDiagnostics(
      new LogPrinter(Log, Clang.getDiagnosticOpts(), Options.FrontendArgs));
  Clang.setVerboseOutputStream(std::make_unique<raw_null_ostream>());

  EmitModuleAction Action(Context);
  bool Succeeded = Clang.ExecuteAction(Action);
  // Passes name their values, and a context that discards names reads no text.
  Context.setDiscardValueNames(false);
  std::unique_ptr<Module> M = Action.takeModule();
  if (!Succeeded || !M)
    return make_error<LoggedError>();

  for (Function &F : *M) {
    // C99 expects another file to define an `inline` function too. Kernels
    // never do, so this definition has to serve.
    if (F.hasAvailableExternallyLinkage())
      F.setLinkage(GlobalValue::LinkOnceODRLinkage);
    if (Options.EdgeGroups)
      F.removeFnAttr("uniform-work-group-size");
  }
  return M;
}
