//===- Warps.cpp - NVVM's warp operations as sub-group markers ------------===//
//
// Each marker carries the member mask. Threads that it does not name may be at
// the call too, with masks of their own, so a result covers only the members.
//
//===----------------------------------------------------------------------===//

#include "Warps.h"
#include "weft/IR/Members.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

static Value *createThreadNumber(IRBuilderBase &B) {
  return B.CreateTrunc(createMarker(B, Marker::LocalLinearId), B.getInt32Ty(),
                       "", /*IsNUW=*/true, /*IsNSW=*/true);
}

static Value *createLane(IRBuilderBase &B) {
  return B.CreateAnd(createThreadNumber(B), WarpSize - 1);
}

Value *weft::readWarpRegister(IRBuilderBase &B, StringRef Name) {
  if (Name == "warpsize")
    return B.getInt32(WarpSize);
  if (Name == "laneid")
    return createLane(B);
  if (Name == "warpid")
    return B.CreateUDiv(createThreadNumber(B), B.getInt32(WarpSize));
  if (!Name.consume_front("lanemask."))
    return nullptr;
  Value *Own = B.CreateShl(B.getInt32(1), createLane(B));
  if (Name == "eq")
    return Own;
  Value *Lower = B.CreateSub(Own, B.getInt32(1));
  if (Name == "le" || Name == "gt")
    Lower = B.CreateOr(Lower, Own);
  return Name.starts_with("l") ? Lower : B.CreateNot(Lower);
}

/// Null \p Members stand for the threads that happen to be at the call.
static Value *createCall(IRBuilderBase &B, Marker Kind, ArrayRef<Value *> Args,
                         Value *Members) {
  return createWithMembers(B, Kind, Args, Members ? Members : B.getInt32(0));
}

static Value *createBallot(IRBuilderBase &B, Value *Predicate, Value *Members) {
  Value *All = B.CreateTrunc(createCall(B, Marker::Ballot, Predicate, Members),
                             B.getInt32Ty());
  return Members ? B.CreateAnd(All, Members) : All;
}

static Value *createPair(IRBuilderBase &B, Type *Ty, Value *First,
                         Value *Second) {
  return B.CreateInsertValue(
      B.CreateInsertValue(PoisonValue::get(Ty), First, 0), Second, 1);
}

/// Follows PTX's definition of `shfl`: the last operand packs a mask that cuts
/// the warp into segments, and the lane at which a segment is clamped.
static Value *lowerShuffle(IRBuilderBase &B, StringRef Mode, Type *ResultTy,
                           ArrayRef<Value *> Args, Value *Members) {
  Value *Lane = createLane(B);
  Value *Operand = B.CreateAnd(Args[1], WarpSize - 1);
  Value *SegmentMask = B.CreateAnd(B.CreateLShr(Args[2], 8), WarpSize - 1);
  Value *WithinMask = B.CreateXor(SegmentMask, WarpSize - 1);
  Value *First = B.CreateAnd(Lane, SegmentMask);
  Value *Bound = B.CreateOr(First, B.CreateAnd(Args[2], WithinMask));

  Value *Source = nullptr;
  if (Mode == "up")
    Source = B.CreateSub(Lane, Operand);
  else if (Mode == "down")
    Source = B.CreateAdd(Lane, Operand);
  else if (Mode == "bfly")
    Source = B.CreateXor(Lane, Operand);
  else
    Source = B.CreateOr(First, B.CreateAnd(Operand, WithinMask));
  Value *InRange = Mode == "up" ? B.CreateICmpSGE(Source, Bound)
                                : B.CreateICmpSLE(Source, Bound);
  Value *Result =
      createCall(B, Marker::Shuffle,
                 {Args[0], B.CreateSelect(InRange, Source, Lane)}, Members);
  return ResultTy->isStructTy() ? createPair(B, ResultTy, Result, InRange)
                                : Result;
}

