//===- OverlapTests.cpp - Tests that LLVM put before loops ----------------===//
//
// For addresses within their buffers these answers are the only ones. For
// others they hold if the buffers lie far from each other and from the end of
// memory, as they may.
//
//===----------------------------------------------------------------------===//

#include "weft/Transforms/OverlapTests.h"
#include "weft/Analysis/Addresses.h"
#include "weft/Analysis/Objects.h"
#include "weft/IR/Kernel.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

static Argument *getBuffer(Value *Address) {
  auto *Arg = Address->getType()->isPointerTy()
                  ? dyn_cast_or_null<Argument>(getObject(Address))
                  : nullptr;
  return Arg && getParamKind(*Arg) == WEFT_PARAM_GLOBAL ? Arg : nullptr;
}

/// `a + i < b + l && b + k < a + j`
static bool isOverlapTest(Instruction &I) {
  Value *StartOfA, *EndOfA, *StartOfB, *EndOfB;
  auto IsBelow = [](Value *&X, Value *&Y) {
    return m_SpecificICmp(ICmpInst::ICMP_ULT, m_Value(X), m_Value(Y));
  };
  if (!match(&I, m_LogicalAnd(IsBelow(StartOfA, EndOfB),
                              IsBelow(StartOfB, EndOfA))))
    return false;
  Argument *A = getBuffer(StartOfA), *B = getBuffer(StartOfB);
  if (!A || !B || A == B || getBuffer(EndOfA) != A || getBuffer(EndOfB) != B)
    return false;
  // Buffers that are only read may still be the same.
  Signature Sig = getSignature(*I.getFunction());
  return !(Sig.Params[A->getArgNo()].Flags & Sig.Params[B->getArgNo()].Flags &
           WEFT_PARAM_NEVER_WRITTEN);
}

/// `a + i > a + i + 800`
static bool isWrapTest(Instruction &I) {
  Value *Start, *End;
  if (!match(&I, m_SpecificICmp(ICmpInst::ICMP_UGT, m_Value(Start),
                                m_Value(End))) ||
      !getBuffer(Start))
    return false;
  Sum From = decompose(Start, 64), To = decompose(End, 64);
  return From.hasTermsOf(To) &&
         isUInt<31>(uint64_t(To.Constant) - From.Constant);
}

bool weft::foldOverlapTests(Function &Kernel) {
  bool Changed = false;
  for (Instruction &I : instructions(Kernel))
    if (isOverlapTest(I) || isWrapTest(I)) {
      I.replaceAllUsesWith(ConstantInt::getFalse(I.getType()));
      Changed = true;
    }
  return Changed;
}
