//===- MemoryOrder.cpp - Short vectors that need no transposition ---------===//

#include "MemoryOrder.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

/// The elements may have other uses, so only this much is computed again.
static constexpr unsigned MaxOperations = 24;

/// All lanes agree, so the transposition is hoisted out of the item loops.
static bool areShared(const Vectors &Elements) {
  return all_of(Elements,
                [](Value *V) { return isa<Constant>(V) || getSplatValue(V); });
}

static unsigned countOperands(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return Call ? Call->arg_size() : I.getNumOperands();
}

/// Whether one operation, which takes lanes one by one, makes all \p Elements.
static bool areAlike(const Vectors &Elements) {
  auto *First = dyn_cast<Instruction>(Elements.front());
  auto *Call = dyn_cast_or_null<IntrinsicInst>(First);
  if (!First || First->isIntDivRem() ||
      !(Call
            ? isTriviallyVectorizable(Call->getIntrinsicID())
            : isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst>(
                  First)))
    return false;
  auto HasLanes = [&](Value *Operand) {
    auto *Ty = dyn_cast<VectorType>(Operand->getType());
    return Ty && Ty->getElementCount() ==
                     cast<VectorType>(First->getType())->getElementCount();
  };
  return all_of(seq(countOperands(*First)),
                [&](unsigned Index) {
                  return HasLanes(First->getOperand(Index));
                }) &&
         all_of(Elements, [&](Value *V) {
           auto *I = dyn_cast<Instruction>(V);
           return I && I->isSameOperationAs(First) &&
                  I->getMetadata(LLVMContext::MD_fpmath) ==
                      First->getMetadata(LLVMContext::MD_fpmath) &&
                  (!Call || cast<CallInst>(I)->getCalledOperand() ==
                                Call->getCalledOperand());
         });
}

static Vectors getOperands(const Vectors &Elements, unsigned Index) {
  return map_to_vector<4>(Elements, [&](Value *V) {
    return cast<Instruction>(V)->getOperand(Index);
  });
}

bool MemoryOrder::isKnown(const Vectors &Elements, unsigned &Budget) const {
  if (Sources.contains(Elements) || areShared(Elements))
    return true;
  if (!Budget || !areAlike(Elements))
    return false;
  --Budget;
  return all_of(seq(countOperands(*cast<Instruction>(Elements.front()))),
                [&](unsigned Index) {
                  return isKnown(getOperands(Elements, Index), Budget);
                });
}

Vectors MemoryOrder::recompute(IRBuilderBase &B,
                               const Vectors &Elements) const {
  if (auto Found = Sources.find(Elements); Found != Sources.end())
    return Found->second;
  if (areShared(Elements))
    return weft::interleave(B, Elements);
  auto &First = *cast<Instruction>(Elements.front());
  auto Operands = map_to_vector(seq(countOperands(First)), [&](unsigned Index) {
    return recompute(B, getOperands(Elements, Index));
  });
  return map_to_vector<4>(seq(Elements.size()), [&](size_t Piece) -> Value * {
    Instruction *Copy = First.clone();
    for (auto [Index, Pieces] : enumerate(Operands))
      Copy->setOperand(Index, Pieces[Piece]);
    for (Value *Element : Elements)
      Copy->andIRFlags(Element);
    return B.Insert(Copy);
  });
}

Vectors MemoryOrder::deinterleave(IRBuilderBase &B, const Vectors &InMemory) {
  Vectors Elements = weft::deinterleave(B, InMemory);
  Sources[Elements] = InMemory;
  return Elements;
}

Vectors MemoryOrder::interleave(IRBuilderBase &B, const Vectors &Elements) {
  unsigned Budget = MaxOperations;
  return isKnown(Elements, Budget) ? recompute(B, Elements)
                                   : weft::interleave(B, Elements);
}
