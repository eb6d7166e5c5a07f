//===- Memory.cpp - Loads and stores for a whole step ---------------------===//

#include "AccessWidener.h"
#include "Widen.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/Debug.h"

using namespace llvm;
using namespace weft;

#define DEBUG_TYPE "weft-vectorize"
STATISTIC(NumTested, "Accesses behind a test at run time");
STATISTIC(NumGathers, "Accesses left as gathers or scatters");

/// Whether \p V is computed from an unsigned sum of 32 bits, as in `a[i - 16]`.
static bool hasUnsignedSum(const Value *V, unsigned Depth = 4) {
  using namespace PatternMatch;
  auto Sum =
      m_CombineOr(m_Add(m_Value(), m_Value()), m_Sub(m_Value(), m_Value()));
  if (match(V, m_ZExt(Sum)) || match(V, m_And(Sum, m_SpecificInt(UINT32_MAX))))
    return true;
  return Depth && isa<GetElementPtrInst, BinaryOperator>(V) &&
         any_of(cast<User>(V)->operands(), [&](const Value *Operand) {
           return hasUnsignedSum(Operand, Depth - 1);
         });
}

/// An inactive first lane may have wrapped where the active ones have not. Its
/// distance from the object is still right in the low 32 bits.
///
/// If all lanes wrap together, none is active and any address would be right.
/// But a masked access takes a hundred times as long on an unmapped page.
Value *AccessWidener::anchor(Value *Address) {
  if (!B.Masks[0] || !A.Object ||
      (B.S[Ptr][LaneAxis].isExact() && !hasUnsignedSum(Ptr)))
    return Address;
  Value *Object = B.getScalar(A.Object, 0);
  Value *Distance = B.CreateTrunc(
      B.CreatePtrDiff(B.getInt8Ty(), Address, Object), B.getInt32Ty());
  return B.CreatePtrAdd(Object, B.CreateSExt(Distance, B.getInt64Ty()));
}

Value *AccessWidener::getFirstAddress(unsigned Part) {
  // Constant offsets from one part's address need no registers of their own.
  unsigned Base = Part;
  int64_t Offset = 0;
  for (auto [Along, Weight, Count] : {std::tuple(VectorAxis, 1u, B.T.Vectors),
                                      {RowAxis, B.T.Vectors, B.T.Rows}}) {
    Stride S = B.S[Ptr][Along];
    if (B.Masks[0] || !S.isLinear() ||
        !(S.isExact() ||
          (S.Bits >= 32 && A.Object && AbsoluteValue(S.Step) < 1 << 22)))
      continue;
    unsigned Index = Part / Weight % Count;
    Base -= Index * Weight;
    Offset += Index * S.Step;
  }
  Value *Address = anchor(B.getScalar(Ptr, Base));
  return Offset ? B.CreatePtrAdd(Address, B.getInt64(Offset)) : Address;
}

Value *AccessWidener::rewindToGroup(Value *LeaderAddress) {
  int64_t Index = find(Group.Members, &I) - Group.Members.begin();
  return B.CreatePtrAdd(LeaderAddress, B.getInt64(-Index * A.Size));
}

