//===- Accesses.h - How the lanes of a step reach memory --------*- C++ -*-===//

#ifndef WEFT_CPU_PLAN_ACCESSES_H
#define WEFT_CPU_PLAN_ACCESSES_H

#include "weft/Analysis/Shapes.h"

namespace weft {

struct Access {
  enum Pattern {
    /// One address for all lanes.
    Uniform,
    /// Neighbouring elements, upwards or downwards.
    Contiguous,
    /// A constant number of bytes apart.
    Strided,
    /// Likely uniform or contiguous, but it takes a test at run time.
    Guessed,
    Gather,
    /// One lane at a time: atomic, volatile, or of a type that has no vector.
    PerLane,
  };
  Pattern Kind = Gather;
  /// Bytes from one lane to the next. A gather has a guess here, or 0.
  int64_t Step = 0;
  /// The bytes of one element.
  unsigned Size = 0;
  /// The small object that is accessed, if there is one. An inactive lane's
  /// address is right only modulo 2^32, and this gives the rest.
  llvm::Value *Object = nullptr;

  bool operator==(const Access &) const = default;
  bool isProved() const { return Kind <= Strided; }
  /// Whether the lanes lie so close that it pays to move the gaps as well.
  bool isDense(unsigned Members) const;
  /// Whether this gather would be dense if its guessed step held.
  bool isLikelyDense(unsigned Members) const;
};

llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Access &A);

/// Classifies a load or store along the first axis of \p S.
Access classifyAccess(llvm::Instruction &I, const Shapes &S);

/// Loads, or stores, of neighbouring elements that can be done as one: the
/// fields of a struct, or the components of a vector.
struct AccessGroup {
  /// By element. Only a dense strided group has gaps, which are null.
  llvm::SmallVector<llvm::Instruction *, 4> Members;
  /// Where all of them are done: at the first load, or the last store.
  llvm::Instruction *Leader = nullptr;
  /// If not 0, a gather such as `a[id / 8 * n + id % 8]` falls into pieces of
  /// this many lanes. Those of a piece are adjacent, or all load the same.
  unsigned PieceLanes = 0;
  bool HasUniformPieces = false;

  unsigned size() const { return Members.size() - count(Members, nullptr); }
};

/// The groups that a function's strided accesses and gathers fall into.
class AccessGroups {
public:
  AccessGroups(llvm::Function &F, const Shapes &S);
  /// An access that has no partners gets a group of its own.
  AccessGroup operator[](llvm::Instruction &I) const;

private:
  void findInBlock(llvm::BasicBlock &BB, const Shapes &S);
  void findPieces(llvm::Function &F, const Shapes &S);

  std::vector<AccessGroup> Groups;
  llvm::DenseMap<const llvm::Instruction *, unsigned> Indices;
};

} // namespace weft

#endif // WEFT_CPU_PLAN_ACCESSES_H
