//===- SubGroup.cpp - Sub-group functions ---------------------------------===//
//
// The markers involve only the lanes that are active, so one definition serves
// a function and its non-uniform twin, and sub-groups that are not full.
//
//===----------------------------------------------------------------------===//

#include "Collective.h"

using namespace llvm;
using namespace weft;
using namespace weft::builtins;

static Value *createBallot(BuiltinCall &C, Value *Condition) {
  return createMarker(C, Marker::Ballot, Condition);
}

static Value *createFirstActiveLane(BuiltinCall &C) {
  Value *Lane = C.CreateBinaryIntrinsic(
      Intrinsic::cttz, createBallot(C, C.getTrue()), C.getFalse());
  return C.CreateTrunc(Lane, C.getInt32Ty());
}

static Value *createShuffle(BuiltinCall &C, Value *V, Value *Lane) {
  Lane = C.CreateZExtOrTrunc(Lane, C.getInt32Ty());
  return C.mapComponents(V->getType(), [&](unsigned I) {
    // LLVM fails to select some permutations of 16-bit lanes on x86.
    Value *Part = C.getComponent(V, I);
    Type *Ty = Part->getType();
    if (Ty->isIntegerTy() && Ty->getIntegerBitWidth() < 32)
      Part = C.CreateZExt(Part, C.getInt32Ty());
    return C.CreateTrunc(createMarker(C, Marker::Shuffle, {Part, Lane}), Ty);
  });
}

static Value *toInt(BuiltinCall &C, Value *V) {
  return C.CreateZExtOrTrunc(V, C.getInt32Ty());
}

//===----------------------------------------------------------------------===//
// Votes
//===----------------------------------------------------------------------===//

static Value *createNone(BuiltinCall &C, Value *Condition) {
  return toInt(C, C.CreateIsNull(createBallot(C, Condition)));
}

static Value *emitAll(BuiltinCall &C) {
  return createNone(C, C.CreateIsNull(C.Args[0]));
}

static Value *emitAny(BuiltinCall &C) {
  return C.CreateXor(createNone(C, C.CreateIsNotNull(C.Args[0])), 1);
}

static Value *emitBroadcastFirst(BuiltinCall &C) {
  return createShuffle(C, C.Args[0], createFirstActiveLane(C));
}

static Value *emitAllEqual(BuiltinCall &C) {
  if (C.type()->isVectorTy())
    return nullptr;
  auto Differs = C.type()->isIntegerTy() ? CmpInst::ICMP_NE : CmpInst::FCMP_UNE;
  return createNone(C, C.CreateCmp(Differs, C.Args[0], emitBroadcastFirst(C)));
}

static Value *emitElect(BuiltinCall &C) {
  Value *First = createFirstActiveLane(C);
  return toInt(C, C.CreateICmpEQ(createLaneId(C), First));
}

//===----------------------------------------------------------------------===//
// Shuffles
//===----------------------------------------------------------------------===//

static Value *emitShuffle(BuiltinCall &C) {
  return createShuffle(C, C.Args[0], C.Args[1]);
}

template <Instruction::BinaryOps Op>
static Value *emitRelativeShuffle(BuiltinCall &C) {
  Value *Delta = toInt(C, C.Args[1]);
  return createShuffle(C, C.Args[0], C.CreateBinOp(Op, createLaneId(C), Delta));
}

static Value *emitClusteredRotate(BuiltinCall &C) {
  Value *Lane = createLaneId(C);
  Value *Mask = C.CreateSub(toInt(C, C.Args[2]), C.getInt32(1));
  Value *Moved = C.CreateXor(Lane, C.CreateAdd(Lane, toInt(C, C.Args[1])));
  return createShuffle(C, C.Args[0],
                       C.CreateXor(Lane, C.CreateAnd(Moved, Mask)));
}

//===----------------------------------------------------------------------===//
// Reductions and scans
//===----------------------------------------------------------------------===//

