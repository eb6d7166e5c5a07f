//===- LoopWalks.cpp - How one item's loop moves through memory -----------===//

#include "weft/Analysis/LoopWalks.h"
#include "Strides.h"
#include "weft/Analysis/Addresses.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// The constant that each iteration adds to a phi of the header.
static std::optional<int64_t> getStep(PHINode &Phi, const Loop &L) {
  Type *Ty = Phi.getType();
  unsigned Bits = Ty->isIntegerTy() ? Ty->getIntegerBitWidth() : 64;
  if (Bits > 64)
    return std::nullopt;
  std::optional<Sum> Step = getIncrement(&Phi, &L, Bits);
  if (!Step || !Step->Terms.empty())
    return std::nullopt;
  return Step->Constant;
}

std::optional<unsigned> weft::getConstantTrips(const Loop &L) {
  ICmpInst *Test = L.getLatchCmpInst();
  const APInt *Start, *End;
  if (!Test || !match(Test->getOperand(1), m_APInt(End)))
    return std::nullopt;
  for (PHINode &Phi : L.getHeader()->phis()) {
    bool TestsOld = Test->getOperand(0) == &Phi;
    std::optional<int64_t> Step = getStep(Phi, L);
    if (!Step || !*Step ||
        !match(Phi.getIncomingValueForBlock(L.getLoopPreheader()),
               m_APInt(Start)) ||
        !(TestsOld || Test->getOperand(0) ==
                          Phi.getIncomingValueForBlock(L.getLoopLatch())))
      continue;
    double Distance =
        double(End->getSExtValue()) - double(Start->getSExtValue());
    return std::clamp(Distance / double(*Step) + TestsOld, 1.0, 256.0);
  }
  return std::nullopt;
}

static bool isIntegerReduction(const PHINode &Phi, const Loop &L) {
  auto *Next =
      dyn_cast<Instruction>(Phi.getIncomingValueForBlock(L.getLoopLatch()));
  return Next && Phi.getType()->isIntegerTy() && Phi.hasOneUser() &&
         Phi.user_back() == Next &&
         (Next->isAssociative() || isa<MinMaxIntrinsic>(Next));
}

bool weft::walksContiguously(const Loop &L, const Variant &Assumed,
                             bool MayBranch, bool MayCarry, unsigned Copies) {
  if (!L.isInnermost() || L.getExitingBlock() != L.getLoopLatch() ||
      !L.getLatchCmpInst() || (L.getNumBlocks() > 1 && !MayBranch) ||
      getConstantTrips(L).value_or(8) < 8)
    return false;

  // The iterations are one more axis, along which no id changes.
  const Axis Iterations = {/*Dim=*/3, 1, 2, /*SlotStep=*/0};
  DenseMap<const Value *, Stride> Strides;
  auto Operand = [&](const Value *V) {
    return L.isLoopInvariant(V) ? Stride::uniform()
                                : Strides.lookup_or(V, Stride::varying());
  };
  for (PHINode &Phi : L.getHeader()->phis())
    if (std::optional<int64_t> Step = getStep(Phi, L))
      Strides[&Phi] = {Stride::Linear, Stride::AllBits, 0, *Step};
    else if (!MayCarry && !isIntegerReduction(Phi, L))
      return false;

  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB) {
      if (isPerItemOperation(I) ||
          (isa<CallInst>(I) && !isa<IntrinsicInst>(I) && !getCalledMarker(&I)))
        return false;
      if (!isa<PHINode>(I))
        Strides[&I] = deriveStride(I, Iterations, Assumed, Operand);
      if (!isa<LoadInst, StoreInst>(I))
        continue;
      Stride Walk = Operand(getLoadStorePointerOperand(&I));
      uint64_t Size = I.getDataLayout().getTypeAllocSize(getLoadStoreType(&I));
      if (!Walk.isLinear() || Walk.Bits < 32 ||
          (Walk.Step ? AbsoluteValue(Walk.Step) > 4 * Size * Copies
                     : isa<StoreInst>(I)))
        return false;
    }
  return all_of(L.getLatchCmpInst()->operands(),
                [&](const Value *V) { return Operand(V).Bits >= 32; });
}
