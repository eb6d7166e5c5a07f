//===- LoopOrder.cpp - Loops that share their work among items ------------===//

#include "weft/CPU/Plan/LoopOrder.h"
#include "weft/Analysis/Objects.h"
#include "weft/Analysis/Regions.h"
#include "weft/Analysis/Waiting.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// A narrower box is covered by a few steps of several vectors, which keep the
/// loop's sums in registers.
static constexpr unsigned MinExtentWithSums = 1024;
static constexpr unsigned MinExtent = 64;
static constexpr unsigned MinStep = 1024;
static constexpr unsigned MaxSpacing = 1024, MaxRowSpacing = 1 << 20;
/// A larger loop is not worth a copy.
static constexpr unsigned MaxSize = 200;
/// With more to compute for each access, the order of memory hardly matters.
static constexpr unsigned MaxSizePerStream = 24;

static bool isHoistable(const Value *V, const Loop &L, unsigned Depth = 0) {
  const auto *I = dyn_cast<Instruction>(V);
  return L.isLoopInvariant(V) ||
         (Depth < 8 && !I->mayReadFromMemory() &&
          isSafeToSpeculativelyExecute(I) &&
          all_of(
              I->operands(),
              [&](const Value *Operand) {
                return isHoistable(Operand, L, Depth + 1);
              }));
}

/// Finds the index and the limit.
static bool matchTest(StridedLoop &Found) {
  BasicBlock *Header = Found.L->getHeader(), *Taken, *Other;
  CmpPredicate Test;
  Value *Index;
  if (Found.L->getExitingBlock() != Header || Found.L->isLoopLatch(Header) ||
      any_of(*Header, [](Instruction &I) { return I.mayHaveSideEffects(); }) ||
      !match(Header->getTerminator(),
             m_Br(m_ICmp(Test, m_Value(Index), m_Value(Found.Limit)), Taken,
                  Other)))
    return false;
  CmpInst::Predicate Stays = Found.L->contains(Taken)
                                 ? CmpInst::Predicate(Test)
                                 : CmpInst::getInversePredicate(Test);
  if (ICmpInst::isGT(Stays) || ICmpInst::isGE(Stays))
    std::swap(Index, Found.Limit);
  else if (ICmpInst::isEquality(Stays))
    return false;
  match(Index, m_ZExtOrSExt(m_Value(Index)));
  Found.Index = dyn_cast<PHINode>(Index);
  Found.IsLimitExcluded = CmpInst::isStrictPredicate(Stays);
  Found.IsLimitSigned = CmpInst::isSigned(Stays);
  return Found.Index && Found.Index->getParent() == Header &&
         Found.Limit->getType()->isIntegerTy() &&
         Found.Limit->getType()->getIntegerBitWidth() <= 64;
}

/// Finds the spacing and the step, if the index starts at the item's id.
static bool matchInduction(StridedLoop &Found, const Shapes &S) {
  const Loop &L = *Found.L;
  PHINode &Index = *Found.Index;
  Shape Start = S[Index.getIncomingValueForBlock(L.getLoopPreheader())];
  for (auto [Dim, Along] : enumerate(Start)) {
    if (!Along.isLinear() ||
        Along.Bits < Index.getType()->getIntegerBitWidth() ||
        uint64_t(Along.Step) > (Dim == Found.Dim ? MaxSpacing : MaxRowSpacing))
      return false;
    Found.Spacing[Dim] = Along.Step;
  }
  return Found.Spacing[Found.Dim] &&
         match(Index.getIncomingValueForBlock(L.getLoopLatch()),
               m_c_Add(m_Specific(&Index), m_Value(Found.Step)));
}

