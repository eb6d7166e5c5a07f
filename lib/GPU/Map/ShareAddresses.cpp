//===- ShareAddresses.cpp - Addresses that differ by a constant -----------===//
//
// Each address is expanded into a sum of scaled values and a constant, through
// whatever arithmetic is known not to wrap. Two with the same sum differ by the
// difference of their constants. The flags that say so can be trusted, since
// both addresses are accessed and so neither is poison.
//
//===----------------------------------------------------------------------===//

#include "weft/GPU/Passes.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

static constexpr unsigned MaxDepth = 10;

namespace {

/// A value, and whether it is extended to 64 bits as a signed number.
using Term = std::pair<Value *, bool>;

/// Modulo 2^64.
struct Sum {
  void addPointer(Value *Pointer, const DataLayout &DL);
  void add(Value *V, bool Signed, uint64_t Scale, unsigned Depth);

  std::map<Term, uint64_t> Terms;
  uint64_t Constant = 0;
};

} // namespace

/// Whether extending the result of \p Op is the same as extending its operands.
static bool commutesWithExtension(const Instruction &Op, bool Signed) {
  if (const auto *Or = dyn_cast<PossiblyDisjointInst>(&Op))
    return Or->isDisjoint();
  if (!isa<OverflowingBinaryOperator>(Op))
    return false;
  return Op.getType()->isIntegerTy(64) ||
         (Signed ? Op.hasNoSignedWrap() : Op.hasNoUnsignedWrap());
}

void Sum::add(Value *V, bool Signed, uint64_t Scale, unsigned Depth) {
  auto Extend = [&](const APInt &C) {
    return Signed ? C.getSExtValue() : C.getZExtValue();
  };
  const APInt *C;
  Value *X, *Y;
  if (match(V, m_APInt(C))) {
    Constant += Scale * Extend(*C);
    return;
  }
  bool IsWide = V->getType()->isIntegerTy(64);
  if (auto *I = dyn_cast<Instruction>(V); I && Depth++ < MaxDepth) {
    if ((Signed || IsWide) && match(I, m_SExtLike(m_Value(X))))
      return add(X, /*Signed=*/true, Scale, Depth);
    if (match(I, m_ZExt(m_Value(X))))
      return add(X, /*Signed=*/false, Scale, Depth);
    if (commutesWithExtension(*I, Signed)) {
      if (match(I, m_Mul(m_Value(X), m_APInt(C))))
        return add(X, Signed, Scale * Extend(*C), Depth);
      if (match(I, m_Shl(m_Value(X), m_APInt(C))) && C->ult(64))
        return add(X, Signed, Scale << C->getZExtValue(), Depth);
      bool Subtracts = match(I, m_Sub(m_Value(X), m_Value(Y)));
      if (Subtracts || match(I, m_AddLike(m_Value(X), m_Value(Y)))) {
        add(X, Signed, Scale, Depth);
        return add(Y, Signed, Subtracts ? -Scale : Scale, Depth);
      }
    }
  }
  Terms[{V, Signed || IsWide}] += Scale;
}

void Sum::addPointer(Value *Pointer, const DataLayout &DL) {
  while (auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Offset(64, 0);
    if (!GEP->collectOffset(DL, 64, Indices, Offset) ||
        any_of(Indices, [](const auto &Index) {
          return Index.first->getType()->getScalarSizeInBits() > 64;
        }))
      break;
    Constant += Offset.getZExtValue();
    for (const auto &[Index, Scale] : Indices)
      add(Index, /*Signed=*/true, Scale.getZExtValue(), 0);
    Pointer = GEP->getPointerOperand();
  }
  Terms[{Pointer, false}] = 1;
}

void weft::shareAddresses(Function &F) {
  const DataLayout &DL = F.getDataLayout();
  DominatorTree DT(F);
  struct Leader {
    Instruction *Access;
    uint64_t Constant;
  };
  std::map<std::map<Term, uint64_t>, Leader> Leaders;
  for (DomTreeNode *Node : depth_first(DT.getRootNode()))
    for (Instruction &I : *Node->getBlock()) {
      Value *Address = getLoadStorePointerOperand(&I);
      if (!Address || DL.getIndexTypeSizeInBits(Address->getType()) != 64)
        continue;
      Sum S;
      S.addPointer(Address, DL);
      Leader &L = Leaders[std::move(S.Terms)];
      if (!L.Access || !DT.dominates(L.Access, &I)) {
        L = {&I, S.Constant};
        continue;
      }
      IRBuilder<> B(&I);
      Value *Shared = getLoadStorePointerOperand(L.Access);
      uint64_t Distance = S.Constant - L.Constant;
      I.setOperand(isa<StoreInst>(I),
                   Distance ? B.CreatePtrAdd(Shared, B.getInt64(Distance))
                            : Shared);
    }
}
