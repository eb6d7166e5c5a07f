//===- SubGroups.cpp - Sub-groups as warps --------------------------------===//

#include "LaneMasks.h"
#include "Lowering.h"
#include "weft/Analysis/Waiting.h"
#include "weft/GPU/Map/MemberMasks.h"
#include "weft/IR/Members.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace weft;

static constexpr unsigned WarpSize = WEFT_GPU_WARP_SIZE;

namespace {

/// Emits the operations of one sub-group, which is all or a part of a warp.
class Warp {
public:
  Warp(IRBuilderBase &B, Value *Active, unsigned Size, unsigned Arch);

  Value *lower(Marker Kind, CallInst &Call);

private:
  Value *shuffle(Value *V, Value *From,
                 Intrinsic::ID How = Intrinsic::nvvm_shfl_sync_idx_i32);
  Value *getHighestLane(Value *Mask);
  Value *getPreviousLane();
  Value *scan(Value *V, Combiner Op);
  Value *reduce(Value *V, Combiner Op);
  bool isFull() const { return Lanes == B.getInt32(-1); }

  IRBuilderBase &B;
  unsigned Size, Arch;
  /// This thread's lane in the warp, the sub-group's first, and its active
  /// ones.
  Value *Lane, *FirstLane, *Lanes;
};

} // namespace

Warp::Warp(IRBuilderBase &B, Value *Active, unsigned Size, unsigned Arch)
    : B(B), Size(Size), Arch(Arch),
      Lane(B.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {})),
      FirstLane(B.getInt32(0)), Lanes(Active) {
  if (Size == WarpSize)
    return;
  FirstLane = B.CreateAnd(Lane, WarpSize - Size);
  Lanes = B.CreateAnd(
      Active,
      B.CreateShl(B.getInt32(maskTrailingOnes<uint32_t>(Size)), FirstLane));
}

/// Moves a scalar of any size, 32 bits at a time.
Value *Warp::shuffle(Value *V, Value *From, Intrinsic::ID How) {
  unsigned Bits = V->getType()->getPrimitiveSizeInBits();
  IntegerType *WideTy = B.getIntNTy(alignTo(Bits, 32));
  Value *Wide = B.CreateZExt(B.CreateBitCast(V, B.getIntNTy(Bits)), WideTy);
  Value *Result = ConstantInt::get(WideTy, 0);
  for (unsigned Shift = 0; Shift < Bits; Shift += 32) {
    Value *Word = B.CreateTrunc(B.CreateLShr(Wide, Shift), B.getInt32Ty());
    Word =
        B.CreateIntrinsic(How, {Lanes, Word, From, B.getInt32(WarpSize - 1)});
    Result = B.CreateOr(B.CreateShl(B.CreateZExt(Word, WideTy), Shift), Result);
  }
  return B.CreateBitCast(B.CreateTrunc(Result, B.getIntNTy(Bits)),
                         V->getType());
}

/// -1 if \p Mask is empty.
Value *Warp::getHighestLane(Value *Mask) {
  return B.CreateSub(
      B.getInt32(WarpSize - 1),
      B.CreateBinaryIntrinsic(Intrinsic::ctlz, Mask, B.getFalse()));
}

/// The nearest active lane below this one, or -1.
Value *Warp::getPreviousLane() {
  if (isFull())
    return B.CreateSub(Lane, B.getInt32(1));
  return getHighestLane(B.CreateAnd(
      Lanes, B.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_lanemask_lt, {})));
}

/// Each step doubles the active lanes that a value covers. Where some lanes may
/// be missing, the lane to take from is found by doubling too.
Value *Warp::scan(Value *V, Combiner Op) {
  Value *From = getPreviousLane();
  for (unsigned Reach = 1; Reach < Size; Reach *= 2) {
    Value *Exists = B.CreateIsNotNeg(From);
    Value *Source = B.CreateSelect(Exists, From, Lane);
    V = B.CreateSelect(Exists, createCombine(B, Op, shuffle(V, Source), V), V);
    if (2 * Reach < Size)
      From = isFull() ? B.CreateSub(Lane, B.getInt32(2 * Reach))
                      : shuffle(From, Source);
  }
  return V;
}

