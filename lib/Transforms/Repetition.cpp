//===- Repetition.cpp - Whether one loop repeats the body of another ------===//

#include "Repetition.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace weft;

Repetition::~Repetition() {
  for (Instruction *Copy : reverse(Copies))
    Copy->eraseFromParent();
}

bool Repetition::areEqual(Value *A, Value *B) const {
  return A == B ||
         (A->getType() == B->getType() && SE.isSCEVable(A->getType()) &&
          SE.getSCEV(A) == SE.getSCEV(B));
}

bool Repetition::doesSame(Instruction &Own, Instruction &Copy) const {
  if (!Own.isSameOperationAs(&Copy) ||
      (isa<FPMathOperator>(Own) &&
       (Copy.getFastMathFlags() & Own.getFastMathFlags()) !=
           Copy.getFastMathFlags()))
    return false;
  auto AreEqual = [&](Value *A, Value *B) { return areEqual(A, B); };
  auto Operands = to_vector(Copy.operand_values());
  if (equal(Own.operand_values(), Operands, AreEqual))
    return true;
  if (!Copy.isCommutative())
    return false;
  std::swap(Operands[0], Operands[1]);
  return equal(Own.operand_values(), Operands, AreEqual);
}

bool Repetition::runInstruction(Instruction &I) {
  Instruction *End = Main.getTerminator();
  bool IsAccess = isa<LoadInst, StoreInst>(I);
  if (I.isAtomic() || I.isVolatile() ||
      (!IsAccess && (I.mayReadFromMemory() || I.mayHaveSideEffects())) ||
      !all_of(I.operand_values(), [&](Value *V) { return isKnown(V); }))
    return false;
  Instruction *Copy = Copies.emplace_back(I.clone());
  Copy->dropPoisonGeneratingAnnotations();
  for (Use &Operand : Copy->operands())
    Operand = lookUp(Operand);
  Copy->insertBefore(End->getIterator());
  if (SE.isSCEVable(I.getType()) && isSafeToSpeculativelyExecute(Copy) &&
      !isa<SCEVUnknown>(SE.getSCEV(Copy))) {
    Values[&I] = Copy;
    return true;
  }
  // An access has to lie between the same two stores.
  for (size_t Index : seq(IsAccess ? AfterStore : 0, Originals.size())) {
    Instruction *Own = Originals[Index];
    if (doesSame(*Own, *Copy)) {
      Values[&I] = Own;
      if (isa<StoreInst>(I))
        AfterStore = Index + 1;
      return true;
    }
    if (IsAccess && Own->mayHaveSideEffects())
      break;
  }
  return false;
}

bool Repetition::run(ArrayRef<Instruction *> Body, ArrayRef<PhiPair> Phis,
                     unsigned Times) {
  append_range(Originals, make_pointer_range(Main));
  auto State = to_vector_of<Value *>(make_second_range(Phis));
  for (unsigned Run = 0; Run != Times; ++Run) {
    for (auto [Pair, Now] : zip(Phis, State))
      Values[Pair.first] = Now;
    if (!all_of(Body, [&](Instruction *I) { return runInstruction(*I); }))
      return false;
    for (auto [Pair, Now] : zip(Phis, State)) {
      if (!isKnown(getNext(*Pair.first)))
        return false;
      Now = lookUp(getNext(*Pair.first));
    }
  }
  for (auto [Pair, Now] : zip(Phis, State))
    if (!areEqual(Now, getNext(*Pair.second)))
      return false;
  return none_of(drop_begin(Originals, AfterStore),
                 [](Instruction *I) { return I->mayHaveSideEffects(); });
}

bool Repetition::endsAs(Value *OfShort, Value *OfMain) const {
  return isKnown(OfShort) && areEqual(lookUp(OfShort), OfMain);
}
