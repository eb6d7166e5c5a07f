//===- Groups.cpp - What groups and sub-groups do together ----------------===//

#include "BuiltinCalls.h"

using namespace llvm;
using namespace weft::spirv;

StringRef weft::spirv::readExecutionScope(Reader &R) {
  uint64_t Scope = R.number(0);
  R.require(Scope == spv::ScopeWorkgroup || Scope == spv::ScopeSubgroup,
            "its scope must be Workgroup or Subgroup");
  return Scope == spv::ScopeWorkgroup ? "work_group_" : "sub_group_";
}

static void requireScope(Reader &R, spv::Scope Scope) {
  R.require(R.number(0) == Scope, "its scope is not supported");
}

/// OpenCL C has an int wherever SPIR-V has a bool.
static Value *callWithInts(Reader &R, const Twine &Name, Type *Result,
                           SmallVector<Passed> Args) {
  auto Widen = [&](Type *Ty) {
    return Ty->isIntOrIntVectorTy(1) ? Ty->getWithNewBitWidth(32) : Ty;
  };
  for (Passed &Arg : Args)
    Arg.V = R.CreateZExt(Arg.V, Widen(Arg.V->getType()));
  if (!Result->isIntOrIntVectorTy() && !Result->isFPOrFPVectorTy())
    return R.failType();
  Value *V = callBuiltin(R, Name, Widen(Result), Args);
  return V->getType() == Result ? V : R.CreateIsNotNull(V);
}

static Value *readLaneNumber(Reader &R, unsigned Index) {
  return R.CreateZExtOrTrunc(R.integer(Index), R.getInt32Ty());
}

//===----------------------------------------------------------------------===//
// Reductions and scans
//===----------------------------------------------------------------------===//

namespace {
struct Fold {
  spv::Op Opcode;
  StringLiteral Name;
  /// b, u, s or f: bools, unsigned or signed integers, or floats.
  char Kind;
};
} // namespace

/// Weft's sub-group functions involve the active items, so the uniform and
/// non-uniform instructions are the same.
static constexpr Fold Folds[] = {{spv::OpGroupBitwiseAndKHR, "and", 'u'},
                                 {spv::OpGroupBitwiseOrKHR, "or", 'u'},
                                 {spv::OpGroupBitwiseXorKHR, "xor", 'u'},
                                 {spv::OpGroupFAdd, "add", 'f'},
                                 {spv::OpGroupFMax, "max", 'f'},
                                 {spv::OpGroupFMin, "min", 'f'},
                                 {spv::OpGroupFMulKHR, "mul", 'f'},
                                 {spv::OpGroupIAdd, "add", 'u'},
                                 {spv::OpGroupIMulKHR, "mul", 'u'},
                                 {spv::OpGroupLogicalAndKHR, "and", 'b'},
                                 {spv::OpGroupLogicalOrKHR, "or", 'b'},
                                 {spv::OpGroupLogicalXorKHR, "xor", 'b'},
                                 {spv::OpGroupNonUniformBitwiseAnd, "and", 'u'},
                                 {spv::OpGroupNonUniformBitwiseOr, "or", 'u'},
                                 {spv::OpGroupNonUniformBitwiseXor, "xor", 'u'},
                                 {spv::OpGroupNonUniformFAdd, "add", 'f'},
                                 {spv::OpGroupNonUniformFMax, "max", 'f'},
                                 {spv::OpGroupNonUniformFMin, "min", 'f'},
                                 {spv::OpGroupNonUniformFMul, "mul", 'f'},
                                 {spv::OpGroupNonUniformIAdd, "add", 'u'},
                                 {spv::OpGroupNonUniformIMul, "mul", 'u'},
                                 {spv::OpGroupNonUniformLogicalAnd, "and", 'b'},
                                 {spv::OpGroupNonUniformLogicalOr, "or", 'b'},
                                 {spv::OpGroupNonUniformLogicalXor, "xor", 'b'},
                                 {spv::OpGroupNonUniformSMax, "max", 's'},
                                 {spv::OpGroupNonUniformSMin, "min", 's'},
                                 {spv::OpGroupNonUniformUMax, "max", 'u'},
                                 {spv::OpGroupNonUniformUMin, "min", 'u'},
                                 {spv::OpGroupSMax, "max", 's'},
                                 {spv::OpGroupSMin, "min", 's'},
                                 {spv::OpGroupUMax, "max", 'u'},
                                 {spv::OpGroupUMin, "min", 'u'}};

