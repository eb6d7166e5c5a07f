//===- WrappingIndices.cpp - Index arithmetic that must stay narrow -------===//
//
// Two passes of NVPTX's code generator redo an index's narrow arithmetic in 64
// bits, which is right only if it does not wrap. In LLVM 22 both go too far:
//
//  - SeparateConstOffsetFromGEP takes `inbounds` to mean that an index is not
//    negative, and so reads `p[(short)(i + 32765)]` past 32767.
//  - StraightLineStrengthReduce computes `p + sext(j)` from `p + sext(i)` by
//    adding `sext(j - i)`.
//
// Neither looks through a `freeze`, which costs no instruction. shareAddresses
// has already done what is safe of their work.
//
// Reproducer: test/PTX/wrapping-indices.cl
//
//===----------------------------------------------------------------------===//

#include "weft/Workarounds/Workarounds.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// What the first pass searches for a constant.
static bool isSum(const Instruction &I) {
  return is_contained<unsigned>(
      {Instruction::Add, Instruction::Sub, Instruction::Or, Instruction::Xor},
      I.getOpcode());
}

void weft::hideWrappingIndices(Function &F) {
  SmallVector<Use *> Parts;
  for (Instruction &I : instructions(F)) {
    auto *GEP = dyn_cast<GetElementPtrInst>(&I);
    if (!GEP || GEP->getType()->isVectorTy())
      continue;
    Type *Wide = F.getDataLayout().getIndexType(GEP->getType());
    for (Use &Index : GEP->indices()) {
      if (isa<Constant>(Index))
        continue;
      Index = IRBuilder<>(GEP).CreateSExtOrTrunc(Index, Wide);
      Parts.push_back(&Index);
    }
  }

  SmallPtrSet<Instruction *, 16> Seen;
  while (!Parts.empty()) {
    Use &Part = *Parts.pop_back_val();
    auto *I = dyn_cast<Instruction>(Part);
    if (isa<SExtInst, ZExtInst>(Part))
      Part = IRBuilder<>(cast<Instruction>(Part.getUser())).CreateFreeze(I);
    else if (I && isSum(*I) && Seen.insert(I).second)
      append_range(Parts, make_pointer_range(I->operands()));
  }
}
