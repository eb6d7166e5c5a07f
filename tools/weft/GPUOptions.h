//===- GPUOptions.h - The options that say how to make PTX ------*- C++ -*-===//

#ifndef WEFT_TOOLS_WEFT_GPUOPTIONS_H
#define WEFT_TOOLS_WEFT_GPUOPTIONS_H

#include "TargetOptions.h"
#include "weft/Frontend/BuildOptions.h"
#include "weft/Target/PTXOptions.h"
#include "llvm/Support/CommandLine.h"

namespace weft {

class GPUOptions {
public:
  explicit GPUOptions(llvm::cl::SubCommand &Command);

  bool isGiven() const;
  llvm::Expected<PTXOptions> get(const BuildOptions &Options,
                                 const TargetOptions &Machine) const;

private:
  llvm::cl::opt<std::string> Arch;
  enum Fact : unsigned {};
  llvm::cl::list<Fact> Facts;
};

} // namespace weft

#endif // WEFT_TOOLS_WEFT_GPUOPTIONS_H
