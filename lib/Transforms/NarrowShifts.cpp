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

/// Moves the shift in `(char *)p + ((long)i << 2)` into the type. The lanes of
/// the index then need only 32 bits.
static void scaleByType(GetElementPtrInst &Address) {
  constexpr unsigned MaxAmount = 7;
  Value *Index;
  uint64_t Amount;
  if (!Address.getSourceElementType()->isIntegerTy(8) ||
      Address.getNumIndices() != 1 ||
      !match(Address.getOperand(1),
             m_Shl(m_Value(Index), m_ConstantInt(Amount))) ||
      !Index->getType()->isIntegerTy(64) ||
      !match(Index, m_ZExtOrSExt(m_Value())) || Amount > MaxAmount)
    return;
  // The product cannot overflow, so the flags hold as before.
  if (cast<CastInst>(Index)->getSrcTy()->getIntegerBitWidth() > 32)
    return;
  Type *Element = ArrayType::get(Address.getSourceElementType(), 1u << Amount);
  Address.setSourceElementType(Element);
  Address.setResultElementType(Element);
  Address.setOperand(1, Index);
}

void weft::narrowShifts(Function &F) {
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F)) {
    if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
      scaleByType(*Address);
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
