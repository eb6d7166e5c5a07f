//===- Prefetches.cpp - Steps that move many cache lines at once ----------===//
//
// Where each item takes many neighbouring elements, a step loads or stores
// dozens of cache lines in a burst, in whatever order suits its shuffles. The
// hardware sees no stream in that, so memory and arithmetic take turns. The
// lines of a later step are prefetched instead, one now and then.
//
// A thread's steps need not be neighbours. Where groups are dealt out in turn,
// the lines after a group's last step are another core's, and taking them away
// costs more than prefetching gains:
//
//   memory   | thread A | thread B | thread A | thread B |
//            |- length -|
//            |------- stride ------|
//
// So each run remembers the last stretch of neighbouring steps. While stretches
// are short and alike, it prefetches its own place in the next one.
//
//===----------------------------------------------------------------------===//

#include "weft/CPU/Late/Passes.h"
#include "weft/CPU/Prepare/Arena.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace weft;

static constexpr int64_t CacheLine = 64, MinLines = 12, StepsAhead = 2;
/// The next of a longer stretch would push this one out of the first cache.
static constexpr int64_t MaxStretchBytes = 16 << 10;

namespace {
/// The bytes that vectors cover without a gap, as offsets from one pointer.
struct Run {
  int64_t Begin, End;
};

struct Accesses {
  SmallVector<Run> Ranges;
  bool Stores = false;
};

/// The words of the arena in which a run remembers its steps. They only steer
/// prefetches, so they may hold anything at first.
enum Remembered { StepEnd, StretchBegin, LastLength, LastStride, NumWords };
} // namespace

static SmallVector<Run> findLongRuns(MutableArrayRef<Run> Ranges) {
  std::ranges::sort(Ranges, {}, &Run::Begin);
  SmallVector<Run> Runs;
  for (const Run &Range : Ranges)
    if (Runs.empty() || Range.Begin > Runs.back().End)
      Runs.push_back(Range);
    else
      Runs.back().End = std::max(Runs.back().End, Range.End);
  erase_if(Runs,
           [](const Run &R) { return R.End - R.Begin < MinLines * CacheLine; });
  return Runs;
}

/// Emits how far ahead to prefetch, for a step that moves \p Bytes at \p Base.
static Value *emitDistance(IRBuilderBase &B, Value *Base, int64_t Bytes) {
  Function &Entry = *B.GetInsertBlock()->getParent();
  IRBuilder<> Start(&*Entry.front().getFirstNonPHIOrDbgOrAlloca());
  Type *Word = B.getInt64Ty();
  Value *Words = growArena(Start, NumWords * sizeof(uint64_t));
  auto Place = [&](Remembered What) {
    return B.CreateConstGEP1_32(Word, Words, What);
  };
  Value *Here = B.CreatePtrToInt(Base, Word);
  Value *End = B.CreateAdd(Here, B.getInt64(Bytes));
  Value *OldEnd = B.CreateLoad(Word, Place(StepEnd));
  Value *OldBegin = B.CreateLoad(Word, Place(StretchBegin));
  B.CreateStore(End, Place(StepEnd));

  Value *Jumps = B.CreateICmpNE(Here, OldEnd, "jumps");
  auto SetAtJump = [&](Remembered What, Value *New, const Twine &Name) {
    Value *Now =
        B.CreateSelect(Jumps, New, B.CreateLoad(Word, Place(What)), Name);
    B.CreateStore(Now, Place(What));
    return Now;
  };
  Value *Begin = SetAtJump(StretchBegin, Here, "begin");
  Value *Length =
      SetAtJump(LastLength, B.CreateSub(OldEnd, OldBegin), "length");
  Value *Stride = SetAtJump(LastStride, B.CreateSub(Here, OldBegin), "stride");

  Value *IsAlike = B.CreateICmpULE(B.CreateSub(End, Begin), Length);
  Value *IsShort = B.CreateICmpULE(Length, B.getInt64(MaxStretchBytes));
  return B.CreateSelect(B.CreateAnd(IsAlike, IsShort), Stride,
                        B.getInt64(StepsAhead * Bytes), "ahead");
}

/// The first place in \p BB at which \p V is known.
static BasicBlock::iterator getPlaceAfter(Value *V, BasicBlock &BB) {
  auto *Def = dyn_cast<Instruction>(V);
  return Def && Def->getParent() == &BB ? *Def->getInsertionPointAfterDef()
                                        : BB.getFirstInsertionPt();
}

/// Moves the arithmetic that gives \p V as far up in \p BB as it can go.
static void computeEarly(Value *V, BasicBlock &BB,
                         SmallPtrSetImpl<Value *> &Moved) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() != &BB || I->mayReadFromMemory() ||
      !isSafeToSpeculativelyExecute(I) || !Moved.insert(I).second)
    return;
  for (Value *Operand : I->operands())
    computeEarly(Operand, BB, Moved);
  BasicBlock::iterator Place = BB.getFirstInsertionPt();
  for (Value *Operand : I->operands())
    if (auto After = getPlaceAfter(Operand, BB); Place->comesBefore(&*After))
      Place = After;
  if (&*Place != I)
    I->moveBefore(Place);
}

/// A core waits for only so many lines at once, so the prefetches are spread
/// over all of \p BB, also over the shuffles that precede a store's address.
static void prefetchAhead(BasicBlock &BB, Value *Base, Run R, bool Stores) {
  SmallPtrSet<Value *, 8> Moved;
  computeEarly(Base, BB, Moved);
  auto Places = to_vector(
      make_pointer_range(make_range(getPlaceAfter(Base, BB), BB.end())));
  int64_t Bytes = R.End - R.Begin;
  IRBuilder<> B(Places.front());
  Value *Later = B.CreatePtrAdd(Base, emitDistance(B, Base, Bytes));
  for (int64_t Line = 0; Line < Bytes; Line += CacheLine) {
    B.SetInsertPoint(Places[Places.size() * Line / Bytes]);
    Value *Address = B.CreatePtrAdd(Later, B.getInt64(R.Begin + Line));
    B.CreateIntrinsic(Intrinsic::prefetch, Address->getType(),
                      {Address, B.getInt32(Stores), /*Locality=*/B.getInt32(3),
                       /*IsData=*/B.getInt32(1)});
  }
}

/// Whether \p Base may point into a buffer, and move from step to step.
static bool mayStream(Value *Base, Function &Entry) {
  const Value *Object = getUnderlyingObject(Base);
  return Object != getEntryParam(Entry, EntryParam::Arena) &&
         !isa<AllocaInst, Constant>(Object) && Object != Base;
}

void weft::prefetchLongRuns(Function &Entry) {
  const DataLayout &DL = Entry.getDataLayout();
  for (BasicBlock &BB : Entry) {
    MapVector<Value *, Accesses> ByBase;
    for (Instruction &I : BB) {
      Value *Address = getLoadStorePointerOperand(&I);
      if (!Address || !getLoadStoreType(&I)->isVectorTy())
        continue;
      int64_t Offset = 0, Bytes = DL.getTypeStoreSize(getLoadStoreType(&I));
      Accesses &Found =
          ByBase[GetPointerBaseWithConstantOffset(Address, Offset, DL)];
      Found.Ranges.push_back({Offset, Offset + Bytes});
      Found.Stores |= isa<StoreInst>(I);
    }
    for (auto &[Base, Found] : ByBase)
      for (Run R : findLongRuns(Found.Ranges))
        if (mayStream(Base, Entry))
          prefetchAhead(BB, Base, R, Found.Stores);
  }
}
