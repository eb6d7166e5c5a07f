//===- Windows.cpp - Gathers from a few vectors' worth of memory ----------===//

#include "weft/CPU/Plan/Windows.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

static constexpr unsigned MaxTableVectors = 4;
static constexpr unsigned MaxLaneBytes = 8;
static constexpr unsigned MaxVisits = 64;

static bool keepsSlope(Intrinsic::ID ID) {
  return is_contained(
      {Intrinsic::smin,       Intrinsic::smax,       Intrinsic::umin,
       Intrinsic::umax,       Intrinsic::abs,        Intrinsic::minnum,
       Intrinsic::maxnum,     Intrinsic::minimumnum, Intrinsic::maximumnum,
       Intrinsic::fabs,       Intrinsic::floor,      Intrinsic::ceil,
       Intrinsic::trunc,      Intrinsic::rint,       Intrinsic::round,
       Intrinsic::roundeven,  Intrinsic::fma,        Intrinsic::fmuladd,
       Intrinsic::fptosi_sat, Intrinsic::fptoui_sat},
      ID);
}

namespace {
/// Guesses whether a value changes by little from one lane to the next.
struct SlopeGuesser {
  /// \p IsDivided says that the value is scaled down afterwards.
  bool isGentle(Value *V, bool IsDivided = false);

  const Shapes &S;
  SmallPtrSet<Value *, 16> Visited;
};
} // namespace

/// The `i` of `i % shape[d] * stride[d]`. Only the lowest such digit changes
/// from lane to lane, and its stride is mostly 1.
static Value *matchStridedDigit(Instruction &Product, const Shapes &S) {
  Value *Number, *Base, *Stride;
  if (!match(&Product, m_c_Mul(m_IRem(m_Value(Number), m_Value(Base)),
                               m_Value(Stride))) ||
      isa<Constant>(Stride))
    return nullptr;
  return S[Base][LaneAxis].isUniform() && S[Stride][LaneAxis].isUniform()
             ? Number
             : nullptr;
}

bool SlopeGuesser::isGentle(Value *V, bool IsDivided) {
  if (Stride Lanes = S[V][LaneAxis]; Lanes.isLinear())
    return IsDivided || AbsoluteValue(Lanes.Step) <= 2;
  if (!Visited.insert(V).second)
    return true;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Visited.size() > MaxVisits)
    return false;
  auto AreGentle = [&](auto Values) {
    return all_of(Values,
                  [&](Value *Each) { return isGentle(Each, IsDivided); });
  };
  switch (I->getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
  case Instruction::FDiv:
  case Instruction::FNeg:
  case Instruction::Freeze:
  case Instruction::Select:
  case Instruction::ICmp:
  case Instruction::FCmp:
    return AreGentle(I->operands());
  case Instruction::PHI:
    return !S.getFrontiers()[*I->getParent()].IsJoin &&
           AreGentle(I->operands());
  case Instruction::And:
  case Instruction::Or:
    return (isa<ConstantInt>(I->getOperand(1)) ||
            I->getType()->isIntegerTy(1)) &&
           AreGentle(I->operands());
  case Instruction::Mul:
    if (Value *Number = matchStridedDigit(*I, S))
      return isGentle(Number, IsDivided);
    return IsDivided && AreGentle(I->operands());
  case Instruction::LShr:
  case Instruction::AShr:
  case Instruction::UDiv:
  case Instruction::SDiv:
    return S[I->getOperand(1)][LaneAxis].isUniform() &&
           isGentle(I->getOperand(0), /*IsDivided=*/true);
  case Instruction::Call:
    return keepsSlope(cast<CallInst>(I)->getIntrinsicID()) &&
           AreGentle(cast<CallInst>(I)->args());
  default:
    return I->isCast() && !isa<BitCastInst>(I) && AreGentle(I->operands());
  }
}

static SmallVector<Constant *, 0> readTable(Value *Start, unsigned MaxWords) {
  auto *GV = dyn_cast<GlobalVariable>(Start);
  if (!GV || !GV->isConstant() || !GV->hasDefinitiveInitializer())
    return {};
  const DataLayout &DL = GV->getDataLayout();
  uint64_t Bytes = DL.getTypeAllocSize(GV->getValueType());
  if (Bytes > 4 * MaxWords)
    return {};
  SmallVector<Constant *, 0> Words;
  for (uint64_t Offset = 0; Offset < Bytes; Offset += 4) {
    Words.push_back(ConstantFoldLoadFromConst(
        GV->getInitializer(), Type::getInt32Ty(GV->getContext()),
        APInt(64, Offset), DL));
    if (!isa_and_nonnull<ConstantInt>(Words.back()))
      return {};
  }
  return Words;
}

std::optional<Window> weft::findWindow(const AccessGroup &Group,
                                       const Access &A, const Shapes &S,
                                       const VectorUnit &Unit) {
  Instruction &I = *Group.Leader;
  unsigned Native = Unit.PermuteWords;
  if (!Native || !isa<LoadInst>(I) || A.Kind != Access::Gather || !A.Object ||
      A.Size > 4 || getLoadStoreAlignment(&I) < A.Size || Group.PieceLanes ||
      S.getVariant().Fallback ||
      I.getFunction()->hasFnAttribute(Attribute::SanitizeAddress))
    return std::nullopt;
  Window Found = {decomposeAddress(*Group.Members.front(), A)};
  Value *Start = Found.Address.Terms[0].first;
  auto Varying = filter_to_vector(Found.Address.Terms, [&](auto &Term) {
    return !S[Term.first][LaneAxis].isUniform();
  });
  if (Varying.empty() || Varying[0].first == Start)
    return std::nullopt;

  Found.Table = readTable(Start, MaxTableVectors * Native);
  Found.MaxWidth = Found.Table.empty() ? Native : 4 * Native;
  auto IsAligned = [](auto &Term) { return Term.second % 4 == 0; };
  unsigned Bytes = Group.size() * A.Size;
  if (!Found.Table.empty()) {
    Found.IsInWords = all_of(drop_begin(Found.Address.Terms), IsAligned) &&
                      Found.Address.Constant % 4 == 0;
    bool IsWhole =
        Found.IsInWords ||
        cast<GlobalVariable>(Start)->getAlign().valueOrOne() >= A.Size;
    return IsWhole ? std::optional(Found) : std::nullopt;
  }
  Found.IsInWords = Bytes % 4 == 0 && all_of(Varying, IsAligned);
  SlopeGuesser Slopes{S};
  if (Bytes > MaxLaneBytes || !findSpacing(I, A, S).empty() ||
      any_of(Varying, [&](auto &Term) {
        return AbsoluteValue(Term.second) >
                   (Found.IsInWords ? MaxLaneBytes : 4) ||
               !Slopes.isGentle(Term.first);
      }))
    return std::nullopt;
  return Found;
}
