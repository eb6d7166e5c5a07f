//===- Footprint.h - The bytes that a box of items may touch ----*- C++ -*-===//
//
// A weft_footprint while it is in the compiler. weft/footprint.h says what it
// means.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_ANALYSIS_FOOTPRINT_H
#define WEFT_ANALYSIS_FOOTPRINT_H

#include "weft/footprint.h"
#include "llvm/IR/Instruction.h"
#include <string>
#include <vector>

namespace weft {

struct Footprint {
  struct Access : weft_access {
    /// The instructions that it stands for.
    llvm::SmallVector<llvm::Instruction *, 1> Sites;
    /// If it may be anywhere in its buffer, completes "because ...".
    llvm::StringRef WhyAnywhere;
  };

  /// A weft_footprint, with its terms and accesses behind it.
  std::string encode() const;

  /// weft_footprint_flag bits.
  unsigned Flags = 0;
  /// With WEFT_FOOTPRINT_RUNS_ALONE, completes "because ...".
  llvm::StringRef WhyAlone;
  std::vector<weft_term> Terms;
  std::vector<Access> Accesses;
};

/// How many of \p Term's operands are other terms.
unsigned countOperands(const weft_term &Term);

/// Keeps a footprint in a kernel's attributes, while its body is transformed.
/// setSignature drops it.
void recordFootprint(llvm::Function &Kernel, const Footprint &Bytes);
/// The encoded footprint, or nothing if none was recorded.
std::string getRecordedFootprint(const llvm::Function &Kernel);

/// An offset for a reader, in the names of \p Kernel and without its guards.
std::string describeOffset(const Footprint &Bytes, const weft_access &Access,
                           const llvm::Function &Kernel);

} // namespace weft

#endif // WEFT_ANALYSIS_FOOTPRINT_H