/// Applies \p Make to a scalar, or to each component of a vector.
static Value *forComponents(Reader &R, Value *X,
                            function_ref<Value *(Value *)> Make) {
  if (!X->getType()->isVectorTy())
    return Make(X);
  Value *Result = PoisonValue::get(X->getType());
  for (unsigned I : seq(getWidth(X->getType())))
    Result =
        R.CreateInsertElement(Result, Make(R.CreateExtractElement(X, I)), I);
  return Result;
}

static Value *readFold(Reader &R, const Fold &Row) {
  static constexpr StringLiteral Operations[] = {
      "reduce_", "scan_inclusive_", "scan_exclusive_", "clustered_reduce_"};
  StringRef Scope = readExecutionScope(R);
  uint32_t Operation = R.word(1);
  Value *X = R.value(2);
  Type *Ty = X->getType()->getScalarType();
  if (Row.Kind == 'f'
          ? !Ty->isFloatingPointTy()
          : !Ty->isIntegerTy() || Ty->isIntegerTy(1) != (Row.Kind == 'b'))
    return R.failType();
  if (Operation >= std::size(Operations))
    return R.fail("the group operation is not supported");
  Value *ClusterSize = nullptr;
  if (Operation == spv::GroupOperationClusteredReduce) {
    requireScope(R, spv::ScopeSubgroup);
    ClusterSize = readLaneNumber(R, 3);
  }
  return forComponents(R, X, [&](Value *Part) {
    SmallVector<Passed> Args = {{Part, Row.Kind == 's'}};
    if (ClusterSize)
      Args.push_back(ClusterSize);
    return callWithInts(R, Scope + Operations[Operation] + Row.Name, Ty, Args);
  });
}

ArrayRef<Rule> weft::spirv::getFoldRules() {
  return getRulesFor<Folds, readFold>();
}

static Value *readGroupVote(Reader &R) {
  bool IsAll =
      R.Opcode == spv::OpGroupAll || R.Opcode == spv::OpGroupNonUniformAll;
  return callWithInts(R, readExecutionScope(R) + (IsAll ? "all" : "any"),
                      R.getInt1Ty(), {R.value(1, R.getInt1Ty())});
}

static Value *readAllEqual(Reader &R) {
  requireScope(R, spv::ScopeSubgroup);
  Value *X = R.value(1), *Result = R.getTrue();
  forComponents(R, X, [&](Value *Part) {
    Result = R.CreateAnd(callWithInts(R, "sub_group_non_uniform_all_equal",
                                      R.getInt1Ty(), {Part}),
                         Result);
    return Part;
  });
  return Result;
}

//===----------------------------------------------------------------------===//
// Moving values between items
//===----------------------------------------------------------------------===//

static Value *readBroadcast(Reader &R) {
  StringRef Scope = readExecutionScope(R);
  Value *X = R.value(1), *From = R.value(2);
  unsigned Dims = getWidth(From->getType());
  if (!From->getType()->isIntOrIntVectorTy() ||
      Dims > (R.number(0) == spv::ScopeWorkgroup ? 3 : 1))
    return R.failType();
  SmallVector<Passed> Args = {X};
  forComponents(R, From, [&](Value *Part) {
    Args.push_back(R.CreateZExtOrTrunc(Part, R.getInt64Ty()));
    return Part;
  });
  return callWithInts(R, Scope + "broadcast", X->getType(), Args);
}

