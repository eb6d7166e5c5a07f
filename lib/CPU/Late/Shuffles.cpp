//===- Shuffles.cpp - Shuffles by a mask that is no constant --------------===//
//
// `shuffle(v, mask)` is a chain that picks each element of v by some bits of
// one of the mask. The code generator makes one instruction of that, but only
// if each index comes straight from one vector, in the same block.
//
//===----------------------------------------------------------------------===//

#include "weft/CPU/Late/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

void weft::sinkShuffleIndices(Function &Entry) {
  for (BasicBlock &Block : Entry) {
    // For each mask, and the bits of it that count.
    SmallDenseMap<std::pair<Value *, uint64_t>, Value *> Indices;
    for (Instruction &I : Block) {
      Value *Mask;
      uint64_t Element, Bits;
      auto Index = m_And(m_ExtractElt(m_Value(Mask), m_ConstantInt(Element)),
                         m_ConstantInt(Bits));
      if (!match(&I, m_OneUse(m_ExtractElt(m_Value(), m_ZExtOrSelf(Index)))) ||
          !isa<InsertElementInst>(I.user_back()))
        continue;
      IRBuilder<> B(&I);
      Value *&All = Indices[{Mask, Bits}];
      // Frozen, so that weft-freeze-lane-indices leaves the indices alone.
      if (!All)
        All = B.CreateAnd(B.CreateFreeze(Mask), Bits);
      I.setOperand(1, B.CreateExtractElement(All, Element));
    }
  }
}
