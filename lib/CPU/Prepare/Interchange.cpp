//===- Interchange.cpp - The iterations that all items run ----------------===//
//
// The iterations that even the last item of the box runs need no test for each
// item. They go into a copy of the loop, which counts them. A barrier in the
// copy, if it is to have one, moves the items inside it:
//
//   for (room = limit - last start; room > 0; room -= step, i += step)
//     { body; barrier; }
//   for (; i < limit; i += step)
//     body;
//
// Where constants show that the second loop runs at most once, it is an `if`.
// That is often true of the whole loop, and then there is no copy.
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/Waiting.h"
#include "weft/CPU/Plan/LoopOrder.h"
#include "weft/CPU/Prepare/Passes.h"
#include "weft/IR/Descriptor.h"
#include "weft/Transforms/Canonicalize.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;

#define DEBUG_TYPE "weft-interchange"
STATISTIC(NumCopied, "Strided loops given a copy without masks");

/// What a larger box prefetched would leave the cache before it was used.
static constexpr unsigned MaxPrefetchingExtent = 1 << 15;
/// The hardware follows a shorter jump, which stays within a page.
static constexpr unsigned MinPrefetchingStep = 1024;

/// How far the last item's start is below the limit, or 0. Only indices that
/// are not negative count, so all signed and unsigned readings of them agree.
static Value *emitRoom(IRBuilderBase &B, const StridedLoop &Found,
                       const Variant &V) {
  Type *Ty = Found.Index->getType(), *Wide = B.getInt64Ty();
  Value *First = Found.Index->getIncomingValueForBlock(B.GetInsertBlock());
  Value *Spread = B.getInt64(0);
  for (unsigned Dim : seq(3)) {
    if (!Found.Spacing[Dim])
      continue;
    auto Scale = [&](Value *Items, Type *To) {
      return B.CreateMul(B.CreateZExtOrTrunc(Items, To),
                         ConstantInt::get(To, Found.Spacing[Dim], false, true));
    };
    First = B.CreateSub(First, Scale(createItemIndex(B, V, Dim), Ty));
    Spread = B.CreateAdd(
        Scale(B.CreateSub(createExtent(B, V, Dim), B.getInt32(1)), Wide),
        Spread);
  }
  Value *Last = B.CreateBinaryIntrinsic(Intrinsic::uadd_sat,
                                        B.CreateZExt(First, Wide), Spread);
  Value *Limit = B.CreateFreeze(Found.Limit);
  if (Found.IsLimitSigned)
    Limit = B.CreateBinaryIntrinsic(Intrinsic::smax, Limit,
                                    Constant::getNullValue(Limit->getType()));
  Limit =
      B.CreateBinaryIntrinsic(Intrinsic::umin, B.CreateZExt(Limit, Wide),
                              B.getInt64(maxIntN(Ty->getIntegerBitWidth())));
  return B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Limit, Last);
}

/// Puts a copy of \p L before it, whose header leaves for the original.
static void copyLoop(Loop &L, ValueToValueMapTy &Copies) {
  BasicBlock *Before = L.getLoopPreheader(), *Header = L.getHeader();
  Function *Kernel = Header->getParent();
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *BB : L.blocks())
    Copies[BB] =
        Blocks.emplace_back(CloneBasicBlock(BB, Copies, ".all", Kernel));
  auto *Rest = BasicBlock::Create(Kernel->getContext(), "rest", Kernel, Header);
  BranchInst::Create(Header, Rest);
  Copies[L.getExitBlock()] = Rest;
  remapInstructionsInBlocks(Blocks, Copies);

  Before->getTerminator()->setSuccessor(0, Blocks.front());
  for (PHINode &Phi : Header->phis()) {
    Phi.setIncomingValueForBlock(Before, Copies[&Phi]);
    Phi.replaceIncomingBlockWith(Before, Rest);
  }
}

/// No hardware prefetcher follows the jump to the next iteration.
static void prefetchStreams(const StridedLoop &Found, ValueToValueMapTy &Copies,
                            Value *Jump) {
  SmallPtrSet<Value *, 4> Fetched;
  for (auto [Access, Bytes] : Found.Streams) {
    IRBuilder<> B(cast<Instruction>(Copies[Access]));
    Value *Ptr = getLoadStorePointerOperand(Copies[Access]);
    if (Fetched.insert(Ptr).second)
      B.CreateIntrinsic(
          B.getVoidTy(), Intrinsic::prefetch,
          {B.CreatePtrAdd(Ptr, B.CreateMul(Jump, B.getInt64(Bytes))),
           /*Write=*/B.getInt32(0), /*Locality=*/B.getInt32(2),
           /*Data=*/B.getInt32(1)});
  }
}