namespace {
struct SubGroupFunction {
  spv::Op Opcode;
  StringLiteral Name;
  /// A letter for each operand after the scope: v for a value of the result's
  /// type, n for an integer, b for a bool and m for a ballot.
  StringLiteral Operands;
};
} // namespace

static constexpr SubGroupFunction SubGroupFunctions[] = {
    {spv::OpGroupNonUniformBallot, "ballot", "b"},
    {spv::OpGroupNonUniformBallotBitExtract, "ballot_bit_extract", "mn"},
    {spv::OpGroupNonUniformBallotFindLSB, "ballot_find_lsb", "m"},
    {spv::OpGroupNonUniformBallotFindMSB, "ballot_find_msb", "m"},
    {spv::OpGroupNonUniformBroadcast, "broadcast", "vn"},
    {spv::OpGroupNonUniformBroadcastFirst, "broadcast_first", "v"},
    {spv::OpGroupNonUniformElect, "elect", ""},
    {spv::OpGroupNonUniformInverseBallot, "inverse_ballot", "m"},
    {spv::OpGroupNonUniformShuffle, "shuffle", "vn"},
    {spv::OpGroupNonUniformShuffleDown, "shuffle_down", "vn"},
    {spv::OpGroupNonUniformShuffleUp, "shuffle_up", "vn"},
    {spv::OpGroupNonUniformShuffleXor, "shuffle_xor", "vn"}};

static Value *readBallot(Reader &R, unsigned Index) {
  return R.value(Index, FixedVectorType::get(R.getInt32Ty(), 4));
}

static Value *callOnSubGroup(Reader &R, StringRef Name, StringRef Letters,
                             unsigned First) {
  if (!R.resultType()->isSized())
    return R.failType();
  SmallVector<Passed> Args;
  for (auto [Offset, Letter] : enumerate(Letters)) {
    unsigned Index = First + Offset;
    Args.push_back(Letter == 'v'   ? R.value(Index, R.resultType())
                   : Letter == 'n' ? readLaneNumber(R, Index)
                   : Letter == 'b' ? R.value(Index, R.getInt1Ty())
                                   : readBallot(R, Index));
  }
  return callWithInts(R, "sub_group_" + Name, R.resultType(), Args);
}

static Value *readSubGroupFunction(Reader &R, const SubGroupFunction &Row) {
  requireScope(R, spv::ScopeSubgroup);
  return callOnSubGroup(R, Row.Name, Row.Operands, 1);
}

ArrayRef<Rule> weft::spirv::getSubGroupRules() {
  return getRulesFor<SubGroupFunctions, readSubGroupFunction>();
}

static Value *readBallotCount(Reader &R) {
  static constexpr StringLiteral Names[] = {
      "ballot_bit_count", "ballot_inclusive_scan", "ballot_exclusive_scan"};
  requireScope(R, spv::ScopeSubgroup);
  if (R.word(1) >= std::size(Names))
    return R.fail("the group operation is not supported");
  return callOnSubGroup(R, Names[R.word(1)], "m", 2);
}

static Value *readRotate(Reader &R) {
  requireScope(R, spv::ScopeSubgroup);
  return R.Operands.size() > 3 ? callOnSubGroup(R, "clustered_rotate", "vnn", 1)
                               : callOnSubGroup(R, "rotate", "vn", 1);
}

//===----------------------------------------------------------------------===//
// Intel's sub-group instructions, which DPC++ uses on every device
//===----------------------------------------------------------------------===//

static Value *readIntelShuffle(Reader &R) {
  return callOnSubGroup(
      R, R.Opcode == spv::OpSubgroupShuffleINTEL ? "shuffle" : "shuffle_xor",
      "vn", 0);
}

static Value *getLane(Reader &R) {
  return callBuiltin(R, "get_sub_group_local_id", R.getInt32Ty());
}

static Value *getLaneCount(Reader &R) {
  return callBuiltin(R, "get_max_sub_group_size", R.getInt32Ty());
}

