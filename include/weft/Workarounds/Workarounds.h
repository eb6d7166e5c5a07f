//===- Workarounds.h - IR that LLVM 22 handles badly ------------*- C++ -*-===//

#ifndef WEFT_WORKAROUNDS_WORKAROUNDS_H
#define WEFT_WORKAROUNDS_WORKAROUNDS_H

#include "llvm/IR/Function.h"

namespace weft {

/// Where vectors of pointers with a common base are compared or subtracted,
/// LLVM 22's InstCombine gives a scalar GEP among their ancestors a vector
/// index. The verifier misses that, and the code generator crashes.
void compareAddressesAsIntegers(llvm::Function &F);

/// LLVM 22's InstCombine folds a select into the masked load that only it uses,
/// and puts the result where the select was, past any store between them. A
/// second use, which unpinMaskedLoads takes away again, prevents that.
void pinMaskedLoads(llvm::Function &F);
void unpinMaskedLoads(llvm::Function &F);

/// LLVM 22's x86 back end does this too, but if the value is truncated it
/// stores the whole of the wider element.
void scalarizeSingleLaneStores(llvm::Function &F);

/// A vector indexed by poison gives only poison, so the optimizer hoists such
/// an access out of its guard. But LLVM 22 then trusts the index to be in
/// range, and uses it to address the stack.
void freezeLaneIndices(llvm::Function &F);

/// The code generator's schedulers relate each access of a block to every
/// other, in cubic time at worst. They stop at a fence, and one for a single
/// thread emits no instruction.
void limitSchedulingWindows(llvm::Function &F);

} // namespace weft

#endif // WEFT_WORKAROUNDS_WORKAROUNDS_H
