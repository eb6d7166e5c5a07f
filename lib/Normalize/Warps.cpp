//===- Warps.cpp - NVVM's warp operations as sub-group markers ------------===//
//
// The threads that a member mask names are taken to reach the call together.
// Others may too, with masks of their own, so a result covers only the members.
//
//===----------------------------------------------------------------------===//

#include "Warps.h"
#include "weft/IR/Markers.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/PatternMatch.h"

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

static Value *createBallot(IRBuilderBase &B, Value *Predicate, Value *Members) {
  Value *All = createMarker(B, Marker::Ballot, Predicate);
  return B.CreateAnd(B.CreateTrunc(All, B.getInt32Ty()), Members);
}

static Value *createPair(IRBuilderBase &B, Type *Ty, Value *First,
                         Value *Second) {
  return B.CreateInsertValue(
      B.CreateInsertValue(PoisonValue::get(Ty), First, 0), Second, 1);
}

/// Follows PTX's definition of `shfl`: the last operand packs a mask that cuts
/// the warp into segments, and the lane at which a segment is clamped.
static Value *lowerShuffle(IRBuilderBase &B, StringRef Mode, Type *ResultTy,
                           ArrayRef<Value *> Args) {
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
  Value *Result = createMarker(
      B, Marker::Shuffle, {Args[0], B.CreateSelect(InRange, Source, Lane)});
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

/// The members that pass the same value as this thread, found bit by bit.
static Value *createMatch(IRBuilderBase &B, Value *V, Value *Members) {
  Value *Same = createBallot(B, B.getTrue(), Members);
  for (unsigned Bit : seq(V->getType()->getIntegerBitWidth())) {
    Value *IsSet = B.CreateTrunc(B.CreateLShr(V, Bit), B.getInt1Ty());
    Value *Set = createBallot(B, IsSet, Members);
    Same = B.CreateAnd(Same, B.CreateSelect(IsSet, Set, B.CreateNot(Set)));
  }
  return Same;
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
  if (PatternMatch::match(Members, PatternMatch::m_AllOnes()))
    return createMarker(B, Marker::Reduce, {V, B.getInt32(unsigned(*Op))});

  Value *Active = createBallot(B, B.getTrue(), Members);
  Value *Result = getIdentity(*Op, V->getType());
  for (unsigned Lane : seq(WarpSize)) {
    Value *Theirs = createMarker(B, Marker::Shuffle, {V, B.getInt32(Lane)});
    Value *Counts = B.CreateTrunc(B.CreateLShr(Active, Lane), B.getInt1Ty());
    Result =
        B.CreateSelect(Counts, createCombine(B, *Op, Result, Theirs), Result);
  }
  return Result;
}

Value *weft::lowerWarpIntrinsic(IRBuilderBase &B, StringRef Name,
                                CallInst &Call) {
  SmallVector<Value *> Args(Call.args());
  Value *Everyone = B.getInt32(~0u);
  if (Name == "bar.warp.sync")
    return createMarker(B, Marker::SubGroupBarrier);
  if (Name == "activemask")
    return createBallot(B, B.getTrue(), Everyone);
  if (Name.consume_front("shfl.")) {
    Name.consume_front("sync.");
    return lowerShuffle(B, Name.split('.').first, Call.getType(),
                        ArrayRef(Args).take_back(3));
  }
  if (Name.consume_front("vote."))
    return lowerVote(B, Name.split('.').first, Args.back(),
                     Name.ends_with(".sync") ? Args[0] : Everyone);
  if (Name.starts_with("match.any.sync."))
    return createMatch(B, Args[1], Args[0]);
  if (Name.starts_with("match.all.sync."))
    return lowerMatchAll(B, Call.getType(), Args[1], Args[0]);
  if (Name.consume_front("redux.sync."))
    return lowerReduction(B, Name, Args[0], Args[1]);
  return nullptr;
}
