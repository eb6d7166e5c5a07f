//===- Spread.cpp - Several threads for one item's loop -------------------===//

#include "Spread.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

using namespace weft;

/// Whether each iteration has the memory that \p Store writes to itself.
static bool ownsElement(const BufferAccess &Store,
                        ArrayRef<BufferAccess> Accesses, const Loop &L,
                        ScalarEvolution &SE) {
  Value *Address = getLoadStorePointerOperand(Store.At);
  return Store.LoopStride == Store.Bytes &&
         all_of(Accesses, [&](const BufferAccess &Other) {
           return Other.Buffer != Store.Buffer ||
                  (L.contains(Other.At) && Other.Bytes == Store.Bytes &&
                   SE.getSCEV(getLoadStorePointerOperand(Other.At)) ==
                       SE.getSCEV(Address));
         });
}

/// Whether \p Accesses are all that the kernel does to memory.
static bool areComplete(Function &Kernel, ArrayRef<BufferAccess> Accesses) {
  return size_t(count_if(instructions(Kernel),
                         [](Instruction &I) {
                           return I.mayReadFromMemory() ||
                                  I.mayHaveSideEffects();
                         })) == Accesses.size() &&
         none_of(Accesses, [](const BufferAccess &A) {
           return A.At->isAtomic() || A.At->isVolatile();
         });
}

std::optional<SpreadLoop> weft::findSpreadLoop(Function &Kernel,
                                               ArrayRef<BufferAccess> Accesses,
                                               FunctionAnalysisManager &FAM) {
  auto &Loops = FAM.getResult<LoopAnalysis>(Kernel);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(Kernel);
  if (Loops.getTopLevelLoops().size() != 1 || !areComplete(Kernel, Accesses))
    return std::nullopt;
  Loop &L = **Loops.begin();
  if (!L.isInnermost() || !L.isLoopSimplifyForm() ||
      L.getExitingBlock() != L.getLoopLatch() ||
      !isa<BranchInst>(L.getLoopLatch()->getTerminator()))
    return std::nullopt;
  for (const BufferAccess &A : Accesses)
    if (isa<StoreInst>(A.At) && (!L.contains(A.At) || A.isContiguous() ||
                                 !ownsElement(A, Accesses, L, SE)))
      return std::nullopt;

  SpreadLoop Found = {L.getLoopPreheader(), L.getHeader(), L.getLoopLatch(),
                      L.getExitBlock(), SE.getSmallConstantTripCount(&L)};
  for (PHINode &Phi : Found.Header->phis()) {
    const APInt *Step = getStep(&Phi, L, SE);
    if (!Step)
      return std::nullopt;
    Found.Inductions.emplace_back(&Phi, *Step);
  }
  if (Found.Trips == 0 || !Found.Exit->phis().empty())
    return std::nullopt;
  return Found;
}

void weft::spreadLoop(const SpreadLoop &L, Value *Lane, unsigned Lanes) {
  assert(Lanes <= L.Trips && "each lane runs the loop at least once");
  IRBuilder<> B(L.Header, L.Header->begin());
  PHINode *Trip = B.CreatePHI(B.getInt64Ty(), 2, "trip");
  B.SetInsertPoint(L.Preheader->getTerminator());
  Trip->addIncoming(B.CreateZExt(Lane, Trip->getType()), L.Preheader);

  B.SetInsertPoint(L.Header->getFirstInsertionPt());
  for (const auto &[Phi, Step] : L.Inductions) {
    Value *Start = Phi->getIncomingValueForBlock(L.Preheader);
    Value *Advance =
        B.CreateMul(B.CreateZExtOrTrunc(Trip, B.getIntNTy(Step.getBitWidth())),
                    B.getInt(Step));
    Phi->replaceAllUsesWith(Phi->getType()->isPointerTy()
                                ? B.CreatePtrAdd(Start, Advance)
                                : B.CreateAdd(Start, Advance));
    Phi->eraseFromParent();
  }

  Instruction *OldBranch = L.Latch->getTerminator();
  B.SetInsertPoint(OldBranch);
  Value *Next = B.CreateNUWAdd(Trip, B.getInt64(Lanes));
  Trip->addIncoming(Next, L.Latch);
  B.CreateCondBr(B.CreateICmpULT(Next, B.getInt64(L.Trips)), L.Header, L.Exit);
  OldBranch->eraseFromParent();
}