static std::optional<Intrinsic::ID> getRedux(Combiner Op) {
  switch (Op) {
  case Combiner::Add:
    return Intrinsic::nvvm_redux_sync_add;
  case Combiner::And:
    return Intrinsic::nvvm_redux_sync_and;
  case Combiner::Or:
    return Intrinsic::nvvm_redux_sync_or;
  case Combiner::Xor:
    return Intrinsic::nvvm_redux_sync_xor;
  case Combiner::SMin:
    return Intrinsic::nvvm_redux_sync_min;
  case Combiner::SMax:
    return Intrinsic::nvvm_redux_sync_max;
  case Combiner::UMin:
    return Intrinsic::nvvm_redux_sync_umin;
  case Combiner::UMax:
    return Intrinsic::nvvm_redux_sync_umax;
  default:
    return std::nullopt;
  }
}

Value *Warp::reduce(Value *V, Combiner Op) {
  std::optional<Intrinsic::ID> Redux = getRedux(Op);
  if (Redux && Arch >= 80 && V->getType()->isIntegerTy(32))
    return B.CreateIntrinsic(*Redux, {V, Lanes});
  if (!isFull()) {
    Value *Scanned = scan(V, Op);
    return shuffle(Scanned, getHighestLane(Lanes));
  }
  for (unsigned Gap = 1; Gap < Size; Gap *= 2)
    V = createCombine(
        B, Op, V,
        shuffle(V, B.getInt32(Gap), Intrinsic::nvvm_shfl_sync_bfly_i32));
  return V;
}

Value *Warp::lower(Marker Kind, CallInst &Call) {
  if (Kind == Marker::SubGroupBarrier)
    return B.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, Lanes);
  Value *V = Call.getArgOperand(0);
  switch (Kind) {
  case Marker::Ballot: {
    Value *Votes =
        B.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync, {Lanes, V});
    return B.CreateZExt(B.CreateLShr(Votes, FirstLane), Call.getType());
  }
  case Marker::Shuffle:
    return shuffle(
        V, B.CreateOr(B.CreateAnd(Call.getArgOperand(1), Size - 1), FirstLane));
  case Marker::Reduce:
    return reduce(V, getCombiner(Call));
  case Marker::InclusiveScan:
    return scan(V, getCombiner(Call));
  case Marker::ExclusiveScan: {
    Value *Scanned = scan(V, getCombiner(Call));
    Value *From = getPreviousLane();
    Value *Exists = B.CreateIsNotNeg(From);
    return B.CreateSelect(Exists,
                          shuffle(Scanned, B.CreateSelect(Exists, From, Lane)),
                          getIdentity(getCombiner(Call), V->getType()));
  }
  default:
    llvm_unreachable("not a sub-group operation");
  }
}

/// The lanes of this warp that the block has threads for.
static Value *getLaunchedLanes(Function &Kernel, const Launcher &L) {
  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (L.Block && getVolume(*L.Block) % WarpSize == 0)
    return B.getInt32(-1);
  Value *First =
      B.CreateAnd(createMarker(B, Marker::LocalId, 0), -uint64_t(WarpSize));
  Value *Count = B.CreateBinaryIntrinsic(
      Intrinsic::umin,
      B.CreateSub(createMarker(B, Marker::LocalSize, 0), First),
      B.getInt64(WarpSize));
  return B.CreateTrunc(B.CreateNot(B.CreateShl(B.getInt64(-1), Count)),
                       B.getInt32Ty());
}

void weft::lowerSubGroups(Function &Kernel, const Launcher &L, unsigned Arch) {
  SmallVector<BasicBlock *> Blocks;
  for (Instruction &I : instructions(Kernel))
    if (std::optional<Marker> Kind = getCalledMarker(&I))
      if (isSubGroupOperation(*Kind) && !getMembers(I))
        Blocks.push_back(I.getParent());
  if (!hasSubGroupOperations(Kernel))
    return;
  unsigned Size = getSignature(Kernel).SubGroupSize;
  if (Size > WarpSize)
    reportError(Kernel, "a sub-group on this GPU has at most 32 items");

  LaneMasks Masks(Kernel, getLaunchedLanes(Kernel, L));
  // The masks follow the branches as they are now, before any operand changes.
  for (BasicBlock *BB : Blocks)
    Masks.get(BB);
  replaceMarkers(Kernel, [&](IRBuilderBase &B, Marker Kind, CallInst &Call) {
    if (!isSubGroupOperation(Kind))
      return static_cast<Value *>(nullptr);
    Value *Active = getMembers(Call) ? createMemberMask(B, Call, Arch)
                                     : Masks.get(Call.getParent());
    return Warp(B, Active, std::min(Size, WarpSize), Arch).lower(Kind, Call);
  });
}
