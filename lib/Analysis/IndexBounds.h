//===- IndexBounds.h - Terms that bound a kernel's integers -----*- C++ -*-===//
//
// Turns an expression into a term that holds every value it has under some path
// condition. Each comparison narrows the expression that it names, wherever
// that occurs. In
//
//   int i = y * n + x;
//   if (y > 0) a[i - n] = 0;
//
// it is the y within i that starts at 1. Nothing is computed here, since sizes
// and arguments are known only at launch. That is also when wrapping shows.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_ANALYSIS_INDEXBOUNDS_H
#define WEFT_LIB_ANALYSIS_INDEXBOUNDS_H

#include "PathConditions.h"

namespace weft {

class IndexBounds {
public:
  explicit IndexBounds(llvm::Function &Kernel)
      : DT(Kernel), Exprs(Kernel), Paths(Kernel, DT, Exprs) {}

  /// The offsets in its object that \p Pointer has where \p At runs, or nothing
  /// if that never does.
  std::optional<unsigned> getOffset(llvm::Value *Pointer,
                                    const llvm::Instruction &At);
  const TermTable &getTerms() const { return Terms; }
  /// If the term depends on something unknown, completes "because ...".
  llvm::StringRef getUnknown(unsigned Term) const {
    return Unknowns.lookup(Term);
  }

private:
  using Condition = const PathCondition *;
  /// The operands of a WEFT_TERM_LATER. Without a test that ends its loop, an
  /// induction variable has no `Sums`.
  struct Induction {
    unsigned Start, Increment;
    std::optional<unsigned> Sums;
  };

  unsigned add(weft_term_op Op, unsigned Bits,
               llvm::ArrayRef<unsigned> Operands, bool IsSigned = false);
  unsigned addUnknown(unsigned Bits, llvm::StringRef Why);
  unsigned unite(unsigned A, unsigned B);
  unsigned narrow(unsigned Term, llvm::CmpInst::Predicate Relation,
                  unsigned Other);
  unsigned constrain(unsigned Term, unsigned Expr, Condition Known);
  std::optional<unsigned> getWitness(Condition Known);
  unsigned when(unsigned Term, Condition Known);

  unsigned bound(unsigned Expr, Condition Known);
  unsigned boundOpaque(unsigned Expr);
  unsigned boundInstruction(llvm::Instruction &I, unsigned Lane, unsigned Bits);
  unsigned boundPhi(llvm::PHINode &Phi, unsigned Lane, unsigned Bits);
  std::optional<Induction> findInduction(llvm::PHINode &Phi, unsigned Lane);

  llvm::DominatorTree DT;
  IndexExprs Exprs;
  PathConditions Paths;
  TermTable Terms;
  llvm::DenseMap<unsigned, llvm::StringRef> Unknowns;
  llvm::DenseMap<std::pair<unsigned, Condition>, unsigned> Bounds;
  llvm::DenseMap<unsigned, unsigned> OpaqueBounds;
  llvm::DenseMap<Condition, std::optional<unsigned>> Witnesses;
  unsigned Depth = 0;
};

} // namespace weft

#endif // WEFT_LIB_ANALYSIS_INDEXBOUNDS_H
