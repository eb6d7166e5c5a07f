//===- Gathers.cpp - Gathers and scatters, lane by lane -------------------===//
//
// LLVM's own expansion computes a vector of 64-bit addresses, and branches on
// each lane's bit of the mask. Here only the indices are a vector, and an
// inactive lane repeats the access of the last active one.
//
//===----------------------------------------------------------------------===//

#include "MaskedAccess.h"
#include "weft/CPU/Late/Passes.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

/// The value that all lanes of \p V have, or null.
static Value *getShared(Value *V) {
  return V->getType()->isVectorTy() ? getSplatValue(V) : V;
}

namespace {
/// A vector of addresses, as scalar arithmetic on the lanes of one vector.
class Addresses {
public:
  Addresses(IRBuilderBase &B, Value *Pointers);
  SmallVector<Value *> emit(IRBuilderBase &B) const;

  Value *Varying;

private:
  /// From the outermost inwards. Each has one operand that is not shared.
  SmallVector<GetElementPtrInst *, 2> Chain;
  bool IsSigned = true;
};
} // namespace

Addresses::Addresses(IRBuilderBase &B, Value *Pointers) : Varying(Pointers) {
  while (auto *GEP = dyn_cast<GetElementPtrInst>(Varying)) {
    auto Own = filter_to_vector(GEP->operand_values(),
                                [](Value *V) { return !getShared(V); });
    if (Own.size() != 1)
      break;
    Chain.push_back(GEP);
    Varying = Own.front();
  }
  if (!Varying->getType()->isIntOrIntVectorTy(64))
    return;
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  if (computeKnownBits(Varying, DL).countMaxActiveBits() <= 32)
    IsSigned = false;
  else if (ComputeMaxSignificantBits(Varying, DL) > 32)
    return;
  Varying = B.CreateTrunc(Varying, Varying->getType()->getWithNewBitWidth(32));
}

SmallVector<Value *> Addresses::emit(IRBuilderBase &B) const {
  unsigned Width = cast<FixedVectorType>(Varying->getType())->getNumElements();
  SmallVector<Value *> Lanes;
  for (unsigned Index : seq(Width)) {
    Value *Lane = B.CreateExtractElement(Varying, Index);
    Lanes.push_back(IsSigned ? Lane : B.CreateZExt(Lane, B.getInt64Ty()));
  }

  for (GetElementPtrInst *GEP : reverse(Chain))
    for (Value *&Lane : Lanes) {
      auto Operands = map_to_vector(GEP->operand_values(), [&](Value *V) {
        Value *Shared = getShared(V);
        return Shared ? Shared : Lane;
      });
      Lane = B.CreateGEP(GEP->getSourceElementType(), Operands.front(),
                         ArrayRef(Operands).drop_front());
    }
  return Lanes;
}

/// Gives each inactive lane of \p Vectors the value of the last active one.
/// That is slow enough for a full mask to branch around it.
static void fillInactive(MutableArrayRef<Value *> Vectors,
                         const MaskedAccess &A) {
  auto *Fixed = dyn_cast<Constant>(A.getMask());
  if (Fixed && Fixed->isAllOnesValue())
    return;
  IRBuilder<> B(&A.Call);
  unsigned Width = A.Ty->getNumElements();
  Value *Bits = B.CreateBitCast(A.getMask(), B.getIntNTy(Width));
  BasicBlock *Before = A.Call.getParent();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateIsNotNull(B.CreateNot(Bits)), &A.Call, /*Unreachable=*/false));
  Value *Last =
      B.CreateSub(B.getIntN(Width, Width - 1),
                  B.CreateBinaryIntrinsic(Intrinsic::ctlz, Bits, B.getTrue()));
  for (Value *&V : Vectors) {
    PHINode *Filled =
        PHINode::Create(V->getType(), 2, "", A.Call.getIterator());
    Filled->addIncoming(V, Before);
    Value *Repeated =
        B.CreateVectorSplat(Width, B.CreateExtractElement(V, Last));
    Filled->addIncoming(B.CreateSelect(A.getMask(), V, Repeated),
                        B.GetInsertBlock());
    V = Filled;
  }
}

static void expand(const MaskedAccess &A) {
  A.skipIfEmpty();
  IRBuilder<> B(&A.Call);
  Addresses Where(B, A.getPointer());
  SmallVector<Value *, 2> Vectors = {Where.Varying};
  if (A.IsStore)
    Vectors.push_back(A.getStored());
  fillInactive(Vectors, A);
  B.SetInsertPoint(&A.Call);
  Where.Varying = Vectors.front();
  Value *Whole = A.IsStore ? Vectors.back() : PoisonValue::get(A.Ty);
  for (auto [Lane, Address] : enumerate(Where.emit(B))) {
    Instruction *Access;
    if (A.IsStore) {
      Access = B.CreateAlignedStore(B.CreateExtractElement(Whole, Lane),
                                    Address, A.Alignment);
    } else {
      Access =
          B.CreateAlignedLoad(A.Ty->getElementType(), Address, A.Alignment);
      Whole = B.CreateInsertElement(Whole, Access, Lane);
    }
    Access->setAAMetadata(A.Call.getAAMetadata());
  }
  A.replaceWith(A.IsStore
                    ? nullptr
                    : B.CreateSelect(A.getMask(), Whole, A.getInactive()));
}

/// The 32 lanes of a warp take over 200 instructions. That is too many for the
/// rare way round a test of strides, and for a function that is huge as it is.
static bool prefersLoop(const MaskedAccess &A) {
  constexpr unsigned MinLanes = 32;
  if (A.Ty->getNumElements() < MinLanes)
    return false;
  const BasicBlock *Block = A.Call.getParent();
  const BasicBlock *Test = Block->getSinglePredecessor();
  uint64_t IfTrue = 0, IfFalse = 0;
  if (!Test || !isa<BranchInst>(Test->getTerminator()) ||
      !extractBranchWeights(*Test->getTerminator(), IfTrue, IfFalse))
    return Block->getParent()->hasOptSize();
  bool IsOnTrue = Test->getTerminator()->getSuccessor(0) == Block;
  return Block->getParent()->hasOptSize() || (IfTrue < IfFalse) == IsOnTrue;
}

void weft::expandGathers(Function &Entry, const VectorUnit &Unit) {
  if (Unit.HasMasks)
    return;
  SmallVector<std::pair<MaskedAccess, bool>> Work;
  for (const MaskedAccess &A : findMaskedAccesses(
           Entry, Intrinsic::masked_gather, Intrinsic::masked_scatter))
    if (A.IsStore || !Unit.HasGathers ||
        A.getBytes() < 4 * A.Ty->getNumElements())
      Work.emplace_back(A, prefersLoop(A));
  for (const auto &[A, AsLoop] : Work)
    if (AsLoop) {
      A.skipIfEmpty();
      A.loopOverLanes();
    } else {
      expand(A);
    }
}
