//===- BuildOptions.cpp - OpenCL's build options --------------------------===//

#include "weft/Driver/BuildOptions.h"
#include "weft/PTX/Options.h"
#include "weft/WorkGroup/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral FrontendFlags[] = {
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-single-precision-constant",
    "-cl-std=CL1.0",
    "-cl-std=CL1.1",
    "-cl-std=CL1.2",
    "-cl-std=CL2.0",
    "-cl-std=CL3.0",
    "-cl-uniform-work-group-size",
    "-cl-unsafe-math-optimizations",
    "-w",
};

/// These permit what Weft never does, or ask for what it always does.
static constexpr StringLiteral IgnoredFlags[] = {
    "-cl-kernel-arg-info",
    "-cl-no-signed-zeroes",
    "-cl-no-subgroup-ifp",
    "-cl-strict-aliasing",
    "-O1",
    "-O2",
    "-O3",
};

/// Whether \p Arg is one of the options that act after the front end.
static Expected<bool> applyLoweringOption(StringRef Arg,
                                          BuildOptions &Options) {
  if (Arg == "-cl-opt-disable" || Arg == "-O0") {
    Options.Optimize = false;
  } else if (Arg == "-g") {
    Options.Debug = true;
  } else if (Arg == "-weft-check") {
    Options.Check = true;
  } else if (Arg.consume_front("-weft-width=")) {
    if (!to_integer(Arg, Options.Width, 10) || !isPowerOf2_32(Options.Width) ||
        Options.Width > MaxForcedWidth)
      return createStringError("the width must be a power of two up to " +
                               Twine(MaxForcedWidth) + ", not '" + Arg + "'");
  } else if (Arg.consume_front("-weft-mapping=")) {
    if (Error Err = parseMappingOptions(Arg).takeError())
      return Err;
    Options.Mapping = Arg;
  } else {
    return false;
  }
  return true;
}

static bool isWarningOption(StringRef Arg) {
  return Arg.size() > 2 && Arg.starts_with("-W") && !Arg.contains(',');
}

Expected<BuildOptions> weft::parseBuildOptions(ArrayRef<std::string> Args) {
  BuildOptions Options;
  while (!Args.empty()) {
    StringRef Arg = Args.consume_front();
    Expected<bool> IsLowering = applyLoweringOption(Arg, Options);
    if (!IsLowering)
      return IsLowering.takeError();

    if (*IsLowering) {
      Options.LoweringArgs.push_back(Arg.str());
    } else if (is_contained({"-D", "-U", "-I"}, Arg.take_front(2))) {
      StringRef Value = Arg.drop_front(2);
      if (Value.empty() && !Args.empty())
        Value = Args.consume_front();
      if (Value.empty())
        return createStringError("the option '" + Arg + "' needs a value");
      Options.FrontendArgs.push_back(Arg.take_front(2).str());
      Options.FrontendArgs.push_back(Value.str());
    } else if (is_contained(FrontendFlags, Arg) || isWarningOption(Arg)) {
      Options.FrontendArgs.push_back(Arg.str());
    } else if (Arg == "-cl-denorms-are-zero") {
      Options.FrontendArgs.push_back("-fdenormal-fp-math=preserve-sign");
    } else if (Arg == "-weft-edge-groups") {
      Options.EdgeGroups = true;
    } else if (Arg == "-create-library") {
      Options.CreateLibrary = true;
    } else if (Arg == "-enable-link-options") {
      Options.EnableLinkOptions = true;
    } else if (!is_contained(IgnoredFlags, Arg)) {
      return createStringError("unknown build option '" + Arg + "'");
    }
  }
  if (Options.EnableLinkOptions && !Options.CreateLibrary)
    return createStringError("-enable-link-options needs -create-library");
  return Options;
}

std::vector<std::string> weft::splitBuildOptions(StringRef Text) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}
