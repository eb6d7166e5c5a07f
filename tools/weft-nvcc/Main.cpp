//===- Main.cpp - The weft-nvcc command -----------------------------------===//

#include "CommandLine.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/JIT/Isolation.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

static int fail(Error Err) {
  handleAllErrors(
      std::move(Err), [](const LoggedError &) {},
      [](const ErrorInfoBase &Info) {
        errs() << "weft-nvcc: error: " << Info.message() << '\n';
      });
  return 1;
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  Expected<CommandLine> Line = parseCommandLine({Argv + 1, Argv + Argc});
  if (!Line)
    return fail(Line.takeError());
  if (Line->WantsHelp) {
    printHelp(outs());
    return 0;
  }
  if (Line->WantsVersion) {
    // CMake looks for nvcc's name, and makefiles for the release.
    outs() << "weft-nvcc " WEFT_VERSION
              ", in place of nvcc: NVIDIA (R) Cuda compiler driver\n"
              "Cuda compilation tools, release 12.0, V12.0.0\n";
    return 0;
  }

  if (Line->Work.Verbose)
    describeToolkit(errs());
  if (Error Err = checkInputs(Line->Work))
    return fail(std::move(Err));
  if (Error Err = runIsolated([&] { return build(Line->Work); }))
    return fail(std::move(Err));
  if (!Line->WantsRun)
    return 0;
  std::string Program = Line->Work.Output.empty() ? "a.out" : Line->Work.Output;
  SmallVector<StringRef> Args = {Program};
  append_range(Args, Line->RunArgs);
  return sys::ExecuteAndWait(Program, Args);
}