Value *AccessWidener::tag(Instruction *New) {
  New->copyMetadata(I, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
  return New;
}

/// Loads a value of type \p MovedTy, or stores \p Stored.
Value *AccessWidener::move(Type *MovedTy, Value *Address, Value *Mask,
                           Value *Stored) {
  Align Alignment = commonAlignment(getLoadStoreAlignment(&I), A.Size);
  if (auto *Fixed = dyn_cast_or_null<Constant>(Mask);
      Fixed && Fixed->isAllOnesValue())
    Mask = nullptr;
  if (IsLoad && Mask)
    return tag(B.CreateMaskedLoad(MovedTy, Address, Alignment, Mask,
                                  Constant::getNullValue(MovedTy)));
  if (IsLoad)
    return tag(B.CreateAlignedLoad(MovedTy, Address, Alignment));
  if (Mask)
    tag(B.CreateMaskedStore(Stored, Address, Alignment, Mask));
  else
    tag(B.CreateAlignedStore(Stored, Address, Alignment));
  return nullptr;
}

Vectors AccessWidener::emitPerLane(unsigned Part, Value *) {
  replicate(B, I, Part);
  return {};
}

Vectors AccessWidener::emitUniform(unsigned Part, Value *First) {
  Value *Address = First ? First : getFirstAddress(Part);
  Value *Mask = getMask(Part);
  auto Emit = [&]() -> PartValues {
    if (IsLoad)
      return {move(Ty, Address, nullptr, nullptr)};
    // The last item's store is the one that stays.
    Value *Bits = B.createBits(Mask);
    Value *Last = B.CreateSub(
        ConstantInt::get(Bits->getType(), B.T.Width - 1),
        B.CreateBinaryIntrinsic(Intrinsic::ctlz, Bits, B.getTrue()));
    move(Ty, Address, nullptr,
         B.getLane(I.getOperand(0), Part,
                   B.CreateZExtOrTrunc(Last, B.getInt32Ty())));
    return {};
  };
  PartValues Loaded =
      !Mask || Parts.size() == 1
          ? Emit()
          : B.createIfElse(B.createAny(Mask), Emit, [&] {
              return PartValues(IsLoad, Constant::getNullValue(Ty));
            });
  return {IsLoad ? B.createSplat(Loaded.front()) : nullptr};
}

Vectors AccessWidener::emitContiguous(unsigned Part, Value *First) {
  Value *Address = First ? First : getFirstAddress(Part);
  auto Order = [&](Value *V) {
    return V && A.Step < 0 ? B.CreateVectorReverse(V) : V;
  };
  if (A.Step < 0)
    Address = B.CreatePtrAdd(Address, B.getInt64(A.Step * (B.T.Width - 1)));
  Value *Mask = Order(getMask(Part));
  return {Order(move(WideTy, Address, Mask,
                     IsLoad ? nullptr : Order(getStored(&I, Part))))};
}

Vectors AccessWidener::emitDense(unsigned Part, Value *First) {
  Value *Address = First ? First : getFirstAddress(Part);
  unsigned Count = A.Step / A.Size, Width = B.T.Width;
  auto Members = Group.Members;
  Members.resize(Count);
  Vectors InMemory(Count);
  if (!IsLoad)
    InMemory = B.Transposer.interleave(
        B, map_to_vector<4>(
               Members, [&](Instruction *M) { return getStored(M, Part); }));

  Value *Start = rewindToGroup(Address);
  Value *Active = getMask(Part);
  unsigned End = (Width - 1) * Count + Group.Members.size();
  for (unsigned Piece : seq(Count)) {
    auto Lanes = map_to_vector(seq(Width), [&](unsigned Index) -> int {
      unsigned Position = Piece * Width + Index;
      // A gap between two active lanes lies within their object.
      bool IsMoved =
          Members[Position % Count] || (IsLoad && !Active && Position < End);
      return IsMoved ? Position / Count : Width;
    });
    Value *All = Active ? Active : B.getAllLanes();
    Value *Mask = B.CreateShuffleVector(
        All, Constant::getNullValue(All->getType()), Lanes);
    InMemory[Piece] =
        move(WideTy, B.CreatePtrAdd(Start, B.getInt64(Piece * Width * A.Size)),
             Mask, InMemory[Piece]);
  }
  return IsLoad ? B.Transposer.deinterleave(B, InMemory) : Vectors();
}

Vectors AccessWidener::emit(Strategy Which, unsigned Part, Value *First) {
  switch (Which) {
#define STRATEGY(NAME, TEXT, OPTIONAL)                                         \
  case Strategy::NAME:                                                         \
    return emit##NAME(Part, First);
#include "weft/CPU/Plan/Strategies.def"
  }
  llvm_unreachable("unknown strategy");
}

void AccessWidener::record(unsigned Part, ArrayRef<Value *> Loaded) {
  for (auto [Member, V] : zip(Group.Members, Loaded))
    if (Member && V)
      B.setVector(Member, Part, V);
}

/// The operand of \p V that alone differs between lanes, if a stride in it
/// carries over to \p V, at least modulo 2^32 where that is \p Enough.
static Value *getVaryingOperand(const StepBuilder &B, Value *V, bool Enough) {
  using namespace PatternMatch;
  auto *I = dyn_cast<Instruction>(V);
  // `y * n + x` is a disjoint `or` once `n` is known to be a power of two.
  if (!I || !(isa<GetElementPtrInst>(I) ||
              match(I, m_AddLike(m_Value(), m_Value())) ||
              (Enough && isa<SExtInst, ZExtInst>(I))))
    return nullptr;
  auto Varying = filter_to_vector(I->operand_values(), [&](Value *Operand) {
    return !B.isLaneUniform(Operand);
  });
  if (Varying.size() != 1 || !B.S[Varying[0]][LaneAxis].isLinear())
    return nullptr;
  unsigned Bits = I->getDataLayout().getTypeSizeInBits(Varying[0]->getType());
  return Bits >= (Enough ? 32 : 64) ? Varying[0] : nullptr;
}

/// Tests the guessed stride on the narrowest value that decides it, which the
/// rows of a tile often share.
void AccessWidener::emitWithStrideTest() {
  SmallVector<Value *> Chain = {Ptr};
  while (Value *Operand = getVaryingOperand(B, Chain.back(), A.Object))
    Chain.push_back(Operand);
  Value *Core = Chain.pop_back_val();
  int64_t Step = B.S[Core][LaneAxis].Step;

  PartValues Firsts, Misses;
  for (unsigned Part : Parts) {
    Value *Actual = B.getVector(Core, Part), *Mask = getMask(Part);
    if (Mask)
      Actual = B.CreateFreeze(Actual);
    Value *First =
        Firsts.emplace_back(B.hasScalar(Core) && B.S[Core][LaneAxis].Bits >= 32
                                ? B.getScalar(Core, Part)
                                : B.CreateExtractElement(Actual, uint64_t(0)));
    Value *Expected =
        Core->getType()->isPointerTy()
            ? B.CreatePtrAdd(First, B.getSteps(B.getInt64Ty(), Step))
            : B.CreateAdd(B.createSplat(First),
                          B.getSteps(Core->getType(), Step));
    Value *Miss = B.CreateICmpNE(Actual, Expected);
    Misses.push_back(Mask ? B.CreateAnd(Mask, Miss) : Miss);
  }

  unsigned Results = IsLoad ? Group.Members.size() : 0;
  auto ForParts = [&](function_ref<Vectors(unsigned, Value *)> Emit) {
    PartValues Loaded;
    for (auto [Part, First] : zip(Parts, Firsts))
      append_range(Loaded, ArrayRef(Emit(Part, First)).take_front(Results));
    return Loaded;
  };
  auto EmitAsGuessed = [&](unsigned Part, Value *Address) {
    for (Value *Link : reverse(Chain)) {
      Instruction *Copy = B.createCopy(*cast<Instruction>(Link), [&](Value *V) {
        return B.isLaneUniform(V) ? B.getScalar(V, Part) : Address;
      });
      Copy->dropPoisonGeneratingFlags();
      Address = Copy;
    }
    return emit(Plan.Chosen, Part, anchor(Address));
  };
  PartValues Loaded = B.createIfElse(
      B.CreateNot(B.createAny(Misses)), [&] { return ForParts(EmitAsGuessed); },
      [&] {
        return ForParts(
            [&](unsigned Part, Value *) { return emit(Plan.Fallback, Part); });
      });
  for (auto [Index, Part] : enumerate(Parts))
    record(Part, ArrayRef(Loaded).slice(Index * Results, Results));
}

void AccessWidener::emit() {
  assert(Plan.IsMasked == bool(B.Masks[0]) && "the plan is for another mask");
  LLVM_DEBUG(Plan.print(dbgs()); dbgs() << "\n");
  NumTested += Plan.Needs != AccessPlan::NoTest;
  NumGathers += Plan.Chosen == Strategy::Gather;
  if (Plan.Needs == AccessPlan::StrideTest)
    return emitWithStrideTest();
  for (unsigned Part : Parts)
    record(Part, emit(Plan.Chosen, Part));
}

void weft::widenAccess(StepBuilder &B, Instruction &I) {
  if (B.Groups[I].Leader != &I)
    return;
  AccessSite Site(I, B.S, B.Groups, B.Unit);
  AccessWidener(B, B.Plan.planAccess(Site, B.IsMasked)).emit();
}
