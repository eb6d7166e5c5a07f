//===- Explanation.h - What `weft explain` says of a kernel -----*- C++ -*-===//

#ifndef WEFT_REPORT_EXPLANATION_H
#define WEFT_REPORT_EXPLANATION_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/JSON.h"
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class DiagnosticInfoOptimizationBase;
class DiagnosticLocation;
} // namespace llvm

namespace weft {

/// Line 0 means that the place is unknown.
struct SourcePlace {
  SourcePlace() = default;
  explicit SourcePlace(const llvm::DiagnosticLocation &Location);
  auto operator<=>(const SourcePlace &) const = default;

  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;
};

/// One remark of weft/IR/Remarks.h.
struct Finding {
  SourcePlace Place;
  /// The remark's name, such as "Access".
  std::string Kind;
  std::string Message;
  /// The remark's arguments, with their names in lower case.
  llvm::json::Object Facts;
  /// How many times the remark was made.
  unsigned Count = 1;

  llvm::StringRef getString(llvm::StringRef Fact) const {
    return Facts.getString(Fact).value_or("");
  }
  int64_t getInteger(llvm::StringRef Fact) const {
    return Facts.getInteger(Fact).value_or(0);
  }
};

struct Explanation {
  std::string Kernel;
  SourcePlace Place;
  /// A processor's name, or "sm_90".
  std::string Target;
  bool ForGPU = false;
  /// The local memory that the kernel declares.
  uint64_t LocalBytes = 0;
  /// Per thread. Only a GPU's driver can tell.
  std::optional<unsigned> Registers;
  /// In the source's order.
  std::vector<Finding> Findings;

  /// Records a remark, or counts it again if an equal one is there: passes copy
  /// instructions, and remark on each copy.
  void add(const llvm::DiagnosticInfoOptimizationBase &Remark);
};

/// Why \p F costs time and what to change, or nothing if it is no slow spot.
llvm::StringRef getAdvice(const Finding &F, bool ForGPU);

/// Prints the findings beside their source lines, and then the slow spots.
/// \p ReadSource gives a file's text, or nothing if it cannot be read.
void printExplanation(
    const Explanation &E,
    llvm::function_ref<llvm::StringRef(llvm::StringRef File)> ReadSource,
    llvm::raw_ostream &OS);

/// The versioned format that docs/explain.md describes.
llvm::json::Value toJSON(llvm::ArrayRef<Explanation> Kernels);

} // namespace weft

#endif // WEFT_REPORT_EXPLANATION_H
