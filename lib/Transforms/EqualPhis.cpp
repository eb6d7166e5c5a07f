//===- EqualPhis.cpp - Phis that choose between equal values --------------===//
//
//   if (n > 0) { r = y * n; ...; }        if (n > 0) { r = y * n; ...; }
//   else r = y * n;                 =>    out[y * n + x] = sum;
//   out[r + x] = sum;
//
//===----------------------------------------------------------------------===//

#include "weft/Transforms/EqualPhis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace weft;

/// Bounds the work for one phi.
static constexpr unsigned MaxDepth = 3, MaxInputs = 4;

static SmallVector<Value *> getOperands(ArrayRef<Value *> Values,
                                        unsigned Index) {
  SmallVector<Value *> Operands;
  for (Value *V : Values)
    Operands.push_back(cast<User>(V)->getOperand(Index));
  return Operands;
}

static bool areOneEarlierValue(ArrayRef<Value *> Values, const BasicBlock &Join,
                               const DominatorTree &DT) {
  auto *First = dyn_cast<Instruction>(Values.front());
  return all_equal(Values) &&
         (!First || DT.properlyDominates(First->getParent(), &Join));
}

/// Whether all of \p Values are one expression of what is known before \p Join.
static bool areEqual(ArrayRef<Value *> Values, const BasicBlock &Join,
                     const DominatorTree &DT, unsigned Depth = 0) {
  if (areOneEarlierValue(Values, Join, DT))
    return true;
  auto *First = dyn_cast<Instruction>(Values.front());
  if (Depth == MaxDepth ||
      !isa_and_nonnull<BinaryOperator, CastInst, GetElementPtrInst>(First) ||
      !First->getType()->isIntOrPtrTy() || !all_of(Values, [&](Value *V) {
        return isa<Instruction>(V) &&
               First->isSameOperationAs(cast<Instruction>(V));
      }))
    return false;
  return all_of(First->operands(), [&](const Use &Operand) {
    return areEqual(getOperands(Values, Operand.getOperandNo()), Join, DT,
                    Depth + 1);
  });
}

/// Needs areEqual to hold.
static Value *emitOnce(ArrayRef<Value *> Values, BasicBlock::iterator At,
                       const DominatorTree &DT) {
  if (areOneEarlierValue(Values, *At->getParent(), DT))
    return Values.front();
  Instruction *Copy = cast<Instruction>(Values.front())->clone();
  for (Value *Other : Values)
    Copy->andIRFlags(Other);
  for (Use &Operand : Copy->operands())
    Operand = emitOnce(getOperands(Values, Operand.getOperandNo()), At, DT);
  Copy->insertBefore(At);
  return Copy;
}

void weft::mergeEqualPhis(Function &F) {
  DominatorTree DT(F);
  for (BasicBlock &Join : F) {
    if (!DT.isReachableFromEntry(&Join))
      continue;
    for (PHINode &Phi : make_early_inc_range(Join.phis())) {
      if (Phi.getNumIncomingValues() > MaxInputs)
        break;
      SmallVector<Value *> Inputs(Phi.incoming_values());
      if (!areEqual(Inputs, Join, DT))
        continue;
      Phi.replaceAllUsesWith(emitOnce(Inputs, Join.getFirstInsertionPt(), DT));
      Phi.eraseFromParent();
    }
  }
}
