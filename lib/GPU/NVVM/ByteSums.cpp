//===- ByteSums.cpp - Sums over the four bytes of a word ------------------===//
//
//   for (int k = 0; k < n; ++k)
//     sum += a[k] * b[k];
//
// Once this is unrolled and its loads are merged, four terms take their bytes
// from the same two words, and are one `dp4a`. Plain bytes and the distances
// between bytes have such an instruction too.
//
//===----------------------------------------------------------------------===//

#include "weft/GPU/NVVM/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

namespace {
/// A vector of bytes, which of its words, and whether they are signed.
using Word = std::tuple<Value *, unsigned, unsigned>;
struct Byte {
  Word In;
  unsigned Lane;
};
enum TermKind : unsigned { Plain, Product, Distance };
/// What four terms have in common.
using Group = std::tuple<unsigned, Word, Word>;
} // namespace

static std::optional<Byte> matchByte(Value *V) {
  Value *Vector;
  uint64_t Index;
  if (!match(V,
             m_ZExtOrSExt(m_ExtractElt(m_Value(Vector), m_ConstantInt(Index)))))
    return std::nullopt;
  auto *Ty = cast<FixedVectorType>(Vector->getType());
  if (!Ty->getElementType()->isIntegerTy(8) || Ty->getNumElements() % 4 ||
      Index >= Ty->getNumElements())
    return std::nullopt;
  return Byte{{Vector, Index / 4, isa<SExtInst>(V)}, unsigned(Index % 4)};
}

/// The group that \p Term could be in, and its place there.
static std::optional<std::pair<Group, unsigned>> classify(Value *Term) {
  Value *X = Term, *Y = Term;
  TermKind Kind = match(Term, m_Mul(m_Value(X), m_Value(Y))) ? Product
                  : match(Term, m_Intrinsic<Intrinsic::nvvm_sad_ui>(
                                    m_Value(X), m_Value(Y), m_Zero()))
                      ? Distance
                      : Plain;
  std::optional<Byte> A = matchByte(X), B = matchByte(Y);
  if (!A || !B || A->Lane != B->Lane ||
      (Kind == Distance && (isa<SExtInst>(X) || isa<SExtInst>(Y))))
    return std::nullopt;
  // LLVM orders the operands of each term for itself.
  if (auto *First = dyn_cast<Instruction>(std::get<0>(B->In)),
      *Second = dyn_cast<Instruction>(std::get<0>(A->In));
      First && Second && First->getParent() == Second->getParent() &&
      First->comesBefore(Second))
    std::swap(A, B);
  return {{{Kind, A->In, B->In}, A->Lane}};
}

static Value *addGroup(IRBuilderBase &B, const Group &G, Value *Sum) {
  auto GetBits = [&](const Word &W) {
    auto [Vector, Index, IsSigned] = W;
    unsigned Words = Vector->getType()->getPrimitiveSizeInBits() / 32;
    return Words == 1 ? B.CreateBitCast(Vector, B.getInt32Ty())
                      : B.CreateExtractElement(
                            B.CreateBitCast(Vector, FixedVectorType::get(
                                                        B.getInt32Ty(), Words)),
                            Index);
  };
  auto [Kind, First, Second] = G;
  Value *X = GetBits(First);
  Value *Y = Kind == Plain ? B.getInt32(0x01010101) : GetBits(Second);
  if (Kind == Distance) {
    Type *Ty = B.getInt32Ty();
    CallInst *Call = B.CreateCall(
        InlineAsm::get(FunctionType::get(Ty, {Ty, Ty, Ty}, false),
                       "vabsdiff4.u32.u32.u32.add $0, $1, $2, $3;", "=r,r,r,r",
                       /*hasSideEffects=*/false),
        {X, Y, Sum});
    Call->setDoesNotAccessMemory();
    return Call;
  }
  constexpr Intrinsic::ID BySigns[2][2] = {
      {Intrinsic::nvvm_idp4a_u_u, Intrinsic::nvvm_idp4a_u_s},
      {Intrinsic::nvvm_idp4a_s_u, Intrinsic::nvvm_idp4a_s_s}};
  return B.CreateIntrinsic(BySigns[std::get<2>(First)][std::get<2>(Second)],
                           {X, Y, Sum});
}

/// Whether \p V is a sum that only a larger one in its block uses.
static bool isPartialSum(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  return I && I->getOpcode() == Instruction::Add && I->hasOneUse() &&
         I->user_back()->getOpcode() == Instruction::Add &&
         I->user_back()->getParent() == I->getParent();
}

static void regroup(Instruction &Root) {
  SmallVector<Value *> Work(Root.operand_values()), Others;
  MapVector<Group, std::array<Value *, 4>> Groups;
  while (!Work.empty()) {
    Value *Term = Work.pop_back_val();
    if (isPartialSum(Term))
      append_range(Work, cast<Instruction>(Term)->operand_values());
    else if (auto Place = classify(Term);
             Place && !Groups[Place->first][Place->second])
      Groups[Place->first][Place->second] = Term;
    else
      Others.push_back(Term);
  }
  Groups.remove_if([&](const auto &Entry) {
    bool IsShort = is_contained(Entry.second, nullptr);
    if (IsShort)
      copy_if(Entry.second, std::back_inserter(Others), std::identity());
    return IsShort;
  });
  if (Groups.empty())
    return;
  IRBuilder<> B(&Root);
  Value *Sum = B.getInt32(0);
  for (Value *Term : reverse(Others))
    Sum = B.CreateAdd(Term, Sum);
  for (const Group &G : reverse(Groups.keys()))
    Sum = addGroup(B, G, Sum);
  Root.replaceAllUsesWith(Sum);
}

void weft::sumBytesInWords(Function &F) {
  SmallVector<Instruction *> Roots;
  for (Instruction &I : instructions(F))
    if (I.getOpcode() == Instruction::Add && I.getType()->isIntegerTy(32) &&
        !isPartialSum(&I))
      Roots.push_back(&I);
  for (Instruction *Root : Roots)
    regroup(*Root);
}
