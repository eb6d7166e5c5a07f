//===- CommandLine.cpp - nvcc's options -----------------------------------===//
//
// nvcc has a grammar of its own: every option has a short and a long name, a
// value follows a space or '=', and that of a one-letter name may also follow
// at once. Many values are lists with commas.
//
//===----------------------------------------------------------------------===//

#include "CommandLine.h"
#include "Architectures.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

namespace {

struct State : CommandLine {
  /// What -x says of all source files.
  std::optional<Language> Forced;
  ArchitectureOptions GPUs;
  bool FastMath = false;
  /// What -ftz says.
  std::optional<bool> Flush;
  /// In the terms of parseBuildOptions.
  Arguments KernelArgs;
  bool NamesText = false;
  std::string Complaint;
};

struct Option {
  StringLiteral Short, Long;
  /// The value's name in the help, or empty for a flag. A list ends in "...".
  StringLiteral Value;
  StringLiteral Help;
  void (*Apply)(State &, StringRef);
};

} // namespace

static void add(Arguments &To, const Twine &Arg) { To.push_back(Arg.str()); }

/// Makefiles quote such text to survive the shell that nvcc runs.
static Arguments splitAsShell(StringRef Text) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text.trim('"'), Saver, Words);
  return {Words.begin(), Words.end()};
}

static void addHostArgs(State &S, StringRef Text) {
  append_range(S.Work.HostArgs, splitAsShell(Text));
}

static void addLinkerArgs(State &S, StringRef Text) {
  for (const std::string &Arg : splitAsShell(Text))
    append_values(S.Work.LinkArgs, "-Xlinker", Arg);
}

