//===- Command.h - One subcommand of weft -----------------------*- C++ -*-===//

#ifndef WEFT_TOOLS_WEFT_COMMAND_H
#define WEFT_TOOLS_WEFT_COMMAND_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace weft {

/// A subcommand's file defines one of these, ahead of its options, and Main.cpp
/// lists it. An error that it returns is printed, and the exit status is 1.
struct Command : llvm::cl::SubCommand {
  Command(llvm::StringRef Name, llvm::StringRef Description,
          llvm::Error (*Run)())
      : SubCommand(Name, Description), Run(Run) {}

  llvm::Error (*Run)();
};

extern Command CompileCommand;
extern Command DevicesCommand;
extern Command ExplainCommand;
extern Command PlanCommand;
extern Command RunCommand;

} // namespace weft

#endif // WEFT_TOOLS_WEFT_COMMAND_H