/// Bounds the number of iterations, if the limit and the step are constants.
static void countTrips(StridedLoop &Found) {
  auto *Limit = dyn_cast<ConstantInt>(Found.Limit);
  auto *Step = dyn_cast<ConstantInt>(Found.Step);
  Value *Start =
      Found.Index->getIncomingValueForBlock(Found.L->getLoopPreheader());
  ConstantRange Starts = computeConstantRangeIncludingKnownBits(
      Start, /*ForSigned=*/false, Found.Index->getDataLayout());
  // Then no index wraps, and signed and unsigned readings of it agree.
  uint64_t Half = maxIntN(Starts.getBitWidth()) / 2;
  if (!Limit || !Step || !Found.IsLimitExcluded || !Starts.isAllNonNegative() ||
      Starts.isEmptySet() || Limit->isNegative() || Step->isZero() ||
      Limit->getZExtValue() > Half || Step->getZExtValue() > Half)
    return;
  auto TripsFrom = [&](const APInt &First) {
    uint64_t End = Limit->getZExtValue();
    return divideCeil(End - std::min(First.getZExtValue(), End),
                      Step->getZExtValue());
  };
  Found.MinTrips = TripsFrom(Starts.getUnsignedMax());
  Found.MaxTrips = TripsFrom(Starts.getUnsignedMin());
}

/// Whether the loop is an outermost one whose rows start alike and jump far.
static bool isGridStride(const StridedLoop &Found, const Shapes &S) {
  const Loop &L = *Found.L;
  const Variant &V = S.getVariant();
  auto *Fixed = dyn_cast<ConstantInt>(Found.Step);
  bool HasSums = hasNItemsOrMore(L.getHeader()->phis(), 2);
  return L.isOutermost() && count(Found.Spacing, 0u) == 2 &&
         (!Fixed || Fixed->getValue().sge(MinStep)) &&
         S.getFrontiers().hasAllItems(*L.getLoopPreheader()) &&
         V.getMaxExtent(Found.Dim) >=
             (HasSums ? MinExtentWithSums : MinExtent) &&
         (!HasSums || V.Merged[Found.Dim] || V.LocalSize);
}

static void findStreams(StridedLoop &Found, const Shapes &S) {
  for (BasicBlock *BB : Found.L->blocks())
    for (Instruction &I : *BB)
      if (Value *Ptr = getLoadStorePointerOperand(&I);
          Ptr && !pointsIntoGroup(Ptr) && !Found.L->isLoopInvariant(Ptr) &&
          S[Ptr][Found.Dim].isLinear() && S[Ptr][Found.Dim].Step)
        Found.Streams.emplace_back(&I, S[Ptr][Found.Dim].Step /
                                           int64_t(Found.Spacing[Found.Dim]));
}

static std::optional<StridedLoop> matchLoop(Loop &L, const Shapes &S,
                                            bool MayInterchange) {
  StridedLoop Found = {&L};
  while (Found.Dim != 2 && S.getVariant().getMaxExtent(Found.Dim) == 1)
    ++Found.Dim;
  if (!matchTest(Found) || !matchInduction(Found, S) ||
      any_of(L.blocks(), hasBarrier))
    return std::nullopt;
  for (Value *V : {Found.Limit, Found.Step})
    if (!S.isUniform(V) || !isHoistable(V, L))
      return std::nullopt;

  countTrips(Found);
  if (Found.MaxTrips <= 1)
    return Found;

  size_t Size = 0;
  for (BasicBlock *BB : L.blocks())
    Size += BB->size();
  if (MayInterchange && isGridStride(Found, S))
    findStreams(Found, S);
  Found.GoesOutside = Size <= Found.Streams.size() * MaxSizePerStream;
  if (!Found.GoesOutside && Size > MaxSize)
    return std::nullopt;
  return Found;
}

SmallVector<StridedLoop, 1> weft::findStridedLoops(const Shapes &S) {
  Function &Kernel = *S.getDominators().getRoot()->getParent();
  bool MayInterchange = !needsLockStep(Kernel);
  SmallVector<StridedLoop, 1> Loops;
  for (Loop *L : S.getLoops().getLoopsInPreorder())
    if (Loops.empty() || Loops.back().MaxTrips <= 1 ||
        !Loops.back().L->contains(L))
      if (std::optional<StridedLoop> Found = matchLoop(*L, S, MayInterchange))
        Loops.push_back(std::move(*Found));
  return Loops;
}

void StridedLoop::print(raw_ostream &OS) const {
  Index->printAsOperand(OS, /*PrintType=*/false);
  OS << ": items " << Spacing[Dim] << " apart, ";
  if (MaxTrips <= 1)
    OS << "runs once at most\n";
  else if (GoesOutside)
    OS << Streams.size() << " streams\n";
  else
    OS << "stays inside\n";
}
