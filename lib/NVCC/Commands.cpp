//===- Commands.cpp - The other programs that a build runs ----------------===//

#include "Commands.h"
#include "weft/Frontend/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

/// The toolkit's libraries. libweft-cudart stands in for some. Makefiles name
/// the rest out of habit: a real use fails when it is compiled.
static constexpr StringLiteral ReplacedLibraries[] = {
    "-lcuda",          "-lcudadevrt",     "-lcudart",   "-lcudart_static",
    "-lnvToolsExt",    "-lcurand",        "-lcublas",   "-lcufft",
    "-lculibos",       "-lcusolver",      "-lcusparse", "-lcublasLt",
    "-lcublas_static", "-lcurand_static", "-lcudnn",    "-lnccl",
    "-lnvidia-ml",     "-lnvrtc"};

/// Makefiles pass GCC's options through -Xcompiler, but the host side of a .cu
/// file is Clang's. It would refuse these or warn of them, or with -Werror,
/// refuse code that GCC does not warn of.
static constexpr StringLiteral GCCOnlyPrefixes[] = {
    "-fgraphite",   "-fipa-",     "-floop-", "-fno-ipa-",
    "-fno-tree-",   "-fopt-info", "-ftree-", "-flto",
    "-fpredictive", "-mfpmath=",  "-Wl,",    "-Werror"};

/// Clang's OpenMP code needs LLVM's library, which also serves GCC's.
static constexpr StringLiteral OpenMPLibrary = WEFT_OPENMP_LIBRARY;

static std::string getToolkit() { return getInstalledPath("lib/weft/cuda"); }

static std::string getLibraryOption() { return "-L" + getToolkit() + "/lib64"; }

void nvcc::describeToolkit(raw_ostream &OS) {
  OS << "#$ TOP=" << getToolkit()
     << '\n'
     // CMake wants such a path, but reads nothing there.
     << "#$ NVVMIR_LIBRARY_DIR=" << getToolkit() << "/nvvm/libdevice\n"
     << "#$ INCLUDES=\"-I" << getToolkit() << "/include\"\n"
     << "#$ DEFAULTS=-arch compute_75\n"
     // CMake takes the command that has these very characters to be the link.
     << "#$ LIBRARIES=";
  sys::printArg(OS, getLibraryOption(), /*Quote=*/false);
  OS << '\n';
}

static void addDependencyArgs(Arguments &Command, const Job &J,
                              StringRef Object) {
  if (J.DependencyArgs.empty())
    return;
  append_range(Command, J.DependencyArgs);
  if (J.Wanted == Goal::Text)
    return;
  SmallString<128> File(Object);
  sys::path::replace_extension(File, "d");
  if (!is_contained(J.DependencyArgs, "-MF"))
    append_values(Command, "-MF", File.c_str());
  if (!is_contained(J.DependencyArgs, "-MT"))
    append_values(Command, "-MQ", Object.str());
}

/// GCC ignores a standard of C when it compiles C++.
static bool isStandardOfC(StringRef Arg) {
  return Arg.starts_with("-std=") && !Arg.contains("++");
}

static void addClangHostArgs(Arguments &Command, const Job &J) {
  append_values(Command, "-Wno-unknown-warning-option",
                "-Wno-ignored-optimization-argument");
  for (StringRef Arg : J.HostArgs) {
    if (Arg == "-fopenmp" && OpenMPLibrary.empty()) {
      errs() << "weft-nvcc: warning: OpenMP pragmas in .cu files are ignored, "
                "because Weft was built without libomp\n";
      continue;
    }
    // The host's stand-ins for device variables are replaced afterwards, by
    // ones without the sanitizer's margins.
    if (Arg.starts_with("-fsanitize=") && Arg.contains("address"))
      append_values(Command, "-mllvm", "-asan-globals=0");
    if (!isStandardOfC(Arg) && none_of(GCCOnlyPrefixes, [&](StringRef P) {
          return Arg.starts_with(P);
        }))
      Command.push_back(Arg.str());
  }
}

/// The device side parses the host's code too, and must see the same of it.
static void addParsingArgs(Arguments &Command, const Job &J) {
  bool IsValue = false;
  for (StringRef Arg : J.HostArgs) {
    bool TakesValue =
        is_contained({"-D", "-U", "-I", "-include", "-isystem"}, Arg);
    if (IsValue || TakesValue || Arg.starts_with("-D") ||
        Arg.starts_with("-U") || Arg.starts_with("-I") ||
        (Arg.starts_with("-std=") && !isStandardOfC(Arg)))
      Command.push_back(Arg.str());
    IsValue = TakesValue;
    if (Arg == "-fopenmp" && !OpenMPLibrary.empty())
      Command.emplace_back("-D_OPENMP=202011");
  }
}

