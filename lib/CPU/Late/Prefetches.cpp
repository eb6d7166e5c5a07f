//===- Prefetches.cpp - Steps that move many cache lines at once ----------===//
//
// Where each item takes many neighbouring elements, a step loads or stores
// dozens of cache lines in a burst, in whatever order suits its shuffles. The
// hardware sees no stream in that, so memory and arithmetic take turns. The
// lines of a later step are prefetched instead, one now and then.
//
//===----------------------------------------------------------------------===//

#include "weft/CPU/Late/Passes.h"
#include "weft/IR/Variant.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace weft;

static constexpr int64_t CacheLine = 64, MinLines = 12, StepsAhead = 2;

namespace {
/// The bytes that vectors cover without a gap, as offsets from one pointer.
struct Run {
  int64_t Begin, End;
};

struct Accesses {
  SmallVector<Run> Ranges;
  bool Stores = false;
};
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

static void prefetchAhead(BasicBlock &BB, Value *Base, Run R, bool Stores) {
  BasicBlock::iterator First = BB.getFirstInsertionPt();
  if (auto *Def = dyn_cast<Instruction>(Base); Def && Def->getParent() == &BB)
    First = *Def->getInsertionPointAfterDef();
  auto Places = to_vector(make_pointer_range(make_range(First, BB.end())));
  int64_t Bytes = R.End - R.Begin;
  for (int64_t Line = 0; Line < Bytes; Line += CacheLine) {
    IRBuilder<> B(Places[Places.size() * Line / Bytes]);
    Value *Address =
        B.CreatePtrAdd(Base, B.getInt64(R.Begin + StepsAhead * Bytes + Line));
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