/// The two operands lie end to end, and a lane reads from either.
template <bool IsDown> static Value *readIntelShift(Reader &R) {
  Value *Low = R.value(0), *High = R.value(1, Low->getType());
  Value *Own = IsDown ? Low : High, *Beyond = IsDown ? High : Low;
  Value *Delta = readLaneNumber(R, 2), *Lane = getLane(R);
  Value *From = IsDown ? R.CreateAdd(Lane, Delta) : R.CreateSub(Lane, Delta);
  auto Shuffle = [&](Value *V) {
    return callWithInts(R, "sub_group_shuffle", V->getType(), {V, From});
  };
  Value *Near = Shuffle(Own);
  if (!Near || Own == Beyond)
    return Near;
  Value *IsNear = R.CreateICmpULT(From, getLaneCount(R));
  return R.CreateSelect(IsNear, Near, Shuffle(Beyond));
}

/// A lane's components lie one sub-group apart.
template <bool IsWrite> static Value *readBlockAccess(Reader &R) {
  Value *Base = R.pointer(0);
  Type *Ty = IsWrite ? R.value(1)->getType() : R.resultType();
  if (!Ty->isIntOrIntVectorTy())
    return R.failType();
  Type *Element = Ty->getScalarType();
  Value *Index = getLane(R), *Step = getLaneCount(R);
  return forComponents(R, IsWrite ? R.value(1) : PoisonValue::get(Ty),
                       [&](Value *Part) -> Value * {
                         Value *Address =
                             R.CreateInBoundsGEP(Element, Base, Index);
                         Index = R.CreateAdd(Index, Step);
                         if (!IsWrite)
                           return R.CreateLoad(Element, Address);
                         R.CreateStore(Part, Address);
                         return Part;
                       });
}

//===----------------------------------------------------------------------===//
// Copies
//===----------------------------------------------------------------------===//

static Value *readAsyncCopy(Reader &R) {
  requireScope(R, spv::ScopeWorkgroup);
  Type *Element = R.pointee(1);
  Value *Event = R.value(5);
  if (!isTargetType(Event->getType(), "spirv.Event"))
    return R.failType();
  auto Size = [&](unsigned Index) {
    return R.CreateZExtOrTrunc(R.integer(Index), R.getInt64Ty());
  };
  return callBuiltin(R, "async_work_group_strided_copy", Event->getType(),
                     {{R.pointer(1), false, Element},
                      {R.pointer(2), false, Element},
                      Size(3),
                      Size(4),
                      Event});
}

static Value *readWaitEvents(Reader &R) {
  requireScope(R, spv::ScopeWorkgroup);
  return callBuiltin(R, "wait_group_events", R.getVoidTy(),
                     {R.integer(1), R.pointer(2)});
}

ArrayRef<Rule> weft::spirv::getGroupRules() {
  static constexpr Rule Table[] = {
      {spv::OpGroupAll, readGroupVote},
      {spv::OpGroupAny, readGroupVote},
      {spv::OpGroupAsyncCopy, readAsyncCopy},
      {spv::OpGroupBroadcast, readBroadcast},
      {spv::OpGroupNonUniformAll, readGroupVote},
      {spv::OpGroupNonUniformAllEqual, readAllEqual},
      {spv::OpGroupNonUniformAny, readGroupVote},
      {spv::OpGroupNonUniformBallotBitCount, readBallotCount},
      {spv::OpGroupNonUniformRotateKHR, readRotate},
      {spv::OpGroupWaitEvents, readWaitEvents},
      {spv::OpSubgroupBlockReadINTEL, readBlockAccess<false>},
      {spv::OpSubgroupBlockWriteINTEL, readBlockAccess<true>},
      {spv::OpSubgroupShuffleDownINTEL, readIntelShift<true>},
      {spv::OpSubgroupShuffleINTEL, readIntelShuffle},
      {spv::OpSubgroupShuffleUpINTEL, readIntelShift<false>},
      {spv::OpSubgroupShuffleXorINTEL, readIntelShuffle},
  };
  return Table;
}