static Value *lowerVote(IRBuilderBase &B, StringRef Mode, Value *Predicate,
                        Value *Members) {
  if (Mode == "all")
    return B.CreateIsNull(createBallot(B, B.CreateNot(Predicate), Members));
  Value *Votes = createBallot(B, Predicate, Members);
  if (Mode == "ballot")
    return Votes;
  if (Mode == "any")
    return B.CreateIsNotNull(Votes);
  Value *Unanimous = lowerVote(B, "all", Predicate, Members);
  return B.CreateOr(Unanimous, B.CreateIsNull(Votes));
}

/// The members that pass the same value as this thread, found bit by bit. That
/// is a loop, since on the CPU each call may need tests and states of its own.
static Value *createMatch(IRBuilderBase &B, Value *V, Value *Members) {
  Value *Active = createBallot(B, B.getTrue(), Members);
  Instruction *After = &*B.GetInsertPoint();
  BasicBlock *Before = After->getParent();
  auto [Body, Bit] = SplitBlockAndInsertSimpleForLoop(
      ConstantInt::get(V->getType(), V->getType()->getIntegerBitWidth()),
      After->getIterator());
  BasicBlock *Loop = Body->getParent();
  auto *Others = PHINode::Create(B.getInt32Ty(), 2, "others", Loop->begin());
  B.SetInsertPoint(Body);
  B.SetCurrentDebugLocation(After->getDebugLoc());
  Value *IsSet = B.CreateTrunc(B.CreateLShr(V, Bit), B.getInt1Ty());
  Value *Set = createBallot(B, IsSet, Members);
  Value *More =
      B.CreateOr(Others, B.CreateXor(Set, B.CreateSExt(IsSet, B.getInt32Ty())));
  Others->addIncoming(B.getInt32(0), Before);
  Others->addIncoming(More, Loop);
  B.SetInsertPoint(After);
  return B.CreateAnd(Active, B.CreateNot(More));
}

static Value *lowerMatchAll(IRBuilderBase &B, Type *ResultTy, Value *V,
                            Value *Members) {
  Value *Active = createBallot(B, B.getTrue(), Members);
  Value *Agree = B.CreateICmpEQ(createMatch(B, V, Members), Active);
  return createPair(B, ResultTy, B.CreateSelect(Agree, Active, B.getInt32(0)),
                    Agree);
}

static Value *lowerReduction(IRBuilderBase &B, StringRef Name, Value *V,
                             Value *Members) {
  auto Op = StringSwitch<std::optional<Combiner>>(Name)
                .Case("add", Combiner::Add)
                .Case("and", Combiner::And)
                .Case("or", Combiner::Or)
                .Case("xor", Combiner::Xor)
                .Case("min", Combiner::SMin)
                .Case("max", Combiner::SMax)
                .Case("umin", Combiner::UMin)
                .Case("umax", Combiner::UMax)
                .Default(std::nullopt);
  if (!Op)
    return nullptr;
  return createCall(B, Marker::Reduce, {V, B.getInt32(unsigned(*Op))}, Members);
}

Value *weft::lowerWarpIntrinsic(IRBuilderBase &B, StringRef Name,
                                CallInst &Call) {
  SmallVector<Value *> Args(Call.args());
  if (Name == "bar.warp.sync")
    return createCall(B, Marker::SubGroupBarrier, {}, Args[0]);
  if (Name == "activemask")
    return createBallot(B, B.getTrue(), nullptr);
  if (Name.consume_front("shfl.")) {
    Value *Members = Name.consume_front("sync.") ? Args[0] : nullptr;
    return lowerShuffle(B, Name.split('.').first, Call.getType(),
                        ArrayRef(Args).take_back(3), Members);
  }
  if (Name.consume_front("vote."))
    return lowerVote(B, Name.split('.').first, Args.back(),
                     Name.ends_with(".sync") ? Args[0] : nullptr);
  if (Name.starts_with("match.any.sync."))
    return createMatch(B, Args[1], Args[0]);
  if (Name.starts_with("match.all.sync."))
    return lowerMatchAll(B, Call.getType(), Args[1], Args[0]);
  if (Name.consume_front("redux.sync."))
    return lowerReduction(B, Name, Args[0], Args[1]);
  return nullptr;
}
