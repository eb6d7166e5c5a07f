//===- CleanUp.cpp - Optimize the entries ---------------------------------===//
//
// The code was optimized for one item already, so a short pipeline does.
//
//===----------------------------------------------------------------------===//

#include "CleanUp.h"
#include "FloatingPoint.h"
#include "FullMasks.h"
#include "weft/WorkGroup/Stages.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace weft;

/// \p Pointers as integers, computed without the vector GEPs that made them.
static Value *emitAddresses(IRBuilderBase &B, Value *Pointers,
                            ElementCount Lanes) {
  auto Widen = [&](Value *V) {
    return V->getType()->isVectorTy() ? V : B.CreateVectorSplat(Lanes, V);
  };
  auto *GEP = dyn_cast<GetElementPtrInst>(Pointers);
  if (!GEP || !GEP->getType()->isVectorTy())
    return Widen(B.CreatePtrToInt(
        Pointers, Pointers->getType()->getWithNewType(B.getInt64Ty())));
  Value *Bases = emitAddresses(B, GEP->getPointerOperand(), Lanes);
  return B.CreateAdd(Bases, emitGEPOffset(&B, GEP->getDataLayout(), GEP,
                                          /*NoAssumptions=*/true));
}

/// Where vectors of pointers with a common base are compared or subtracted,
/// LLVM 22's InstCombine gives a scalar GEP among their ancestors a vector
/// index. The verifier misses that, and the code generator crashes.
static void compareAddressesAsIntegers(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Ty = isa<ICmpInst, PtrToIntInst>(I)
                   ? dyn_cast<VectorType>(I.getOperand(0)->getType())
                   : nullptr;
    if (!Ty || !Ty->getElementType()->isPointerTy())
      continue;
    IRBuilder<> B(&I);
    auto Addresses = map_to_vector(I.operands(), [&](Value *Pointers) {
      return emitAddresses(B, Pointers, Ty->getElementCount());
    });
    auto *Compare = dyn_cast<ICmpInst>(&I);
    I.replaceAllUsesWith(
        Compare
            ? B.CreateICmp(Compare->getPredicate(), Addresses[0], Addresses[1])
            : B.CreateZExtOrTrunc(Addresses[0], I.getType()));
    I.eraseFromParent();
  }
}

// LLVM's own hint would also let the vectorizer reorder floating-point sums.
static constexpr char OfferedLoop[] = "weft.loop.vectorize";

void weft::offerLoopsToVectorizer(Function &Region) {
  DominatorTree DT(Region);
  LoopInfo LI(DT);
  for (Loop *L : LI.getLoopsInPreorder())
    if (L->isInnermost())
      addStringMetadataToLoop(L, OfferedLoop, 1);
}

static bool hasOfferedLoops(const Function &F) {
  return any_of(F, [](const BasicBlock &BB) {
    MDNode *Loop = BB.getTerminator()->getMetadata(LLVMContext::MD_loop);
    return Loop && findOptionMDForLoopID(Loop, OfferedLoop);
  });
}

/// LLVM 22's x86 back end does this too, but if the value is truncated it
/// stores the whole of the wider element.
static void scalarizeSingleLaneStores(Function &F) {
  using namespace PatternMatch;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *Stored, *Ptr;
    Constant *Mask;
    if (!match(&I, m_Intrinsic<Intrinsic::masked_store>(
                       m_Value(Stored), m_Value(Ptr), m_Constant(Mask))))
      continue;
    APInt Lanes = possiblyDemandedEltsInMask(Mask);
    if (!Lanes.isPowerOf2())
      continue;
    IRBuilder<> B(&I);
    unsigned Lane = Lanes.logBase2();
    Value *Element = B.CreateExtractElement(Stored, Lane);
    B.CreateAlignedStore(
         Element, B.CreateConstGEP1_32(Element->getType(), Ptr, Lane), Align(1))
        ->setAAMetadata(I.getAAMetadata());
    I.eraseFromParent();
  }
}

/// The code generator's schedulers relate each access of a block to every
/// other, in cubic time at worst. They stop at a fence, and one for a single
/// thread emits no instruction.
static void limitSchedulingWindows(Function &F) {
  constexpr unsigned Window = 256;
  for (BasicBlock &BB : F) {
    unsigned Accesses = 0;
    for (Instruction &I : BB)
      if (I.mayReadOrWriteMemory() && ++Accesses % Window == 0)
        IRBuilder<>(&I).CreateFence(AtomicOrdering::SequentiallyConsistent,
                                    SyncScope::SingleThread);
  }
}

void weft::cleanUpEntries(Module &M, const Lowering &With) {
  if (!With.Options.Optimize)
    return;
  for (Function &F : make_filter_range(M, isEntry)) {
    With.Passes.run(F, "sroa<modify-cfg>,early-cse,simplifycfg");
    compareAddressesAsIntegers(F);
    StringRef Loops = hasOfferedLoops(F) ? "loop-vectorize,simplifycfg," : "";
    With.Passes.run(
        F, "instcombine<no-verify-fixpoint>,"
           "loop-mssa(licm<allowspeculation>),loop(indvars)," +
               Loops +
               "early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,"
               "simplifycfg");
    scalarizeSingleLaneStores(F);
    branchOnFullMasks(F, getVectorUnit(With.Machine));
    cheapenFloatingPoint(F, With.Machine);
    flushSubnormals(F, With.Machine);
    limitSchedulingWindows(F);
  }
}
