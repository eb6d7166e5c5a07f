//===- Accesses.cpp - How the lanes of a step reach memory ----------------===//

#include "weft/Analysis/Accesses.h"
#include "weft/Analysis/Objects.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/ValueTracking.h"
#include <map>

using namespace llvm;
using namespace weft;

static constexpr unsigned MaxGroupElements = 16;
static constexpr unsigned MaxGroupBytes = 64;

bool Access::isDense(unsigned Members) const {
  return Kind == Strided && Step > 0 && Step % Size == 0 &&
         Step / Size <= (Members > 1 ? MaxGroupElements : 8);
}

raw_ostream &weft::operator<<(raw_ostream &OS, const Access &A) {
  static constexpr StringLiteral Names[] = {
      "uniform", "contiguous", "strided", "guessed", "gather", "per lane"};
  OS << Names[A.Kind];
  if (A.Kind == Access::Strided || A.Kind == Access::Guessed)
    OS << " by " << A.Step << " bytes";
  return OS;
}

Access weft::classifyAccess(Instruction &I, const Shapes &S) {
  const DataLayout &DL = I.getDataLayout();
  Value *Ptr = getLoadStorePointerOperand(&I);
  Type *Ty = getLoadStoreType(&I);
  Stride Lanes = S[Ptr][LaneAxis];
  Access A;
  A.Size = DL.getTypeAllocSize(Ty);
  A.Step = Lanes.Step;
  if (Value *Object = getObject(Ptr);
      Object && isSmallObject(*Object, S.getVariant()))
    A.Object = Object;

  bool IsPlain = !(I.isAtomic() || I.isVolatile()) || pointsIntoGroup(Ptr);
  bool IsAdjacent = AbsoluteValue(A.Step) == A.Size;
  // 64 lanes must not stray so far from the object that their offsets wrap.
  bool IsNear = A.Object && AbsoluteValue(A.Step) < 1 << 22;
  if (!IsPlain || !VectorType::isValidElementType(Ty) ||
      DL.getTypeSizeInBits(Ty) != 8 * A.Size)
    A.Kind = Access::PerLane;
  else if (!Lanes.isLinear())
    A.Kind = Access::Gather;
  else if (Lanes.isExact() || (Lanes.Bits >= 32 && IsNear))
    A.Kind = !A.Step      ? Access::Uniform
             : IsAdjacent ? Access::Contiguous
                          : Access::Strided;
  else
    A.Kind = !A.Step || IsAdjacent ? Access::Guessed : Access::Gather;
  return A;
}

namespace {
/// Accesses at constant offsets from one address, with nothing between them
/// that they could not be moved past.
struct Run {
  Access Kind;
  /// An address is Base, plus Index steps of some size, plus the offset.
  std::tuple<const Value *, const Value *, Type *, Type *, bool> Key;
  std::map<int64_t, Instruction *> ByOffset;
};
} // namespace

/// Starts a run with \p I, looking through `base[index + constant]`.
static Run startRun(Instruction &I, const Access &Kind) {
  const DataLayout &DL = I.getDataLayout();
  int64_t Offset = 0;
  const Value *Base = GetPointerBaseWithConstantOffset(
      getLoadStorePointerOperand(&I), Offset, DL);
  const Value *Index = nullptr;
  Type *Element = nullptr;
  if (const auto *GEP = dyn_cast<GetElementPtrInst>(Base);
      GEP && GEP->getNumIndices() == 1) {
    Base = GEP->getPointerOperand();
    Index = GEP->getOperand(1);
    Element = GEP->getSourceElementType();
    // Within a small object, 32 bits decide an address.
    if (isa<SExtInst, ZExtInst>(Index) && Kind.Object &&
        cast<CastInst>(Index)->getSrcTy()->isIntegerTy(32))
      Index = cast<CastInst>(Index)->getOperand(0);
    const auto *Sum = dyn_cast<BinaryOperator>(Index);
    const auto *Or = dyn_cast<PossiblyDisjointInst>(Index);
    if (Sum &&
        (Sum->getOpcode() == Instruction::Add || (Or && Or->isDisjoint())))
      if (const auto *C = dyn_cast<ConstantInt>(Sum->getOperand(1));
          C && C->getValue().isSignedIntN(20) &&
          (Kind.Object || C->getBitWidth() == 64)) {
        Offset += C->getSExtValue() * DL.getTypeAllocSize(Element);
        Index = Sum->getOperand(0);
      }
  }
  return {Kind,
          {Base, Index, Element, getLoadStoreType(&I), isa<StoreInst>(I)},
          {{Offset, &I}}};
}