/// Applies \p Fold to the first argument and the operation in the name.
static Value *foldOperand(BuiltinCall &C,
                          function_ref<Value *(Value *, Combiner)> Fold) {
  std::optional<Combiner> Op = getNamedCombiner(C);
  if (!Op)
    return nullptr;
  if (!C.Suffix.starts_with("logical_"))
    return Fold(C.Args[0], *Op);
  return C.CreateAnd(Fold(toInt(C, C.CreateIsNotNull(C.Args[0])), *Op), 1);
}

template <Marker Kind> static Value *emitFold(BuiltinCall &C) {
  return foldOperand(C, [&](Value *V, Combiner Op) {
    return createSubGroupFold(C, Kind, V, Op);
  });
}

static Value *createLaneBit(BuiltinCall &C, Value *Lane) {
  return C.CreateShl(C.getInt64(1), C.CreateZExt(Lane, C.getInt64Ty()));
}

/// Each lane visits every lane of its cluster. A butterfly would need inactive
/// lanes to pass values on.
static Value *emitClusteredReduce(BuiltinCall &C) {
  return foldOperand(C, [&](Value *V, Combiner Op) {
    Value *Active = createBallot(C, C.getTrue());
    Value *Size = toInt(C, C.Args[1]);
    Size = C.CreateBinaryIntrinsic(Intrinsic::umin, Size,
                                   createMarker(C, Marker::SubGroupSize));
    Value *Lane = createLaneId(C);
    Value *First = C.CreateAnd(Lane, C.CreateNeg(Size));
    return C.emitLoop(
        C.getInt32(0), Size, C.getInt32(1), getIdentity(Op, V->getType()),
        [&](Value *I, Value *Total) {
          Value *Other = C.CreateOr(First, I);
          Value *More = createCombine(C, Op, Total, createShuffle(C, V, Other));
          Value *Bit = C.CreateAnd(Active, createLaneBit(C, Other));
          return C.CreateSelect(C.CreateIsNull(Bit), Total, More);
        });
  });
}

//===----------------------------------------------------------------------===//
// Ballots. The language keeps one in a uint4, of which two words are enough.
//===----------------------------------------------------------------------===//

static Value *toUInt4(BuiltinCall &C, Value *Mask) {
  Value *Words[] = {toInt(C, Mask), toInt(C, C.CreateLShr(Mask, 32)),
                    C.getInt32(0), C.getInt32(0)};
  return C.mapComponents(FixedVectorType::get(C.getInt32Ty(), 4),
                         [&](unsigned I) { return Words[I]; });
}

namespace {
/// A set of the sub-group's lanes, relative to the calling one.
enum class Lanes { All, Equal, Less, LessEqual, Greater, GreaterEqual };
} // namespace

/// The lanes of a whole sub-group, even in one that is not full.
static Value *createAllLanes(BuiltinCall &C) {
  Value *Unused =
      C.CreateSub(C.getInt32(64), createMarker(C, Marker::SubGroupSize));
  return C.CreateLShr(C.getInt64(-1), C.CreateZExt(Unused, C.getInt64Ty()));
}

static Value *createLaneMask(BuiltinCall &C, Lanes Which) {
  if (Which == Lanes::All)
    return createAllLanes(C);
  Value *Own = createLaneBit(C, createLaneId(C));
  if (Which == Lanes::Equal)
    return Own;
  Value *Lower = C.CreateSub(Own, C.getInt64(1));
  if (Which == Lanes::LessEqual || Which == Lanes::Greater)
    Lower = C.CreateOr(Lower, Own);
  if (Which == Lanes::Less || Which == Lanes::LessEqual)
    return Lower;
  return C.CreateXor(Lower, createAllLanes(C));
}

/// The ballot in the first argument, without the bits outside \p Mask.
static Value *readBallot(BuiltinCall &C, Value *Mask) {
  auto Word = [&](unsigned I) {
    return C.CreateZExt(C.getComponent(C.Args[0], I), C.getInt64Ty());
  };
  Value *Low = Word(0);
  return C.CreateAnd(C.CreateOr(Low, C.CreateShl(Word(1), 32)), Mask);
}

static Value *emitBallot(BuiltinCall &C) {
  return toUInt4(C, createBallot(C, C.CreateIsNotNull(C.Args[0])));
}

