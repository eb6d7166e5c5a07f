//===- Simplify.cpp - Optimize the code of one item -----------------------===//

#include "weft/CPU/Prepare/Simplify.h"
#include "weft/Analysis/Objects.h"
#include "weft/CPU/Prepare/Atomics.h"
#include "weft/CPU/Prepare/Tallies.h"
#include "weft/CPU/Stages.h"
#include "weft/Transforms/Reducible.h"
#include "weft/Transforms/Unroll.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral Tidy =
    "early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "simplifycfg<switch-range-to-icmp>";

/// For each loop, LLVM's loop passes may walk the whole function. Past this,
/// the loops stay as they were written.
static constexpr size_t MaxLoopsTimesBlocks = 500'000;

void weft::canonicalize(Function &F, Optimizer &Passes) {
  removeUnreachableBlocks(F);
  makeReducible(F);
  Passes.run(F, "loop-simplify,lcssa");
}

/// Programs pass arrays from malloc to kernels on vectors, and GPUs let them.
static void relaxAlignment(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (auto *Transfer = dyn_cast<MemIntrinsic>(&I)) {
      if (!pointsIntoGroup(Transfer->getDest()))
        Transfer->setDestAlignment(Align(1));
      if (auto *Copy = dyn_cast<MemTransferInst>(&I);
          Copy && !pointsIntoGroup(Copy->getSource()))
        Copy->setSourceAlignment(Align(1));
    }
    if (!isa<LoadInst, StoreInst>(I) || I.isAtomic() ||
        pointsIntoGroup(getLoadStorePointerOperand(&I)))
      continue;
    Align Element = F.getDataLayout().getABITypeAlign(
        getLoadStoreType(&I)->getScalarType());
    setLoadStoreAlignment(&I, std::min(Element, getLoadStoreAlignment(&I)));
  }
}

/// The scalarizer leaves casts between a vector and one integer alone.
static void splitPackingCasts(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Cast = dyn_cast<BitCastInst>(&I);
    if (!Cast ||
        Cast->getSrcTy()->isVectorTy() == Cast->getDestTy()->isVectorTy())
      continue;
    bool Packs = Cast->getSrcTy()->isVectorTy();
    auto *Ty =
        cast<FixedVectorType>(Packs ? Cast->getSrcTy() : Cast->getDestTy());
    unsigned Bits = Ty->getScalarSizeInBits();
    IRBuilder<> B(Cast);
    Type *Whole = B.getIntNTy(Bits * Ty->getNumElements());
    Value *Source = Cast->getOperand(0);
    Value *Result =
        Packs ? Constant::getNullValue(Whole) : PoisonValue::get(Ty);
    for (unsigned Index : seq(Ty->getNumElements())) {
      if (Packs) {
        Value *Piece = B.CreateBitCast(B.CreateExtractElement(Source, Index),
                                       B.getIntNTy(Bits));
        Result = B.CreateOr(
            B.CreateShl(B.CreateZExt(Piece, Whole), Index * Bits), Result);
        continue;
      }
      Value *Piece = B.CreateTrunc(
          B.CreateLShr(B.CreateBitCast(Source, Whole), Index * Bits),
          B.getIntNTy(Bits));
      Result = B.CreateInsertElement(
          Result, B.CreateBitCast(Piece, Ty->getElementType()), Index);
    }
    Cast->replaceAllUsesWith(B.CreateBitCast(Result, Cast->getDestTy()));
    Cast->eraseFromParent();
  }
}

static bool usesVectors(Function &F) {
  return any_of(instructions(F), [](Instruction &I) {
    return I.getType()->isVectorTy() ||
           (isa<StoreInst>(I) && getLoadStoreType(&I)->isVectorTy());
  });
}

static size_t countLoops(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return BackEdges.size();
}

static void simplify(Function &F, const Lowering &With) {
  Optimizer &Passes = With.Passes;
  Passes.run(F, "sroa<modify-cfg>,early-cse,simplifycfg");
  if (isKernel(F))
    addAliasScopes(F, getVariant(F).has(WEFT_FACT_DISJOINT_BUFFERS));
  Passes.run(F, "instcombine<no-verify-fixpoint>,simplifycfg");
  bool OptimizesLoops = countLoops(F) * F.size() <= MaxLoopsTimesBlocks;
  if (OptimizesLoops) {
    if (isKernel(F) && With.getForcedWidth() != 1)
      interchangeLoops(F, Passes);
    Passes.run(F, "loop-mssa(loop-rotate,licm<allowspeculation>)");
    if (unrollSmallLoops(F, Passes))
      Passes.run(F, "instsimplify,simplifycfg,sroa<modify-cfg>");
  }
  if (isKernel(F) && With.getForcedWidth() != 1 && usesVectors(F)) {
    splitPackingCasts(F);
    Passes.run(F, "scalarizer<load-store>");
  }
  Passes.run(
      F, Tidy + (OptimizesLoops ? ",loop-mssa(licm<allowspeculation>)" : "") +
             ",adce,simplifycfg");
}

void weft::simplifyKernels(Module &M, const Lowering &With) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (isKernel(F))
      dropSourceAliasHints(F);
    splitLargeSwitches(F);
    if (With.Options.Optimize)
      simplify(F, With);
    relaxAlignment(F);
    narrowAtomicScopes(F);
  }
  for (Function *Kernel : getKernels(M))
    if (With.Options.Optimize &&
        getVariant(*Kernel).has(WEFT_FACT_DISJOINT_BUFFERS))
      markTallies(*Kernel);
  for_each(M, widenAtomicScopes);
}
