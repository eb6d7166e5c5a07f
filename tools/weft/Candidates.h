//===- Candidates.h - A kernel's plans, for weft explain --------*- C++ -*-===//

#ifndef WEFT_TOOLS_WEFT_CANDIDATES_H
#define WEFT_TOOLS_WEFT_CANDIDATES_H

#include "SourceOptions.h"
#include "weft/JIT/Tuning.h"
#include "weft/weft.h"
#include "llvm/Support/JSON.h"

namespace weft {

struct CandidateList {
  std::vector<MeasuredPlan> Plans;
  /// Completes "because ...". Empty if the plans have been measured.
  std::string ReasonNotToMeasure;

  void print(llvm::raw_ostream &OS) const;
  llvm::json::Value toJSON() const;
};

/// The plans that the CPU pipeline has noted in \p M.
CandidateList predictCandidates(const llvm::Module &M);

struct MeasuredKernel {
  std::string Name;
  LaunchKnowledge Assumed;
  CandidateList Candidates;
};

/// Launches a kernel of \p Input as `weft run` would, until it is tuned.
llvm::Expected<MeasuredKernel>
measureCandidates(SourceOptions &Input, llvm::StringRef KernelName,
                  const weft_range &Range, std::vector<std::string> Settings);

} // namespace weft

#endif // WEFT_TOOLS_WEFT_CANDIDATES_H