template <Lanes Which> static Value *emitLaneMask(BuiltinCall &C) {
  return toUInt4(C, createLaneMask(C, Which));
}

template <Lanes Which> static Value *emitBitCount(BuiltinCall &C) {
  return toInt(C,
               C.CreateUnaryIntrinsic(Intrinsic::ctpop,
                                      readBallot(C, createLaneMask(C, Which))));
}

static Value *emitBitExtract(BuiltinCall &C) {
  Value *Bit = createLaneBit(C, C.CreateAnd(C.Args[1], 63));
  return toInt(C, C.CreateIsNotNull(readBallot(C, Bit)));
}

template <Intrinsic::ID Count> static Value *emitFindBit(BuiltinCall &C) {
  Value *Zeros = C.CreateBinaryIntrinsic(
      Count, readBallot(C, createAllLanes(C)), C.getFalse());
  return toInt(C, Count == Intrinsic::cttz ? Zeros : C.CreateXor(Zeros, 63));
}

ArrayRef<Builtin> weft::builtins::getSubGroupBuiltins() {
  static constexpr Builtin Table[] = {
      {"get_sub_group_eq_mask", "", emitLaneMask<Lanes::Equal>},
      {"get_sub_group_ge_mask", "", emitLaneMask<Lanes::GreaterEqual>},
      {"get_sub_group_gt_mask", "", emitLaneMask<Lanes::Greater>},
      {"get_sub_group_le_mask", "", emitLaneMask<Lanes::LessEqual>},
      {"get_sub_group_lt_mask", "", emitLaneMask<Lanes::Less>},
      {"sub_group_all", "n", emitAll},
      {"sub_group_any", "n", emitAny},
      {"sub_group_ballot", "n", emitBallot},
      {"sub_group_ballot_bit_count", "i", emitBitCount<Lanes::All>},
      {"sub_group_ballot_bit_extract", "in", emitBitExtract},
      {"sub_group_ballot_exclusive_scan", "i", emitBitCount<Lanes::Less>},
      {"sub_group_ballot_find_lsb", "i", emitFindBit<Intrinsic::cttz>},
      {"sub_group_ballot_find_msb", "i", emitFindBit<Intrinsic::ctlz>},
      {"sub_group_ballot_inclusive_scan", "i", emitBitCount<Lanes::LessEqual>},
      {"sub_group_broadcast", "gn", emitShuffle},
      {"sub_group_broadcast_first", "g", emitBroadcastFirst},
      {"sub_group_clustered_reduce_*", "gn", emitClusteredReduce},
      {"sub_group_clustered_rotate", "gnn", emitClusteredRotate},
      {"sub_group_elect", "", emitElect},
      {"sub_group_inverse_ballot", "i", emitBitCount<Lanes::Equal>},
      {"sub_group_non_uniform_all", "n", emitAll},
      {"sub_group_non_uniform_all_equal", "g", emitAllEqual},
      {"sub_group_non_uniform_any", "n", emitAny},
      {"sub_group_non_uniform_broadcast", "gn", emitShuffle},
      {"sub_group_non_uniform_reduce_*", "g", emitFold<Marker::Reduce>},
      {"sub_group_non_uniform_scan_exclusive_*", "g",
       emitFold<Marker::ExclusiveScan>},
      {"sub_group_non_uniform_scan_inclusive_*", "g",
       emitFold<Marker::InclusiveScan>},
      {"sub_group_reduce_*", "g", emitFold<Marker::Reduce>},
      {"sub_group_rotate", "gn", emitRelativeShuffle<Instruction::Add>},
      {"sub_group_scan_exclusive_*", "g", emitFold<Marker::ExclusiveScan>},
      {"sub_group_scan_inclusive_*", "g", emitFold<Marker::InclusiveScan>},
      {"sub_group_shuffle", "gn", emitShuffle},
      {"sub_group_shuffle_down", "gn", emitRelativeShuffle<Instruction::Add>},
      {"sub_group_shuffle_up", "gn", emitRelativeShuffle<Instruction::Sub>},
      {"sub_group_shuffle_xor", "gn", emitRelativeShuffle<Instruction::Xor>},
  };
  return Table;
}
