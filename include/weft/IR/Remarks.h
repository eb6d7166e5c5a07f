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
  /// The item loops, outermost first: "y x".
  std::string Order;
  /// Completes "because ...".
  std::string Reason;
};
/// \p At is the barrier that opens the region, if there is one.
void remarkRegion(const llvm::Function &F, const llvm::DebugLoc &At,
                  const RegionRemark &Region);

enum class ContextHome { Uniform, Recomputed, PerItem };
/// \p Defs cross barriers, taking turns in one home of \p Bytes.
void remarkContext(llvm::ArrayRef<const llvm::Instruction *> Defs,
                   ContextHome Home, uint64_t Bytes);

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

struct AccessRemark {
  /// The bytes between neighbouring lanes' addresses, if they are constant.
  std::optional<int64_t> Stride;
  /// On a GPU, the 128-byte segments of global memory that a warp touches.
  unsigned Segments = 0;
  /// What one item moves, if this stands for several neighbouring accesses.
  unsigned Bytes = 0;
  /// The stride is a guess, which the code tests.
  bool Tested = false;
  /// Without a stride: there is one, but it is known only at run time.
  bool Spaced = false;
  /// Without a stride: the lanes pick from the elements of a few vectors.
  bool Permuted = false;
  /// Without a stride: this many lanes at a time are moved together.
  unsigned PieceLanes = 0;
};
/// \p I is a load, a store or an atomic.
void remarkAccess(const llvm::Instruction &I, const AccessRemark &Access);

struct ImageRemark {
  /// 0 if the code tests the format as it runs.
  unsigned PixelBytes = 0;
  /// "nearest", "linear" or "any". A write has none.
  llvm::StringRef Filter;
};
/// \p I is an access of weft/IR/Images.h.
void remarkImage(const llvm::Instruction &I, const ImageRemark &Image);

/// \p I, a call as a rule, runs once for each active lane.
void remarkSerialCall(const llvm::Instruction &I);

struct FootprintRemark {
  llvm::StringRef Buffer;
  bool Writes;
  /// In bytes, as an expression.
  llvm::StringRef Offset;
  /// If the offset has no bound, completes "because ...".
  llvm::StringRef WhyAnywhere;
};
void remarkFootprint(const llvm::Instruction &I, const FootprintRemark &Access);
/// Launches of \p Kernel overlap no others.
void remarkRunsAlone(const llvm::Function &Kernel, llvm::StringRef Reason);

/// How a GPU's threads take \p Kernel's items. \p Reason may be empty.
void remarkMapping(const llvm::Function &Kernel, llvm::StringRef Mapping,
                   const llvm::Twine &Reason);

} // namespace weft

#endif // WEFT_IR_REMARKS_H
