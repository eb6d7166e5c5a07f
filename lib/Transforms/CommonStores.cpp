//===- CommonStores.cpp - One store for two arms of a branch --------------===//
//
//   if (c) out[n] = a[i++];     =>     out[n] = c ? a[i++] : b[j++];
//   else   out[n] = b[j++];
//
// Vector code runs both arms, so that saves a masked store or a scatter. LLVM's
// own sinking would also join different addresses, and make a gather of two
// contiguous accesses.
//
//===----------------------------------------------------------------------===//

#include "weft/Transforms/CommonStores.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

/// The last thing that \p BB does to memory, if that is a plain store.
static StoreInst *findLastStore(BasicBlock &BB) {
  for (Instruction &I : reverse(BB))
    if (I.mayHaveSideEffects() || I.mayReadFromMemory()) {
      auto *Store = dyn_cast<StoreInst>(&I);
      return Store && Store->isSimple() ? Store : nullptr;
    }
  return nullptr;
}

/// Whether \p A and \p B are one value, or are computed alike from such.
static bool areAlike(Value *A, Value *B, unsigned Depth = 6) {
  if (A == B)
    return true;
  auto *First = dyn_cast<Instruction>(A), *Second = dyn_cast<Instruction>(B);
  return Depth && First && Second &&
         isa<GetElementPtrInst, CastInst, BinaryOperator>(First) &&
         First->isSameOperationAs(Second) &&
         all_of(zip(First->operands(), Second->operands()), [&](auto Pair) {
           return areAlike(std::get<0>(Pair), std::get<1>(Pair), Depth - 1);
         });
}

/// What both are computed from dominates both arms, and so their join.
static Value *emitCommon(IRBuilderBase &Join, Value *A, Value *B) {
  if (A == B)
    return A;
  Instruction *Copy = cast<Instruction>(A)->clone();
  Copy->andIRFlags(B);
  for (auto [Own, Other] : zip(Copy->operands(), cast<User>(B)->operands()))
    Own = emitCommon(Join, Own, Other);
  return Join.Insert(Copy);
}

static bool sinkLastStores(BasicBlock &Join, BasicBlock &Left,
                           BasicBlock &Right) {
  StoreInst *A = findLastStore(Left), *B = findLastStore(Right);
  if (!A || !B || !A->isSameOperationAs(B) ||
      !areAlike(A->getPointerOperand(), B->getPointerOperand()))
    return false;
  IRBuilder<> Builder(&Join, Join.begin());
  PHINode *Stored = Builder.CreatePHI(A->getValueOperand()->getType(), 2);
  Stored->addIncoming(A->getValueOperand(), &Left);
  Stored->addIncoming(B->getValueOperand(), &Right);
  Builder.SetInsertPoint(Join.getFirstInsertionPt());
  Value *Address =
      emitCommon(Builder, A->getPointerOperand(), B->getPointerOperand());
  A->moveBefore(Builder.GetInsertPoint());
  A->setOperand(0, Stored);
  A->setOperand(1, Address);
  combineMetadataForCSE(A, B, /*DoesKMove=*/true);
  A->applyMergedLocation(A->getDebugLoc(), B->getDebugLoc());
  B->eraseFromParent();
  return true;
}

void weft::sinkCommonStores(Function &F) {
  DominatorTree DT(F);
  for (BasicBlock &Join : F) {
    auto Arms = to_vector<2>(predecessors(&Join));
    if (Arms.size() == 2 && Arms[0] != Arms[1] &&
        all_of(Arms, [&](BasicBlock *Arm) {
          return Arm->getSingleSuccessor() && !DT.dominates(&Join, Arm);
        }))
      while (sinkLastStores(Join, *Arms[0], *Arms[1]))
        ;
  }
}
