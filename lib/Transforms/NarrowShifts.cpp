//===- NarrowShifts.cpp - Sums of 32 bits in an upper word ----------------===//

#include "weft/Transforms/NarrowShifts.h"
#include "weft/Analysis/Addresses.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// The upper word of \p Wide, or null unless its lower word is plainly zero.
static Value *emitUpperWord(IRBuilderBase &B, Value *Wide) {
  Sum Parts = decompose(Wide, 64);
  if (Lo_32(Parts.Constant) || any_of(make_second_range(Parts.Terms), Lo_32))
    return nullptr;
  Value *Word = B.getInt32(Hi_32(Parts.Constant));
  for (auto [V, Factor] : Parts.Terms)
    Word = B.CreateAdd(B.CreateMul(B.CreateSExtOrTrunc(V, B.getInt32Ty()),
                                   B.getInt32(Hi_32(Factor))),
                       Word);
  return Word;
}

void weft::narrowShifts(Function &F) {
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F)) {
    Value *Wide;
    uint64_t Amount;
    if (!I.getType()->isIntegerTy(64) ||
        !match(&I, m_AShr(m_Value(Wide), m_ConstantInt(Amount))) || Amount > 32)
      continue;
    IRBuilder<> B(&I);
    if (Value *Word = emitUpperWord(B, Wide)) {
      I.replaceAllUsesWith(
          B.CreateShl(B.CreateSExt(Word, I.getType()), 32 - Amount));
      Replaced.push_back(&I);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
}
