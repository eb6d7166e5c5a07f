//===- Recurrences.cpp - What one iteration stores and the next loads -----===//
//
//   for (i = 1; i < n; i++)          last = x[0];
//     x[i] = f(x[i - 1]);      =>    for (i = 1; i < n; i++)
//                                      x[i] = last = f(last);
//
// That takes a store and a load out of the chain. Where each lane walks along a
// row of its own, it also lets the stores of several iterations go together.
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/Addresses.h"
#include "weft/Analysis/Objects.h"
#include "weft/CPU/Prepare/Passes.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace weft;

/// These bound the work.
static constexpr unsigned MaxAccesses = 64, MaxDepth = 8;

static bool mayOverlap(const LoadInst &Load, const StoreInst &Store) {
  return ScopedNoAliasAAResult::mayAliasInScopes(
      Store.getMetadata(LLVMContext::MD_alias_scope),
      Load.getMetadata(LLVMContext::MD_noalias));
}

/// Whether \p Load reads what \p Store wrote one iteration before.
static bool follows(LoadInst &Load, StoreInst &Store, const Loop &L,
                    const Variant &V) {
  Value *Object = getObject(Load.getPointerOperand());
  unsigned Bits = Object && isSmallObject(*Object, V) ? 32 : 64;
  Sum From = decompose(Load.getPointerOperand(), Bits),
      To = decompose(Store.getPointerOperand(), Bits);
  std::optional<int64_t> Walk = getWalk(From, L, Bits);
  return Load.getType() == getLoadStoreType(&Store) && From.hasTermsOf(To) &&
         Walk && uint64_t(*Walk) == uint64_t(To.Constant) - From.Constant &&
         AbsoluteValue(*Walk) >=
             Load.getDataLayout().getTypeStoreSize(Load.getType());
}

static bool isKnownAtEntry(const Value *V, const Loop &L, unsigned Depth = 0) {
  if (L.isLoopInvariant(V) || isa<PHINode>(V))
    return true;
  return Depth < MaxDepth &&
         isa<GetElementPtrInst, CastInst, BinaryOperator>(V) &&
         all_of(
             cast<User>(V)->operands(),
             [&](const Value *Operand) {
               return isKnownAtEntry(Operand, L, Depth + 1);
             });
}

/// Computes before \p L what \p V, of its header, is in the first iteration.
static Value *emitAtEntry(IRBuilderBase &B, Value *V, const Loop &L) {
  if (L.isLoopInvariant(V))
    return V;
  if (auto *Phi = dyn_cast<PHINode>(V))
    return Phi->getIncomingValueForBlock(L.getLoopPreheader());
  Instruction *Copy = cast<Instruction>(V)->clone();
  for (Use &Operand : Copy->operands())
    Operand = emitAtEntry(B, Operand, L);
  return B.Insert(Copy);
}

static void forwardInLoop(Loop &L, const DominatorTree &DT, const Variant &V) {
  SmallVector<LoadInst *> Loads;
  SmallVector<StoreInst *> Stores;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      if (auto *Store = dyn_cast<StoreInst>(&I); Store && Store->isSimple())
        Stores.push_back(Store);
      else if (I.mayHaveSideEffects())
        return;
      else if (isa<LoadInst>(I) && BB == L.getHeader())
        Loads.push_back(cast<LoadInst>(&I));
    }
  if (Loads.size() + Stores.size() > MaxAccesses)
    return;
  for (LoadInst *Load : Loads) {
    auto Rivals = filter_to_vector(
        Stores, [&](StoreInst *Store) { return mayOverlap(*Load, *Store); });
    if (Rivals.size() != 1 ||
        !DT.dominates(Rivals[0]->getParent(), L.getLoopLatch()) ||
        !isKnownAtEntry(Load->getPointerOperand(), L) ||
        !follows(*Load, *Rivals[0], L, V))
      continue;
    IRBuilder<> B(L.getLoopPreheader()->getTerminator());
    Value *First = emitAtEntry(B, Load, L);
    PHINode *Last =
        PHINode::Create(Load->getType(), 2, "last", L.getHeader()->begin());
    Last->addIncoming(First, L.getLoopPreheader());
    Last->addIncoming(Rivals[0]->getValueOperand(), L.getLoopLatch());
    Load->replaceAllUsesWith(Last);
    Load->eraseFromParent();
  }
}

void weft::forwardRecurrences(Function &Kernel) {
  DominatorTree DT(Kernel);
  LoopInfo LI(DT);
  Variant V = getVariant(Kernel);
  for (Loop *L : LI.getLoopsInPreorder())
    if (L->isInnermost() && L->getLoopPreheader() && L->getLoopLatch())
      forwardInLoop(*L, DT, V);
}
