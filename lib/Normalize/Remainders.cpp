//===- Remainders.cpp - Remainders that an optimizer took apart -----------===//
//
// For a target that has no instruction for both, LLVM computes a remainder from
// its quotient. Nothing then shows that it is small, or that it repeats.
//
//===----------------------------------------------------------------------===//

#include "weft/Normalize/Stages.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

/// Weft lets a division by zero give some value, and zero times that is zero.
static Value *emitRemainder(IRBuilderBase &B, BinaryOperator &Quotient) {
  Value *X = Quotient.getOperand(0), *Y = Quotient.getOperand(1);
  Value *Rest = Quotient.getOpcode() == Instruction::SDiv ? B.CreateSRem(X, Y)
                                                          : B.CreateURem(X, Y);
  return isa<ConstantInt>(Y) && !match(Y, m_Zero())
             ? Rest
             : B.CreateSelect(B.CreateIsNull(Y), X, Rest);
}

/// `(n + 15) / 16 * 16` rounds, and is better left as it is.
static bool isTakenFromDividend(const Instruction &Product, const Value *X) {
  return any_of(Product.users(), [&](const User *U) {
    return match(U, m_CombineOr(m_Sub(m_Specific(X), m_Value()),
                                m_c_Add(m_Specific(X), m_Value())));
  });
}

/// Rewrites the products of \p Quotient and its divisor, or that negated.
static void restoreFrom(BinaryOperator &Quotient) {
  Value *X = Quotient.getOperand(0), *Y = Quotient.getOperand(1);
  for (User *U : SmallSetVector<User *, 4>(from_range, Quotient.users())) {
    Value *Factor;
    if (!match(U, m_c_Mul(m_Specific(&Quotient), m_Value(Factor))) ||
        (Factor != Y && !(isa<ConstantInt>(Y) &&
                          Factor == ConstantExpr::getNeg(cast<Constant>(Y)))))
      continue;
    auto *Product = cast<Instruction>(U);
    if (!isTakenFromDividend(*Product, X))
      continue;
    IRBuilder<> B(Product);
    Value *Rest = emitRemainder(B, Quotient);
    Product->replaceAllUsesWith(Factor == Y ? B.CreateSub(X, Rest)
                                            : B.CreateSub(Rest, X));
    Product->eraseFromParent();
  }
}

void weft::restoreRemainders(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (match(&I, m_IDiv(m_Value(), m_Value())) && I.getType()->isIntegerTy())
        restoreFrom(cast<BinaryOperator>(I));
}