static void setDefaultStream(State &S, StringRef Kind) {
  if (Kind == "per-thread")
    add(S.Work.PreprocessorArgs, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  else if (Kind != "legacy" && Kind != "null")
    S.Complaint =
        ("-default-stream takes legacy or per-thread, not '" + Kind + "'")
            .str();
}

/// With "none", makefiles name -lcudart themselves, which is the usual choice.
static void setRuntime(State &S, StringRef Kind) {
  if (Kind == "static" || Kind == "shared")
    S.Work.SharedRuntime = Kind == "shared";
  else if (Kind != "none")
    S.Complaint =
        ("-cudart takes static, shared or none, not '" + Kind + "'").str();
}

static void setStandard(State &S, StringRef Name) {
  S.Work.Standard =
      "-std=" + (Name.consume_front("c") ? "gnu" + Name : Name).str();
}

static void setHostCompiler(State &S, StringRef Path) {
  S.Work.HostCompiler =
      (Path + (sys::fs::is_directory(Path) ? "/g++" : "")).str();
}

static void setLanguage(State &S, StringRef Name) {
  S.Forced = StringSwitch<std::optional<Language>>(Name)
                 .Case("cu", Language::CUDA)
                 .Case("c", Language::C)
                 .Case("c++", Language::CXX)
                 .Default(std::nullopt);
  if (!S.Forced)
    S.Complaint = ("-x takes cu, c or c++, not '" + Name + "'").str();
}

static void askForText(State &S, StringRef Flag) {
  S.Work.Wanted = Goal::Text;
  add(S.Work.HostArgs, Flag);
}

static void refuseGPUCode(State &S, StringRef) {
  S.Complaint = "weft-nvcc makes no GPU code; use 'weft compile --target ptx'";
}

template <Goal Wanted> static void setGoal(State &S, StringRef) {
  S.Work.Wanted = Wanted;
}

// clang-format off
#define DO(...) [](State &S, [[maybe_unused]] StringRef V) { __VA_ARGS__; }
static constexpr Option Options[] = {
  {"o", "output-file", "file", "Name the result", DO(S.Work.Output = V)},
  {"odir", "output-directory", "folder", "Put results there", DO(S.Work.OutputFolder = V)},
  {"c", "compile", "", "Make an object of each file", setGoal<Goal::Objects>},
  {"dc", "device-c", "", "The same, with -rdc=true", DO(S.Work.Wanted = Goal::Objects; S.Work.Relocatable = true)},
  {"dw", "device-w", "", "The same, with -rdc=false", DO(S.Work.Wanted = Goal::Objects; S.Work.Relocatable = false)},
  {"rdc", "relocatable-device-code", "bool", "Let device code use that of other files", DO(S.Work.Relocatable = V == "true")},
  {"dlink", "device-link", "", "Make one object of relocatable device code", setGoal<Goal::DeviceObject>},
  {"lib", "lib", "", "Make an archive", setGoal<Goal::Archive>},
  {"shared", "shared", "", "Make a shared library", DO(add(S.Work.LinkArgs, "-shared"))},
  {"run", "run", "", "Run the program", DO(S.WantsRun = true)},
  {"run-args", "run-args", "argument...", "Give it arguments", DO(add(S.RunArgs, V))},
  {"E", "preprocess", "", "Only preprocess the host side", DO(askForText(S, "-E"))},
  {"cuda", "cuda", "", "The same, into <file>.cpp.ii", DO(askForText(S, "-E"); S.NamesText = true)},
  {"M", "generate-dependencies", "", "Only print a rule for make", DO(askForText(S, "-M"))},
  {"MM", "generate-nonsystem-dependencies", "", "The same, without system headers", DO(askForText(S, "-MM"))},
  {"MD", "generate-dependencies-with-compile", "", "Also write a rule for make", DO(add(S.Work.DependencyArgs, "-MD"))},
  {"MMD", "generate-nonsystem-dependencies-with-compile", "", "The same, without system headers", DO(add(S.Work.DependencyArgs, "-MMD"))},
  {"MF", "dependency-output", "file", "Write the rule there", DO(append_values(S.Work.DependencyArgs, "-MF", V.str()))},
  {"MT", "dependency-target-name", "name", "Name the rule's target", DO(append_values(S.Work.DependencyArgs, "-MT", V.str()))},
  {"MP", "generate-dependency-targets", "", "Add an empty rule for each header", DO(add(S.Work.DependencyArgs, "-MP"))},
  {"x", "x", "language", "Take all source files as cu, c or c++", setLanguage},
  {"std", "std", "name", "Choose the C++ standard", setStandard},
  {"D", "define-macro", "name[=value]...", "Define macros", DO(add(S.Work.PreprocessorArgs, "-D" + V))},
  {"U", "undefine-macro", "name...", "Undefine macros", DO(add(S.Work.PreprocessorArgs, "-U" + V))},
  {"I", "include-path", "folder...", "Search folders for headers", DO(add(S.Work.PreprocessorArgs, "-I" + V))},
  {"isystem", "system-include", "folder...", "The same, as system folders", DO(add(S.Work.PreprocessorArgs, "-isystem" + V))},
  {"include", "pre-include", "file...", "Include files first", DO(append_values(S.Work.PreprocessorArgs, "-include", V.str()))},
  {"L", "library-path", "folder...", "Search folders for libraries", DO(add(S.Work.LinkArgs, "-L" + V))},
  {"l", "library", "name...", "Link libraries", DO(add(S.Work.LinkArgs, "-l" + V))},
  {"O", "optimize", "level", "Optimize host code; kernels always are", DO(add(S.Work.HostArgs, "-O" + V))},
  {"g", "debug", "", "Keep debug information for host code", DO(add(S.Work.HostArgs, "-g"))},
  {"pg", "profile", "", "Prepare host code for gprof", DO(add(S.Work.HostArgs, "-pg"))},
  {"G", "device-debug", "", "Run kernels one thread at a time, for a debugger", DO(append_values(S.KernelArgs, "-g", "-O0"))},
  {"lineinfo", "generate-line-info", "", "Keep debug information for kernels", DO(add(S.KernelArgs, "-g"))},
  {"w", "disable-warnings", "", "Print no warnings", DO(add(S.Work.HostArgs, "-w"))},
  {"use_fast_math", "use_fast_math", "", "Use the fast intrinsics for float math", DO(S.FastMath = true; append_values(S.Work.DeviceArgs, "-fgpu-approx-transcendentals", "-freciprocal-math"))},
  {"ftz", "ftz", "bool", "Flush subnormal floats to zero in kernels", DO(S.Flush = V == "true")},
  {"fmad", "fmad", "bool", "Fuse products and sums in kernels", DO(add(S.Work.DeviceArgs, V == "false" ? "-ffp-contract=off" : "-ffp-contract=fast"))},
  {"arch", "gpu-architecture", "gpu", "Compile kernels as for this GPU", DO(S.GPUs.Arch = V)},
  {"code", "gpu-code", "gpus", "Name the code that would be made for it", DO(add(S.GPUs.Codes, V))},
  {"gencode", "generate-code", "spec", "Name one more GPU and its code", DO(add(S.GPUs.Gencodes, V))},
  {"default-stream", "default-stream", "kind", "Make the null stream legacy or per-thread", setDefaultStream},
  {"cudart", "cudart", "kind", "Link the runtime static or shared", setRuntime},
  {"Xcompiler", "compiler-options", "option...", "Pass options to the host compiler", addHostArgs},
  {"Xlinker", "linker-options", "option...", "Pass options to the linker", addLinkerArgs},
  {"ccbin", "compiler-bindir", "path", "Compile C and C++ files, and link, with this", setHostCompiler},
  {"check", "check", "", "Report accesses out of bounds, races and divergent barriers", DO(add(S.KernelArgs, "-weft-check"))},
  {"width", "width", "n", "Force the threads per SIMD step", DO(add(S.KernelArgs, "-weft-width=" + V))},
  {"cpu", "cpu", "name", "Compile kernels for this CPU, not this machine's", DO(S.Work.CPU = V)},
  {"v", "verbose", "", "Print each command", DO(S.Work.Verbose = true)},
  {"V", "version", "", "Print the version", DO(S.WantsVersion = true)},
  {"h", "help", "", "Print this", DO(S.WantsHelp = true)},
  {"ptx", "ptx", "", "", refuseGPUCode},
  {"cubin", "cubin", "", "", refuseGPUCode},
  {"fatbin", "fatbin", "", "", refuseGPUCode},
};
#undef DO
// clang-format on

/// Options that tune NVIDIA's tools, or ask for what Weft always does.
static constexpr StringLiteral IgnoredFlags =
    "allow-unsupported-compiler compress-all dlto lto "
    "display-error-number err-no keep-device-functions "
    "expt-extended-lambda expt-relaxed-constexpr extended-lambda "
    "extra-device-vectorization forward-unknown-to-host-compiler "
    "forward-unknown-to-host-linker forward-unknown-opts keep link m64 "
    "no-compress nodlink no-device-link res-usage resource-usage restrict "
    "save-temps src-in-ptx source-in-ptx Wno-deprecated-gpu-targets "
    "use-local-env Wext-lambda-captures-this Wmissing-launch-bounds "
    "Wreorder Wno-deprecated-declarations Wdefault-stream-launch";
static constexpr StringLiteral IgnoredWithValue =
    "cudadevrt diag-suppress diag-warn "
    "diag-error dopt keep-dir m machine maxrregcount prec-div prec-sqrt "
    "split-compile t threads Werror Xarchive Xcicc Xcudafe Xfatbin Xnvlink "
    "archive-options Xopencc opencc-options time "
    "nvlink-options Xptxas ptxas-options target-dir";

static bool isAmong(StringRef Words, StringRef Name) {
  return is_contained(split(Words, ' '), Name);
}

static Language guessLanguage(StringRef Path) {
  return StringSwitch<Language>(sys::path::extension(Path))
      .Case(".cu", Language::CUDA)
      .Case(".c", Language::C)
      .Cases({".cc", ".cpp", ".cxx", ".C", ".c++"}, Language::CXX)
      .Default(Language::Object);
}

static void apply(const Option &O, StringRef Value, State &S) {
  if (!O.Value.ends_with("..."))
    return O.Apply(S, Value);
  // These have commas of their own.
  if (Value.contains("-Wl,") || Value.contains('(') || Value.contains("\\,"))
    return O.Apply(S, join(split(Value, "\\,"), ","));
  for (StringRef Item : split(Value, ','))
    if (!Item.empty())
      O.Apply(S, Item);
}

/// Parses \p Arg, which starts with a dash, and may take a value from \p Rest.
static void parseOption(StringRef Arg, ArrayRef<const char *> &Rest, State &S) {
  StringRef Body = Arg.ltrim('-');
  StringRef Name = Body.split('=').first;
  auto TakeValue = [&]() -> StringRef {
    if (Name != Body)
      return Body.split('=').second;
    if (!Rest.empty())
      return Rest.consume_front();
    S.Complaint = ("the option '" + Arg + "' needs a value").str();
    return "";
  };

  if (Arg == "-O")
    return add(S.Work.HostArgs, Arg);
  for (const Option &O : Options)
    if (Name == O.Short || Name == O.Long)
      return apply(O, O.Value.empty() ? "" : TakeValue(), S);
  if (isAmong(IgnoredFlags, Name))
    return;
  if (isAmong(IgnoredWithValue, Name))
    return (void)TakeValue();
  bool IsShort = !Arg.starts_with("--");
  if (Arg.starts_with("-isystem"))
    return add(S.Work.PreprocessorArgs, Arg);
  // The linker's options may depend on their place among the libraries.
  if (Arg.starts_with("-Wl,") || Arg.starts_with("-static") ||
      Arg == "-rdynamic")
    return add(S.Work.LinkArgs, Arg);
  for (const Option &O : Options)
    if (IsShort && O.Short.size() == 1 && !O.Value.empty() &&
        Body.starts_with(O.Short))
      return apply(O, Body.drop_front(), S);
  // As nvcc does with -forward-unknown-to-host-compiler.
  if (IsShort && !Body.empty() &&
      (StringRef("Wfmg").contains(Body[0]) || Body == "pthread" ||
       Body == "pedantic" || Body == "pipe"))
    return add(S.Work.HostArgs, Arg);
  S.Complaint = ("unknown option '" + Arg + "'").str();
}

/// Replaces `@file` and `--options-file file` with the file's words.
static Error expandFiles(SmallVectorImpl<const char *> &Args,
                         BumpPtrAllocator &Allocator) {
  StringSaver Saver(Allocator);
  for (size_t I = 0; I + 1 < Args.size(); ++I)
    if (StringRef Arg = Args[I]; Arg == "-optf" || Arg == "--options-file") {
      Args.erase(&Args[I]);
      Args[I] = Saver.save(Twine('@') + Args[I]).data();
    }
  return cl::ExpansionContext(Allocator, cl::TokenizeGNUCommandLine)
      .expandResponseFiles(Args);
}

Error nvcc::checkInputs(const Job &Work) {
  if (Work.Inputs.empty())
    return createStringError("no input files; see 'weft-nvcc --help'");
  size_t Sources = 0;
  for (const Input &In : Work.Inputs) {
    if (std::error_code Code =
            sys::fs::access(In.Path, sys::fs::AccessMode::Exist))
      return createFileError(In.Path, Code);
    Sources += In.Kind != Language::Object;
  }
  bool IsPerFile = Work.Wanted == Goal::Objects || Work.Wanted == Goal::Text;
  if (IsPerFile && Sources == 0)
    return createStringError("none of the inputs is a .cu, C or C++ file; "
                             "name their language with -x");
  if (IsPerFile && Sources > 1 && !Work.Output.empty())
    return createStringError("-o cannot name the results of several files");
  return Error::success();
}

Expected<CommandLine> nvcc::parseCommandLine(ArrayRef<const char *> Given) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Args;
  auto AddVariable = [&](const char *Name) {
    if (const char *Text = std::getenv(Name))
      cl::TokenizeGNUCommandLine(Text, Saver, Args);
  };
  AddVariable("NVCC_PREPEND_FLAGS");
  append_range(Args, Given);
  AddVariable("NVCC_APPEND_FLAGS");
  if (Error Err = expandFiles(Args, Allocator))
    return Err;

  State S;
  for (ArrayRef<const char *> Rest = Args; !Rest.empty();) {
    if (StringRef Arg = Rest.consume_front(); Arg.starts_with("-"))
      parseOption(Arg, Rest, S);
    else
      S.Work.Inputs.push_back({Arg.str(), guessLanguage(Arg)});
    if (!S.Complaint.empty())
      return createStringError(S.Complaint);
  }
  for (Input &In : S.Work.Inputs)
    if (S.Forced &&
        !is_contained({".o", ".a", ".so"}, sys::path::extension(In.Path)))
      In.Kind = *S.Forced;
  if (S.NamesText && S.Work.Output.empty() && !S.Work.Inputs.empty())
    S.Work.Output =
        (sys::path::filename(S.Work.Inputs[0].Path) + ".cpp.ii").str();
  if (S.Flush.value_or(S.FastMath))
    add(S.Work.DeviceArgs, "-fgpu-flush-denormals-to-zero");
  if (Error Err = chooseArchitecture(S.GPUs, S.Work))
    return Err;
  if (Error Err = parseBuildOptions(S.KernelArgs).moveInto(S.Work.Kernels))
    return Err;
  return CommandLine(S);
}

void nvcc::printHelp(raw_ostream &OS) {
  OS << "Builds CUDA programs for the CPU.\n\n"
        "Usage: weft-nvcc [options] <files>\n\n";
  for (const Option &O : Options) {
    if (O.Help.empty())
      continue;
    std::string Spelling = ((O.Short == O.Long ? "--" : "-") + O.Short).str();
    if (!O.Value.empty())
      Spelling += (" <" + O.Value + ">").str();
    OS << "  " << left_justify(Spelling, 26) << O.Help << '\n';
  }
  OS << "\nnvcc's long names work too. Options that only tune a GPU are "
        "ignored.\n";
}
