//===- NarrowWraps.cpp - Indices that wrap in a few bits ------------------===//
//
// LLVM's loop vectorizer takes `i % 4` for `i`, behind a test that the two bits
// do not wrap. But LLVM 22 drops that test if it has one for a wider counter,
// such as an unsigned index, which it believes to imply the other.
//
// Reproducer: test/Fuzz/Inputs/reduced/index_that_wraps_in_two_bits.cl
//
//===----------------------------------------------------------------------===//

#include "weft/Workarounds/Workarounds.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace weft;

/// Whether \p S counts the iterations of \p L, or could under a test.
static bool mayCount(const SCEV *S, const Loop &L) {
  if (const auto *Cut = dyn_cast<SCEVTruncateExpr>(S))
    S = Cut->getOperand();
  if (const auto *Steps = dyn_cast<SCEVAddRecExpr>(S))
    return Steps->getLoop() == &L;
  const auto *Leaf = dyn_cast<SCEVUnknown>(S);
  const auto *Phi = Leaf ? dyn_cast<PHINode>(Leaf->getValue()) : nullptr;
  return Phi && Phi->getParent() == L.getHeader();
}

/// The values about which the vectorizer may assume something.
static SmallVector<Value *> findAnalysed(const Loop &L) {
  SmallVector<Value *> Found;
  for (PHINode &Phi : L.getHeader()->phis())
    append_range(Found, Phi.incoming_values());
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      // It leaves such loops alone.
      if (I.getType()->isVectorTy())
        return {};
      if (Value *Address = getLoadStorePointerOperand(&I))
        Found.push_back(Address);
      else if (isa<ICmpInst>(I) && L.isLoopExiting(BB))
        append_range(Found, I.operand_values());
    }
  return Found;
}

/// Tests of 32 bits are the usual ones, and are safe among themselves.
static bool wrapsInOddWidth(const Loop &L, FunctionAnalysisManager &AM) {
  bool Found = false;
  for (Value *V : findAnalysed(L)) {
    auto &SE =
        AM.getResult<ScalarEvolutionAnalysis>(*L.getHeader()->getParent());
    Found |=
        SE.isSCEVable(V->getType()) &&
        SCEVExprContains(SE.getSCEV(V), [&](const SCEV *Part) {
          if (!isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(Part))
            return false;
          const SCEV *Narrow = Part->operands().front();
          return !Narrow->getType()->isIntegerTy(32) && mayCount(Narrow, L);
        });
  }
  return Found;
}

void weft::keepNarrowWrapsScalar(Function &F, Optimizer &Passes) {
  Passes.forget();
  FunctionAnalysisManager &AM = Passes.getAnalyses();
  for (Loop *L : AM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (wrapsInOddWidth(*L, AM))
      addStringMetadataToLoop(L, "llvm.loop.isvectorized", 1);
  Passes.forget();
}