static Arguments getClangCommand(const Job &J, const Input &In, CUDASide Side,
                                 StringRef Object) {
  Arguments Command = getCUDACommand(Side);
  // omp.h may come only with GCC.
  append_values(Command, "-fPIC", "-D__WEFT_NVCC__", "-idirafter",
                WEFT_OPENMP_HEADERS);
  if (J.Relocatable) {
    // Both sides must give a file's static kernels the same unique names.
    std::string Identity = In.Path + Object.str();
    append_values(Command, "-fgpu-rdc", "-D__CUDACC_RDC__",
                  "-cuid=" + utohexstr(xxh3_64bits(Identity)));
  }
  if (Side == CUDASide::Host) {
    addClangHostArgs(Command, J);
    return Command;
  }
  append_range(Command, J.DeviceArgs);
  if (J.Kernels.Debug)
    append_values(Command, "-Xclang", "-debug-info-kind=constructor");
  if (J.Kernels.Debug || J.Kernels.Check)
    Command.emplace_back("-fno-discard-value-names");
  // For alignToAccessTypes. The link may be the first to ask for checks.
  if (J.Kernels.Check || J.Relocatable)
    append_values(Command, "-fstrict-aliasing", "-Xclang",
                  "-new-struct-path-tbaa");
  addParsingArgs(Command, J);
  return Command;
}

Arguments nvcc::getCompileCommand(const Job &J, const Input &In, CUDASide Side,
                                  StringRef Object) {
  Arguments Command;
  if (In.Kind == Language::CUDA) {
    Command = getClangCommand(J, In, Side, Object);
  } else {
    Command = {J.HostCompiler, "-x", In.Kind == Language::C ? "c" : "c++",
               "-I" + getInstalledPath("include/weft/cuda"), "-D__NVCC__"};
    append_range(Command, J.HostArgs);
  }
  if (!J.Standard.empty() &&
      (In.Kind == Language::C) != StringRef(J.Standard).contains("++"))
    Command.push_back(J.Standard);
  append_range(Command, J.PreprocessorArgs);
  if (Side == CUDASide::Host)
    addDependencyArgs(Command, J, Object);
  Command.push_back(In.Path);
  return Command;
}

Arguments nvcc::getScanCommand(const Job &J, const Input &In, CUDASide Side,
                               StringRef Rule) {
  Job Scan = J;
  Scan.DependencyArgs.clear();
  // Clang may not know the others.
  if (In.Kind == Language::CUDA) {
    Scan.HostArgs.clear();
    addParsingArgs(Scan.HostArgs, J);
  }
  Arguments Command = getCompileCommand(Scan, In, Side, "");
  append_values(Command, "-w", "-M", "-MF", Rule.str());
  return Command;
}

Arguments nvcc::getLinkCommand(const Job &J, const Arguments &Objects,
                               StringRef Output) {
  Arguments Command = {J.HostCompiler, "-o", Output.str(), getLibraryOption()};
  append_range(Command, J.HostArgs);
  append_range(Command, Objects);
  if (!OpenMPLibrary.empty() && (is_contained(J.HostArgs, "-fopenmp") ||
                                 is_contained(J.LinkArgs, "-lgomp")))
    Command.push_back(OpenMPLibrary.str());
  for (const std::string &Arg : J.LinkArgs)
    if (!is_contained(ReplacedLibraries, Arg))
      Command.push_back(Arg);
  if (J.SharedRuntime.value_or(is_contained(Command, "-shared")))
    append_values(Command, getInstalledPath("lib/libweft-cudart.so"),
                  "-Xlinker", "-rpath", "-Xlinker", getInstalledPath("lib"));
  else
    // The symbols refuse a library that would keep to a runtime of its own.
    append_values(Command, getInstalledPath("lib/libweft-cudart.a"),
                  "-Wl,--export-dynamic-symbol=weft_cuda_register_*");
  append_values(Command, getInstalledPath("lib/libweftrt.a"), "-lstdc++",
                "-lpthread", "-ldl", "-lm");
  return Command;
}

void nvcc::announce(const Job &J, const Arguments &Command) {
  if (!J.Verbose)
    return;
  for (const std::string &Arg : Command) {
    errs() << ' ';
    sys::printArg(errs(), Arg, /*Quote=*/false);
  }
  errs() << '\n';
}

Error nvcc::run(const Job &J, const Arguments &Command) {
  announce(J, Command);
  ErrorOr<std::string> Program = sys::findProgramByName(Command[0]);
  if (!Program)
    return createStringError("cannot find the program '" + Command[0] + "'");
  std::string Message;
  int Status = sys::ExecuteAndWait(*Program, to_vector_of<StringRef>(Command),
                                   std::nullopt, {}, 0, 0, &Message);
  if (Status < 0)
    return createStringError("'" + Command[0] + "' failed: " + Message);
  return Status ? make_error<LoggedError>() : Error::success();
}
