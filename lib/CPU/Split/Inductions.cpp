//===- Inductions.cpp - Counters that all items step alike ----------------===//

#include "Inductions.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

void weft::splitInductions(Loop &L, const Shapes &S) {
  const DataLayout &DL = L.getHeader()->getDataLayout();
  for (PHINode &Phi : make_early_inc_range(L.getHeader()->phis())) {
    // A uniform pointer is split too, so that its object stays in sight.
    bool IsPointer = Phi.getType()->isPointerTy();
    auto *Next =
        dyn_cast<Instruction>(Phi.getIncomingValueForBlock(L.getLoopLatch()));
    if (!Next || (S.isUniform(&Phi) && !IsPointer) ||
        !(isa<GetElementPtrInst>(Next) ||
          Next->getOpcode() == Instruction::Add) ||
        count(Next->operands(), &Phi) != 1 ||
        !all_of(Next->operands(),
                [&](Value *V) { return V == &Phi || S.isUniform(V); }))
      continue;

    IRBuilder<> B(Next);
    Value *Step = IsPointer
                      ? emitGEPOffset(&B, DL, Next, /*NoAssumptions=*/true)
                      : Next->getOperand(Next->getOperand(0) == &Phi);
    Type *Ty = Step->getType();
    PHINode *Counter =
        PHINode::Create(Ty, 2, Phi.getName() + ".steps", Phi.getIterator());
    Counter->addIncoming(Constant::getNullValue(Ty), L.getLoopPreheader());
    Value *Stepped = B.CreateAdd(Counter, Step);
    Counter->addIncoming(Stepped, L.getLoopLatch());

    Value *Start = Phi.getIncomingValueForBlock(L.getLoopPreheader());
    auto Replace = [&](Instruction &Old, Value *Steps) {
      Value *Sum = IsPointer
                       ? B.CreatePtrAdd(Start, Steps)
                       : B.Insert(BinaryOperator::CreateAdd(Start, Steps));
      Sum->takeName(&Old);
      Old.replaceAllUsesWith(Sum);
    };
    Replace(*Next, Stepped);
    B.SetInsertPoint(L.getHeader()->getFirstNonPHIIt());
    Replace(Phi, Counter);
    Phi.eraseFromParent();
    Next->eraseFromParent();
  }
}
