//===- CommandLine.h - nvcc's options ---------------------------*- C++ -*-===//

#ifndef WEFT_TOOLS_WEFT_NVCC_COMMANDLINE_H
#define WEFT_TOOLS_WEFT_NVCC_COMMANDLINE_H

#include "weft/NVCC/Build.h"

namespace weft::nvcc {

struct CommandLine {
  Job Work;
  bool WantsHelp = false;
  bool WantsVersion = false;
  /// Runs the program once it is built.
  bool WantsRun = false;
  Arguments RunArgs;
};

llvm::Expected<CommandLine> parseCommandLine(llvm::ArrayRef<const char *> Args);

/// Fails unless the inputs exist and suit the goal.
llvm::Error checkInputs(const Job &Work);

void printHelp(llvm::raw_ostream &OS);

} // namespace weft::nvcc

#endif // WEFT_TOOLS_WEFT_NVCC_COMMANDLINE_H
