//===- MaskedAccesses.cpp - Loads and stores without masks ----------------===//

#include "MaskedAccess.h"
#include "weft/CPU/Late/Passes.h"
#include "weft/IR/Variant.h"
#include "weft/kernel.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

/// With fewer lanes, a branch for each is as good as a loop.
static constexpr unsigned MinLoopLanes = 8;

/// Whether all lanes lie in the arena or its margins, if any lane is active.
static bool staysInArena(const MaskedAccess &A) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(A.getPointer(), Objects, /*LI=*/nullptr,
                       /*MaxLookup=*/0);
  return Objects.size() == 1 &&
         Objects.front() ==
             getEntryParam(*A.Call.getFunction(), EntryParam::Arena) &&
         A.getBytes() <= WEFT_ARENA_MARGIN;
}

/// Does what \p Emit makes in place of the access, where \p Condition holds.
static void replaceIf(Value *Condition, const MaskedAccess &A,
                      function_ref<Value *(IRBuilderBase &)> Emit) {
  IRBuilder<> B(&A.Call);
  Instruction *Then, *Else;
  SplitBlockAndInsertIfThenElse(Condition, &A.Call, &Then, &Else);
  BasicBlock *Join = A.Call.getParent();
  A.Call.moveBefore(Else->getIterator());
  B.SetInsertPoint(Then);
  Value *Other = Emit(B);
  if (A.IsStore)
    return;
  PHINode *Loaded = PHINode::Create(A.Ty, 2, "", Join->begin());
  A.Call.replaceAllUsesWith(Loaded);
  Loaded->addIncoming(Other, Then->getParent());
  Loaded->addIncoming(&A.Call, Else->getParent());
}

/// Inactive lanes load too, and store what is there already.
static Value *moveAllLanes(IRBuilderBase &B, const MaskedAccess &A) {
  // Volatile, or the code generator would make a masked access of it again.
  Value *Old = B.CreateAlignedLoad(A.Ty, A.getPointer(), A.Alignment,
                                   /*isVolatile=*/true);
  if (!A.IsStore)
    return B.CreateSelect(A.getMask(), Old, A.getInactive());
  return B.CreateAlignedStore(B.CreateSelect(A.getMask(), A.getStored(), Old),
                              A.getPointer(), A.Alignment);
}

/// A load cannot fault on the page of an active lane.
static void loadWithinPage(const MaskedAccess &A, unsigned PageBytes) {
  IRBuilder<> B(&A.Call);
  Value *Offset = B.CreateAnd(B.CreatePtrToInt(A.getPointer(), B.getInt64Ty()),
                              PageBytes - 1);
  replaceIf(B.CreateICmpULE(Offset, B.getInt64(PageBytes - A.getBytes())), A,
            [&](IRBuilderBase &Then) { return moveAllLanes(Then, A); });
}

/// A mask is mostly full.
static void branchOnFullMask(const MaskedAccess &A) {
  replaceIf(IRBuilder<>(&A.Call).CreateAndReduce(A.getMask()), A,
            [&](IRBuilderBase &B) -> Value * {
              if (A.IsStore)
                return B.CreateAlignedStore(A.getStored(), A.getPointer(),
                                            A.Alignment);
              return B.CreateAlignedLoad(A.Ty, A.getPointer(), A.Alignment);
            });
}

/// On Zen cores, the hardware prefetchers follow no masked load.
static void trainPrefetcher(const MaskedAccess &A) {
  if (staysInArena(A))
    return;
  IRBuilder<> B(&A.Call);
  B.CreateIntrinsic(B.getVoidTy(), Intrinsic::prefetch,
                    {A.getPointer(), /*Write=*/B.getInt32(0),
                     /*Locality=*/B.getInt32(3), /*Data=*/B.getInt32(1)});
}

static void cheapen(const MaskedAccess &A, const VectorUnit &Unit) {
  bool IsNative = A.Ty->getScalarSizeInBits() >= 32 &&
                  (A.IsStore ? Unit.HasMaskedStores : Unit.HasMaskedLoads);
  if (IsNative && !A.IsStore)
    return trainPrefetcher(A);
  // A processor that has such loads has the stores too, however slow.
  if (A.Call.getFunction()->hasOptSize() && Unit.HasMaskedLoads &&
      A.Ty->getScalarSizeInBits() >= 32 && !staysInArena(A))
    return;
  // No other thread uses the arena.
  if (staysInArena(A)) {
    A.skipIfEmpty();
    IRBuilder<> B(&A.Call);
    return A.replaceWith(moveAllLanes(B, A));
  }

  const Function &F = *A.Call.getFunction();
  if (!A.IsStore && A.getBytes() < Unit.PageBytes &&
      !F.hasFnAttribute(Attribute::SanitizeAddress) &&
      !F.hasFnAttribute(Attribute::SanitizeThread)) {
    A.skipIfEmpty();
    loadWithinPage(A, Unit.PageBytes);
  } else if (isa<Constant>(A.getMask())) {
    return;
  } else {
    branchOnFullMask(A);
    A.skipIfEmpty();
  }
  if (!IsNative && A.Ty->getNumElements() >= MinLoopLanes)
    A.loopOverLanes();
}

void weft::cheapenMaskedAccesses(Function &Entry, const VectorUnit &Unit) {
  if (Unit.HasMasks)
    return;
  for (const MaskedAccess &A : findMaskedAccesses(Entry, Intrinsic::masked_load,
                                                  Intrinsic::masked_store))
    cheapen(A, Unit);
}
