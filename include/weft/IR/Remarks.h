//===- Remarks.h - What the pipelines say of their decisions ----*- C++ -*-===//
//
// Each function emits one optimization remark of the pass "weft", at the source
// line of an instruction, and does nothing unless such remarks are wanted. The
// names of the remarks and of their arguments are a format that `weft explain`
// and users' tools read: docs/explain.md lists them.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_IR_REMARKS_H
#define WEFT_IR_REMARKS_H

#include "llvm/IR/Instructions.h"
#include <optional>

namespace weft {

/// Lets a pass skip work that only a remark needs.
bool wantsRemarks(const llvm::Function &F);

struct RegionRemark {
  unsigned Index = 0;
  /// One step runs Rows rows of Vectors vectors of Width items each.
  unsigned Width = 1, Vectors = 1, Rows = 1;
  /// The loops, outermost first, in words: "y, x", or "the kernel's loop, x".
  std::string Order;
  /// Completes "because ...".
  std::string Reason;
};
/// \p Start is the barrier that opens the region, or its first instruction.
void remarkRegion(const llvm::Instruction &Start, const RegionRemark &Region);

enum class ContextHome { Uniform, Recomputed, PerItem };
/// \p Def crosses a barrier. \p Bytes is the size of one copy.
void remarkContext(const llvm::Instruction &Def, ContextHome Home,
                   uint64_t Bytes);

enum class BranchKind {
  Uniform,
  /// Both sides run, under masks on the CPU.
  Divergent,
  /// The exit of a loop that runs until its last lane leaves.
  DivergentLoop,
  /// A guard that became a bound of the item loops.
  Bound,
};
void remarkBranch(const llvm::Instruction &Branch, BranchKind Kind);

/// \p Access is a load, store or atomic. \p Stride is the distance in bytes
/// between neighbouring lanes' addresses, if it is constant. On a GPU, \p
/// Segments is how many 128-byte segments of global memory a warp touches.
void remarkAccess(const llvm::Instruction &Access,
                  std::optional<int64_t> Stride, unsigned Segments = 0);

/// \p I, a call as a rule, runs once for each active lane.
void remarkSerialCall(const llvm::Instruction &I);

/// How a GPU's threads take \p Kernel's items. \p Reason may be empty.
void remarkMapping(const llvm::Function &Kernel, llvm::StringRef Mapping,
                   const llvm::Twine &Reason);

} // namespace weft

#endif // WEFT_IR_REMARKS_H
