//===- BuildOptions.h - OpenCL's build options ------------------*- C++ -*-===//

#ifndef WEFT_FRONTEND_BUILDOPTIONS_H
#define WEFT_FRONTEND_BUILDOPTIONS_H

#include "weft/Target/PassControls.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace weft {

struct BuildOptions {
  /// What Clang is given: macros, folders, the language version, warnings.
  std::vector<std::string> FrontendArgs;
  /// The options that set the fields below. A program binary keeps them.
  std::vector<std::string> LoweringArgs;

  unsigned Width = 0;
  /// The CPU's plan, or empty to leave the choice to Weft.
  std::string Plan;
  /// The GPU's work mapping, or empty for the default.
  std::string Mapping;
  bool Optimize = true;
  bool Debug = false;
  bool Check = false;
  /// PrintAfter is not among those options.
  PassControls Controls;

  /// The last group may be smaller, whatever the language version.
  bool EdgeGroups = false;
  /// The values of SPIR-V's specialization constants, by their ids.
  std::map<uint32_t, std::string> Constants;
  bool CreateLibrary = false;
  bool EnableLinkOptions = false;
};

/// Refuses any option that is not known, and names it.
llvm::Expected<BuildOptions>
parseBuildOptions(llvm::ArrayRef<std::string> Args);

/// Splits \p Text at white space, except within double quotes, a character
/// constant, or single quotes around a whole word. docs/opencl.md has examples.
/// A double quote that is not closed becomes a last word of its own, which
/// parseBuildOptions refuses.
std::vector<std::string> splitBuildOptions(llvm::StringRef Text);

} // namespace weft

#endif // WEFT_FRONTEND_BUILDOPTIONS_H