static bool conflicts(const Instruction &I, const Run &R) {
  const Instruction &Member = *R.ByOffset.begin()->second;
  if (!(isa<StoreInst>(Member) ? I.mayReadOrWriteMemory()
                               : I.mayWriteToMemory()))
    return false;
  if (!isa<LoadInst, StoreInst>(I) || I.isAtomic() || I.isVolatile())
    return true;
  return ScopedNoAliasAAResult::mayAliasInScopes(
      I.getMetadata(LLVMContext::MD_alias_scope),
      Member.getMetadata(LLVMContext::MD_noalias));
}

/// Cuts a run into groups.
static void divide(const Run &R, function_ref<void(AccessGroup)> Add) {
  unsigned Size = R.Kind.Size;
  bool IsDense = R.Kind.isDense(2);
  for (auto It = R.ByOffset.begin(), End = R.ByOffset.end(); It != End;) {
    AccessGroup G;
    unsigned Limit = IsDense ? R.Kind.Step / Size
                             : std::min(MaxGroupElements, MaxGroupBytes / Size);
    for (int64_t First = It->first; It != End; ++It) {
      uint64_t Distance = It->first - First, Index = Distance / Size;
      if (Index && (Index >= Limit || (!IsDense && Index != G.Members.size())))
        break;
      G.Members.resize(Index);
      G.Members.push_back(It->second);
      if (!G.Leader ||
          It->second->comesBefore(G.Leader) == isa<LoadInst>(G.Leader))
        G.Leader = It->second;
    }
    if (G.Members.size() > 1)
      Add(std::move(G));
  }
}

void AccessGroups::findInBlock(BasicBlock &BB, const Shapes &S) {
  SmallVector<Run, 4> Open;
  auto Close = [&](const Run &R) {
    divide(R, [&](AccessGroup G) {
      for (Instruction *Member : G.Members)
        if (Member)
          Indices[Member] = Groups.size();
      Groups.push_back(std::move(G));
    });
  };

  for (Instruction &I : BB) {
    if (!I.mayReadOrWriteMemory())
      continue;
    std::optional<Run> Own;
    if (isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile())
      if (Access A = classifyAccess(I, S);
          A.Kind == Access::Strided || A.Kind == Access::Gather)
        Own = startRun(I, A);
    erase_if(Open, [&](Run &R) {
      if (Own && Own->Key == R.Key && Own->Kind == R.Kind) {
        auto [Offset, Member] = *Own->ByOffset.begin();
        bool Overlaps = (Offset - R.ByOffset.begin()->first) % R.Kind.Size ||
                        !R.ByOffset.try_emplace(Offset, Member).second;
        if (!Overlaps) {
          Own.reset();
          return false;
        }
      } else if (!conflicts(I, R)) {
        return false;
      }
      Close(R);
      return true;
    });
    // Bounds the work in blocks with thousands of unrelated loads.
    if (Own && Open.size() < 64)
      Open.push_back(std::move(*Own));
  }
  for_each(Open, Close);
}

AccessGroups::AccessGroups(Function &F, const Shapes &S) {
  for (BasicBlock &BB : F)
    findInBlock(BB, S);
}

AccessGroup AccessGroups::operator[](Instruction &I) const {
  auto Found = Indices.find(&I);
  return Found == Indices.end() ? AccessGroup{{&I}, &I} : Groups[Found->second];
}
