//===- Main.cpp - The weft command ----------------------------------------===//

#include "Command.h"
#include "OutputFiles.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/weft.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;
using namespace weft;

static Command *const Commands[] = {
    &CompileCommand, &DevicesCommand, &ExplainCommand,
    &PlanCommand,    &RunCommand,
};

static Error runChosenCommand() {
  for (Command *C : Commands)
    if (*C)
      return C->Run();
  return createStringError("no subcommand was given; try 'weft --help'");
}

int main(int Argc, char **Argv) {
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "weft " << weft_version() << " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  // The LLVM library brings thousands of options of its own.
  cl::HideUnrelatedOptions(ArrayRef<const cl::OptionCategory *>());
  cl::ParseCommandLineOptions(
      Argc, Argv, "Compiles and runs work-item kernels on CPUs and GPUs.\n");

  Error Err = runChosenCommand();
  Err = joinErrors(std::move(Err), flushStandardOutput());
  if (!Err)
    return 0;
  logError(std::move(Err), errs());
  return 1;
}
