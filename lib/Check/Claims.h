//===- Claims.h - Accesses beyond the claimed footprint ---------*- C++ -*-===//
//
// A footprint that is too small lets launches overlap that must not, and
// nothing else would show why. So checked mode holds the compiler to it. Which
// buffer an access is in comes from its bounds, and not from the analysis.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CHECK_CLAIMS_H
#define WEFT_LIB_CHECK_CLAIMS_H

#include "Bounds.h"
#include "weft/Analysis/Footprint.h"

namespace weft {

class FootprintClaims {
public:
  /// Needs the kernel as yet uninstrumented.
  explicit FootprintClaims(llvm::Function &Kernel);

  const Footprint &getFootprint() const { return Claimed; }

  /// Reports before \p I if it is in a buffer, and beyond what the running
  /// group has claimed for it. \p Flags are weft_check_flag bits.
  void check(llvm::Instruction &I, unsigned Flags, const Bounds &Place,
             llvm::Value *Bytes, BoundsTracker &Tracker, CheckerCalls &Checker);

private:
  struct Claim {
    unsigned Index, Param;
    bool Writes;
  };
  Footprint Claimed;
  llvm::DenseMap<llvm::Instruction *, llvm::SmallVector<Claim, 1>> Claims;
};

} // namespace weft

#endif // WEFT_LIB_CHECK_CLAIMS_H
