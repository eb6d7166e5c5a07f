//===- Shuffles.cpp - Shuffles by a mask that is no constant --------------===//
//
// `shuffle(v, mask)` is a chain that picks each element of v by one of the
// mask. The code generator makes one instruction of that, but only if it sees
// all of it in one block, and LICM takes the elements of a fixed mask out of
// the loop.
//
//===----------------------------------------------------------------------===//

#include "weft/CPU/Late/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// The instructions that make \p Index of one element of a vector, from the
/// last to the first. Empty if it is no such index.
static SmallVector<Instruction *, 4> findChain(Value *Index) {
  SmallVector<Instruction *, 4> Chain;
  while (match(Index, m_CombineOr(m_ZExt(m_Value()),
                                  m_And(m_Value(), m_ConstantInt())))) {
    Chain.push_back(cast<Instruction>(Index));
    Index = Chain.back()->getOperand(0);
  }
  if (!match(Index, m_ExtractElt(m_Value(), m_ConstantInt())))
    return {};
  Chain.push_back(cast<Instruction>(Index));
  return Chain;
}

void weft::sinkShuffleIndices(Function &Entry) {
  for (Instruction &I : instructions(Entry)) {
    if (!isa<ExtractElementInst>(I) || !I.hasOneUse() ||
        !isa<InsertElementInst>(I.user_back()))
      continue;
    Use *Next = &I.getOperandUse(1);
    auto Chain = findChain(*Next);
    if (Chain.empty() || Chain.back()->getParent() == I.getParent())
      continue;
    for (Instruction *Link : Chain) {
      Instruction *Copy = Link->clone();
      Copy->insertBefore(cast<Instruction>(Next->getUser())->getIterator());
      Next->set(Copy);
      Next = &Copy->getOperandUse(0);
    }
  }
}
