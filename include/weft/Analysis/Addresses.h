//===- Addresses.h - Addresses as sums of terms -----------------*- C++ -*-===//
//
// Within a small object the low 32 bits decide an address, so extensions and
// wrapping indices are no obstacle to taking it apart there.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_ANALYSIS_ADDRESSES_H
#define WEFT_ANALYSIS_ADDRESSES_H

#include "llvm/Analysis/LoopInfo.h"

namespace weft {

/// Values times constants, plus a constant. Narrow values are sign-extended.
struct Sum {
  /// Of a pointer, the first is the pointer that it starts from.
  llvm::SmallVector<std::pair<llvm::Value *, int64_t>, 4> Terms;
  int64_t Constant = 0;
  /// Narrow values that are zero-extended. Only decomposeAccessed finds any.
  llvm::SmallVector<std::pair<llvm::Value *, int64_t>, 0> UnsignedTerms;

  bool hasTermsOf(const Sum &Other) const;
};

/// Takes \p V, an integer or a pointer, apart. The sum is right in its low
/// \p Bits bits.
Sum decompose(llvm::Value *V, unsigned Bits);

/// Takes all 64 bits of the address of a load or store apart, through narrow
/// arithmetic too where a flag says that it does not wrap. The flags hold once
/// \p Access has run, since its address was not poison.
Sum decomposeAccessed(llvm::Instruction &Access);

/// Whether \p V is a pointer, or an integer of at least \p Bits bits.
bool hasBits(const llvm::Value *V, unsigned Bits);

/// What each iteration of \p L adds to \p V, if that is one of its counters.
std::optional<Sum> getIncrement(llvm::Value *V, const llvm::Loop *L,
                                unsigned Bits);

/// The bytes by which each iteration of \p L moves an address, if constant.
std::optional<int64_t> getWalk(const Sum &Address, const llvm::Loop &L,
                               unsigned Bits);

} // namespace weft

#endif // WEFT_ANALYSIS_ADDRESSES_H
