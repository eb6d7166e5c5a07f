//===- MaskedAccesses.cpp - Loads and stores without masks ----------------===//

#include "MaskedAccesses.h"
#include "weft/kernel.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

namespace {
struct MaskedAccess {
  explicit MaskedAccess(IntrinsicInst &Call)
      : Call(Call), IsStore(Call.getIntrinsicID() == Intrinsic::masked_store),
        Ty(IsStore ? Call.getArgOperand(0)->getType() : Call.getType()),
        Ptr(Call.getArgOperand(IsStore)), Mask(Call.getArgOperand(IsStore + 1)),
        Alignment(Call.getParamAlign(IsStore).valueOrOne()) {}

  IntrinsicInst &Call;
  bool IsStore;
  Type *Ty;
  Value *Ptr, *Mask;
  Align Alignment;
};
} // namespace

static bool isCheap(const MaskedAccess &A, const VectorUnit &Unit) {
  // AVX loads words and wider elements under a mask at little cost, except on
  // the first Zen cores.
  return !A.IsStore && Unit.Bits >= 256 && A.Ty->getScalarSizeInBits() >= 32 &&
         A.Call.getFunction()
                 ->getFnAttribute("target-cpu")
                 .getValueAsString() != "znver1";
}

/// Whether all lanes lie in the arena or its margins, if any lane is active.
static bool staysInArena(const MaskedAccess &A) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(A.Ptr, Objects, /*LI=*/nullptr, /*MaxLookup=*/0);
  return Objects.size() == 1 &&
         Objects.front() == A.Call.getFunction()->getArg(3) &&
         A.Call.getDataLayout().getTypeStoreSize(A.Ty) <= WEFT_ARENA_MARGIN;
}

/// No other thread uses the arena, so inactive lanes may load from it, and
/// store what is there already.
static void moveAllLanes(const MaskedAccess &A) {
  IRBuilder<> B(&A.Call);
  BasicBlock *Before = A.Call.getParent();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(B.CreateOrReduce(A.Mask), &A.Call,
                                             /*Unreachable=*/false));
  // Volatile, or the code generator would make a masked access of it again.
  Value *Old =
      B.CreateAlignedLoad(A.Ty, A.Ptr, A.Alignment, /*isVolatile=*/true);
  if (A.IsStore) {
    B.CreateAlignedStore(B.CreateSelect(A.Mask, A.Call.getArgOperand(0), Old),
                         A.Ptr, A.Alignment);
  } else {
    Value *Inactive = A.Call.getArgOperand(2);
    PHINode *Loaded = PHINode::Create(A.Ty, 2, "", A.Call.getIterator());
    Loaded->addIncoming(B.CreateSelect(A.Mask, Old, Inactive),
                        B.GetInsertBlock());
    Loaded->addIncoming(Inactive, Before);
    A.Call.replaceAllUsesWith(Loaded);
  }
  A.Call.eraseFromParent();
}

/// A mask is mostly full.
static void branchOnFullMask(const MaskedAccess &A) {
  IRBuilder<> B(&A.Call);
  Instruction *Full, *Partial;
  SplitBlockAndInsertIfThenElse(B.CreateAndReduce(A.Mask), &A.Call, &Full,
                                &Partial);
  BasicBlock *Join = A.Call.getParent();
  A.Call.moveBefore(Partial->getIterator());
  B.SetInsertPoint(Full);
  if (A.IsStore) {
    B.CreateAlignedStore(A.Call.getArgOperand(0), A.Ptr, A.Alignment);
    return;
  }
  Value *Plain = B.CreateAlignedLoad(A.Ty, A.Ptr, A.Alignment);
  PHINode *Loaded = PHINode::Create(A.Ty, 2, "", Join->begin());
  A.Call.replaceAllUsesWith(Loaded);
  Loaded->addIncoming(Plain, Full->getParent());
  Loaded->addIncoming(&A.Call, Partial->getParent());
}

void weft::cheapenMaskedAccesses(Function &Entry, const VectorUnit &Unit) {
  if (Unit.HasMasks)
    return;
  SmallVector<IntrinsicInst *> Calls;
  for (Instruction &I : instructions(Entry))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && is_contained({Intrinsic::masked_load, Intrinsic::masked_store},
                             Call->getIntrinsicID()))
      Calls.push_back(Call);
  for (IntrinsicInst *Call : Calls) {
    MaskedAccess A(*Call);
    if (isCheap(A, Unit))
      continue;
    if (staysInArena(A))
      moveAllLanes(A);
    else if (!isa<Constant>(A.Mask))
      branchOnFullMask(A);
  }
}
