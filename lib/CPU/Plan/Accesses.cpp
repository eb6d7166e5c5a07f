//===- Accesses.cpp - How the lanes of a step reach memory ----------------===//

#include "weft/CPU/Plan/Accesses.h"
#include "weft/Analysis/Objects.h"
#include "weft/CPU/Plan/LanePatterns.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

static constexpr unsigned MaxGroupElements = 16;
static constexpr unsigned MaxGroupBytes = 64;

bool Access::isDense(unsigned Members) const {
  return Kind == Strided && Step > 0 && Step % Size == 0 &&
         Step / Size <= (Members > 1 ? MaxGroupElements : 8);
}

bool Access::isLikelyDense(unsigned Members) const {
  return Kind == Gather && Step % Size == 0 && Step / Size >= Members &&
         Step / Size <= 2 * Members;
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
/// that they could not be moved past. All have the same alias scopes, so the
/// first stands for the others, and for those that are yet to join.
struct Run {
  Access Kind;
  /// The first access, and its address.
  Instruction *First;
  Sum Address;
  std::map<int64_t, Instruction *> ByOffset;
  /// For loads, the offsets and sizes of the stores that end up after the
  /// first.
  SmallVector<std::pair<int64_t, unsigned>, 0> Overwritten;
};
} // namespace

static bool overlap(int64_t First, unsigned FirstSize, int64_t Second,
                    unsigned SecondSize) {
  uint64_t Distance = uint64_t(Second) - First;
  return Distance < FirstSize || -Distance < SecondSize;
}

namespace {
enum class Meeting { Joins, Passes, Ends };
} // namespace

/// Offers \p R an access that has the same terms in its address.
static Meeting offer(Run &R, Run &Own) {
  int64_t Offset = Own.Address.Constant;
  unsigned Size = Own.Kind.Size;
  bool IsStore = isa<StoreInst>(Own.First);
  auto Overlaps = [&](int64_t Other, unsigned OtherSize) {
    return overlap(Offset, Size, Other, OtherSize);
  };
  // Loads move up to the first, so only later ones can miss a store.
  if (isa<LoadInst>(R.First) && IsStore) {
    R.Overwritten.emplace_back(Offset, Size);
    return Meeting::Passes;
  }
  if (any_of(make_first_range(R.ByOffset),
             [&](int64_t Other) { return Overlaps(Other, R.Kind.Size); }))
    return Meeting::Ends;
  if (Own.First->getOpcode() == R.First->getOpcode() && Own.Kind == R.Kind &&
      getLoadStoreType(Own.First) == getLoadStoreType(R.First) &&
      Own.First->getAAMetadata() == R.First->getAAMetadata() &&
      (uint64_t(Offset) - R.Address.Constant) % Size == 0) {
    if (any_of(R.Overwritten, [&](auto &Store) {
          return Overlaps(Store.first, Store.second);
        }))
      return Meeting::Ends;
    R.ByOffset[Offset] = Own.First;
    return Meeting::Joins;
  }
  // These stores may yet move down past this load, so the loads that join it
  // must not need them.
  if (isa<StoreInst>(R.First))
    for (int64_t Stored : make_first_range(R.ByOffset))
      Own.Overwritten.emplace_back(Stored, R.Kind.Size);
  // Of two runs of stores, either might be moved past the other's members.
  return IsStore ? Meeting::Ends : Meeting::Passes;
}

static bool conflicts(const Instruction &I, const Run &R) {
  const Instruction &Member = *R.First;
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
          A.Kind == Access::Strided || A.Kind == Access::Gather) {
        Own = {A, &I, decomposeAddress(I, A)};
        Own->ByOffset[Own->Address.Constant] = &I;
      }
    bool Joined = false;
    erase_if(Open, [&](Run &R) {
      bool IsNear = Own && Own->Kind.Object == R.Kind.Object &&
                    Own->Address.hasTermsOf(R.Address);
      Meeting Outcome = IsNear            ? offer(R, *Own)
                        : conflicts(I, R) ? Meeting::Ends
                                          : Meeting::Passes;
      Joined |= Outcome == Meeting::Joins;
      if (Outcome == Meeting::Ends)
        Close(R);
      return Outcome == Meeting::Ends;
    });
    // Bounds the work in blocks with thousands of unrelated loads.
    if (Own && !Joined && Open.size() < 64)
      Open.push_back(std::move(*Own));
  }
  for_each(Open, Close);
}

/// The shortest period, of at least four lanes and less than a vector, with
/// which \p F takes an id apart. Else 0.
static unsigned findPeriod(Function &F, const Shapes &S) {
  unsigned Width = S.getAxis(LaneAxis).Count;
  uint64_t Shortest = Width;
  for (Instruction &I : instructions(F)) {
    Value *Index;
    uint64_t C, Period = 0;
    if (match(&I, m_Shr(m_Value(Index), m_ConstantInt(C))) && C < 64)
      Period = 1ULL << C;
    else if (match(&I, m_And(m_Value(Index), m_ConstantInt(C))))
      Period = C & 1 ? C + 1 : C & -C;
    if (Period >= 4 && isPowerOf2_64(Period) && S[Index][LaneAxis].Step == 1)
      Shortest = std::min(Shortest, Period);
  }
  return Shortest < Width ? Shortest : 0;
}

void AccessGroups::findPieces(Function &F, const Shapes &S) {
  const Axis &Lanes = S.getAxis(LaneAxis);
  unsigned Period = Lanes.IsLanes ? findPeriod(F, S) : 0;
  if (!Period)
    return;
  // A piece is what would be a whole vector at a lesser width.
  std::optional<Shapes> Narrow;
  for (Instruction &I : instructions(F)) {
    if (!isa<LoadInst, StoreInst>(I) ||
        !S.getFrontiers().hasAllItems(*I.getParent()) ||
        classifyAccess(I, S).Kind != Access::Gather || (*this)[I].Leader != &I)
      continue;
    if (!Narrow)
      Narrow.emplace(F, Tile{Period, 1, 1, Lanes.Dim, Lanes.Dim ? 0u : 1u});
    Access A = classifyAccess(I, *Narrow);
    bool IsUniform = A.Kind == Access::Uniform && isa<LoadInst>(I);
    if (!IsUniform && !(A.isProved() && A.Step == (*this)[I].size() * A.Size))
      continue;
    auto [Entry, IsNew] = Indices.try_emplace(&I, Groups.size());
    if (IsNew)
      Groups.push_back({{&I}, &I});
    Groups[Entry->second].PieceLanes = Period;
    Groups[Entry->second].HasUniformPieces = IsUniform;
  }
}

AccessGroups::AccessGroups(Function &F, const Shapes &S) {
  for (BasicBlock &BB : F)
    findInBlock(BB, S);
  findPieces(F, S);
}

AccessGroup AccessGroups::operator[](Instruction &I) const {
  auto Found = Indices.find(&I);
  return Found == Indices.end() ? AccessGroup{{&I}, &I} : Groups[Found->second];
}
