//===- ExtendedBits.cpp - Vectors of floats' bits, made into longs --------===//
//
// If only a low lane of such a vector is used in the end, LLVM 22's x86 back
// end narrows the extension to a node that it cannot select for AVX-512. It
// cannot tell which lanes of an opaque value are used.
//
// Reproducer: test/Fuzz/Inputs/reduced/one_lane_of_extended_bits.cl
//
//===----------------------------------------------------------------------===//

#include "weft/Transforms/Building.h"
#include "weft/Workarounds/Workarounds.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

void weft::hideExtendedBits(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<ZExtInst, SExtInst>(I) || !I.getType()->isVectorTy() ||
        !I.getType()->isIntOrIntVectorTy(64))
      continue;
    Value *Bits;
    match(I.getOperand(0), m_TruncOrSelf(m_Value(Bits)));
    if (!isa<BitCastInst>(Bits) || !Bits->getType()->isIntOrIntVectorTy(32))
      continue;
    IRBuilder<> B(&I);
    I.replaceAllUsesWith(createOpaque(B, B.Insert(I.clone())));
    I.eraseFromParent();
  }
}