/// Lets \p L go round at most \p Trips times, which is 0 or 1. Once it is
/// rotated, no loop is left.
static void limitTrips(Loop &L, uint64_t Trips) {
  assert(Trips <= 1);
  BasicBlock *Header = L.getHeader();
  IRBuilder<> B(Header, Header->begin());
  PHINode *MayRun = B.CreatePHI(B.getInt1Ty(), 2, "may.run");
  for (BasicBlock *From : predecessors(Header))
    MayRun->addIncoming(B.getInt1(Trips && !L.contains(From)), From);
  auto *Test = cast<BranchInst>(Header->getTerminator());
  B.SetInsertPoint(Test);
  Test->setCondition(
      L.contains(Test->getSuccessor(0))
          ? B.CreateLogicalAnd(MayRun, Test->getCondition())
          : B.CreateLogicalOr(B.CreateNot(MayRun), Test->getCondition()));
}

static void split(const StridedLoop &Found, const Variant &V) {
  Loop &L = *Found.L;
  assert(L.getExitingBlock() == L.getHeader() && "only the header may leave");
  bool Changed = false;
  for (Value *Invariant : {Found.Limit, Found.Step})
    L.makeLoopInvariant(Invariant, Changed);
  BasicBlock *Before = L.getLoopPreheader();
  IRBuilder<> B(Before->getTerminator());
  // A negative step is a large one here, and so ends the copy.
  Value *Step = B.CreateZExt(B.CreateFreeze(Found.Step), B.getInt64Ty());
  uint64_t Uneven = Found.MaxTrips - Found.MinTrips;
  Value *AtFirst = Uneven <= 1
                       ? B.CreateMul(B.getInt64(Found.MinTrips),
                                     B.CreateZExt(Found.Step, B.getInt64Ty()))
                       : emitRoom(B, Found, V);
  Value *Prefetches =
      B.CreateAnd(B.CreateICmpULE(createExtent(B, V, Found.Dim),
                                  B.getInt32(MaxPrefetchingExtent)),
                  B.CreateICmpUGE(Step, B.getInt64(MinPrefetchingStep)));

  ValueToValueMapTy Copies;
  copyLoop(L, Copies);
  if (Uneven <= 1)
    limitTrips(L, Uneven);
  auto *Header = cast<BasicBlock>(Copies[L.getHeader()]);
  auto *Latch = cast<BasicBlock>(Copies[L.getLoopLatch()]);
  B.SetInsertPoint(Header->begin());
  PHINode *Room = B.CreatePHI(B.getInt64Ty(), 2, "room");
  B.SetInsertPoint(Header->getFirstNonPHIIt());
  Value *Left = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Room, Step);
  Room->addIncoming(AtFirst, Before);
  Room->addIncoming(Left, Latch);
  auto *Test = cast<BranchInst>(Header->getTerminator());
  bool StaysIfTrue =
      L.contains(L.getHeader()->getTerminator()->getSuccessor(0));
  Test->setCondition(StaysIfTrue ? B.CreateIsNotNull(Room)
                                 : B.CreateIsNull(Room));
  if (!Found.GoesOutside)
    return;
  prefetchStreams(
      Found, Copies,
      B.CreateSelect(B.CreateAnd(Prefetches, B.CreateIsNotNull(Left)), Step,
                     B.getInt64(0)));
  B.SetInsertPoint(Latch->getTerminator());
  createMarker(B, Marker::Barrier);
}

static bool hasLoops(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  FindFunctionBackedges(F, Edges);
  return !Edges.empty();
}

void weft::interchangeLoops(Function &Kernel, Optimizer &Passes) {
  Variant V = getVariant(Kernel);
  // A barrier between taking a lock and releasing it would never open.
  if (V.Fallback || !hasLoops(Kernel) || mayWaitForOtherItems(Kernel))
    return;
  canonicalize(Kernel, Passes);
  Shapes S(Kernel);
  bool HasMoved = false;
  for (const StridedLoop &Found : findStridedLoops(S)) {
    LLVM_DEBUG(Found.print(dbgs() << Kernel.getName() << ": "));
    if (Found.MaxTrips <= 1) {
      limitTrips(*Found.L, Found.MaxTrips);
      continue;
    }
    ++NumCopied;
    split(Found, V);
    HasMoved |= Found.GoesOutside && V.Merged[Found.Dim];
  }
  if (HasMoved) {
    KernelSummary Summary = getRecordedSummary(Kernel);
    Summary.Flags |= WEFT_KERNEL_LONG_RANGES;
    recordSummary(Kernel, Summary);
  }
}
