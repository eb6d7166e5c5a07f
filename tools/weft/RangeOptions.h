//===- RangeOptions.h - The options that give an NDRange --------*- C++ -*-===//

#ifndef WEFT_TOOLS_WEFT_RANGEOPTIONS_H
#define WEFT_TOOLS_WEFT_RANGEOPTIONS_H

#include "weft/weft.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace weft {

class RangeOptions {
public:
  explicit RangeOptions(llvm::cl::SubCommand &Command);

  llvm::Expected<weft_range> get() const;

private:
  llvm::cl::opt<std::string> GlobalSize, LocalSize, Offset;
};

} // namespace weft

#endif // WEFT_TOOLS_WEFT_RANGEOPTIONS_H
