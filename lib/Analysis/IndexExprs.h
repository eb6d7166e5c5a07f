//===- IndexExprs.h - A kernel's integers as shared expressions -*- C++ -*-===//
//
// Value numbering for the footprint: two values get the same expression only if
// they are equal, so that a guard on one holds for the other. An expression has
// the operations of weft/footprint.h and ignores no-wrap flags.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_ANALYSIS_INDEXEXPRS_H
#define WEFT_LIB_ANALYSIS_INDEXEXPRS_H

#include "weft/Analysis/Footprint.h"
#include "weft/IR/Kernel.h"
#include "llvm/IR/Operator.h"

namespace weft {

/// Holds each term once.
class TermTable {
public:
  unsigned add(weft_term_op Op, unsigned Bits,
               llvm::ArrayRef<unsigned> Operands = {}, bool IsSigned = false);
  unsigned addConstant(unsigned Bits, uint64_t Value);
  /// A copy, since adding moves them.
  weft_term operator[](unsigned Index) const { return Terms[Index]; }
  unsigned size() const { return Terms.size(); }
  bool isConstant(unsigned Index, uint64_t Value) const;
  /// Whether the term has one value in a whole launch.
  bool isUniform(unsigned Index) const { return Uniform[Index]; }

private:
  std::vector<weft_term> Terms;
  std::vector<bool> Uniform;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, unsigned> Indices;
};

/// An integer, or one element of a vector of them.
using Scalar = std::pair<llvm::Value *, unsigned>;

/// Whether terms can hold the values, or the elements, of \p Ty.
bool isIndexType(const llvm::Type *Ty);

class IndexExprs : public TermTable {
public:
  explicit IndexExprs(const llvm::Function &Kernel)
      : DL(Kernel.getDataLayout()), Sig(getSignature(Kernel)) {}

  /// A pointer stands for its offset in the object that it is derived from.
  unsigned get(llvm::Value *V, unsigned Lane = 0);
  /// What is no plain arithmetic is a WEFT_TERM_ANY of its own. This gives the
  /// value behind one.
  Scalar getOpaque(unsigned Expr) const {
    return Opaque[(*this)[Expr].operands[0]];
  }

private:
  std::optional<unsigned> build(llvm::Value *V, unsigned Lane, unsigned Bits);
  unsigned ofCast(unsigned From, unsigned Bits, bool IsSigned);
  std::optional<unsigned> ofAddress(llvm::GEPOperator &GEP);
  std::optional<unsigned> ofMarker(llvm::CallInst &Call, unsigned Bits);
  std::optional<unsigned> ofStructParameter(llvm::LoadInst &Load, unsigned Lane,
                                            unsigned Bits);

  const llvm::DataLayout &DL;
  Signature Sig;
  llvm::DenseMap<Scalar, unsigned> Known;
  std::vector<Scalar> Opaque;
  unsigned Depth = 0;
};

} // namespace weft

#endif // WEFT_LIB_ANALYSIS_INDEXEXPRS_H
