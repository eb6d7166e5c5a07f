//===- TargetOptions.h - What to compile for --------------------*- C++ -*-===//

#ifndef WEFT_TOOLS_WEFT_TARGETOPTIONS_H
#define WEFT_TOOLS_WEFT_TARGETOPTIONS_H

#include "weft/Frontend/BuildOptions.h"
#include "weft/Target/CPUOptions.h"
#include "llvm/Support/CommandLine.h"

namespace weft {

/// What subcommands that launch nothing are told of the machine and the launch.
class TargetOptions {
public:
  explicit TargetOptions(llvm::cl::SubCommand &Command);

  llvm::Expected<CPUOptions> getCPUOptions(const BuildOptions &Options) const;
  llvm::Expected<std::optional<Size3>> getLocalSize() const;
  bool namesProcessor() const {
    return !Triple.empty() || !CPU.empty() || !Features.empty();
  }

private:
  llvm::cl::opt<std::string> LocalSize, Triple, CPU, Features;
};

} // namespace weft

#endif // WEFT_TOOLS_WEFT_TARGETOPTIONS_H
