//===- ImageOptions.h - The formats and samplers of a launch ----*- C++ -*-===//

#ifndef WEFT_TOOLS_WEFT_IMAGEOPTIONS_H
#define WEFT_TOOLS_WEFT_IMAGEOPTIONS_H

#include "weft/IR/Kernel.h"
#include "llvm/Support/CommandLine.h"

namespace weft {

class ImageOptions {
public:
  explicit ImageOptions(llvm::cl::SubCommand &Sub);

  /// Makes the formats and samplers of \p Kernels constants, as a launch does:
  /// those that were given, and the usual ones otherwise.
  llvm::Error assume(llvm::ArrayRef<llvm::Function *> Kernels) const;

private:
  llvm::cl::list<std::string> Settings;
};

} // namespace weft

#endif // WEFT_TOOLS_WEFT_IMAGEOPTIONS_H
