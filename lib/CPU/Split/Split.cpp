//===- Split.cpp - A kernel as a sequence of regions ----------------------===//

#include "Outline.h"
#include "weft/CPU/Plan/Remarks.h"
#include "weft/CPU/Split/Passes.h"
#include "weft/CPU/Split/PrivateMemory.h"
#include "weft/Transforms/Building.h"
#include "weft/Transforms/Canonicalize.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

#define DEBUG_TYPE "weft-split"
STATISTIC(NumRegions, "Regions outlined");
STATISTIC(NumArrays, "Arrays of context");

/// Gives each item its own copy of the private memory that outlives a region.
/// Returns whether there was any.
static bool placePrivateMemory(Function &Kernel, const Regions &All,
                               const Shapes &S, bool MayInterleave) {
  SmallVector<AllocaInst *> Crossing;
  for (Instruction &I : instructions(Kernel))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I)) {
      if (!Alloca->isStaticAlloca())
        reportError(I, "memory of a size that is known only at run time cannot "
                       "be allocated on a work-item's stack");
      else if (!isConfinedToRegion(*Alloca, All, S))
        Crossing.push_back(Alloca);
    }
  for (Instruction &I : make_early_inc_range(instructions(Kernel)))
    if (I.isLifetimeStartOrEnd() || isa<AssumeInst>(I))
      I.eraseFromParent();
  for (AllocaInst *Alloca : Crossing) {
    explainPrivateMemory(*Alloca);
    placePerItem(*Alloca, MayInterleave);
  }
  return !Crossing.empty();
}

/// Allocates at the end of \p B's block.
static ContextMemory allocate(IRBuilderBase &B, Module &M, const Regions &All,
                              const ContextPlan &Plan) {
  auto CreateArray = [&](Type *Ty, const Twine &Name) {
    return createStorage(
        M, Storage::PerItem, Ty,
        std::max(M.getDataLayout().getABITypeAlign(Ty), Align(64)), Name);
  };
  ContextMemory Memory;
  for (auto &[I, At] : Plan.Homes)
    if (At.Where == Home::Uniform)
      Memory.Scalars[I] = B.CreateAlloca(I->getType(), nullptr, I->getName());
  for (Type *Ty : Plan.Arrays)
    Memory.Arrays.push_back(CreateArray(getKeptType(Ty), "context"));
  Memory.Next = B.CreateAlloca(B.getInt32Ty(), nullptr, "next");
  if (any_of(All, [](const Region &R) { return R.IsPartial; }))
    Memory.Waiting = CreateArray(B.getInt32Ty(), "waiting");
  return Memory;
}

/// The earliest region at which any item waits.
static Value *findEarliest(IRBuilderBase &B, const Variant &V,
                           const ContextMemory &Memory) {
  constexpr unsigned Width = 16;
  auto *Ty = FixedVectorType::get(B.getInt32Ty(), Width);
  Constant *None = Constant::getAllOnesValue(Ty);
  BasicBlock &Top = B.GetInsertBlock()->getParent()->getEntryBlock();
  auto *Least = new AllocaInst(Ty, 0, "earliest", Top.begin());
  B.CreateStore(None, Least);
  Value *Items = createBoxItems(B, V);
  emitLoop(
      B, B.getInt32(0), Items, B.getInt32(Width), "item", [&](Value *Item) {
        // Arrays are padded, so the whole vector is there to be read.
        Value *WaitsAt = B.CreateAlignedLoad(
            Ty, B.CreateGEP(B.getInt32Ty(), Memory.Waiting, Item), Align(4));
        Value *Real = B.CreateICmpULT(
            B.CreateStepVector(Ty),
            B.CreateVectorSplat(Width, B.CreateSub(Items, Item)));
        B.CreateStore(
            B.CreateBinaryIntrinsic(Intrinsic::umin, B.CreateLoad(Ty, Least),
                                    B.CreateSelect(Real, WaitsAt, None)),
            Least);
      });
  return B.CreateIntMinReduce(B.CreateLoad(Ty, Least));
}

/// Emits the calls, from the end of \p B's block on.
static void emitSequence(IRBuilderBase &B, Function &Kernel, const Regions &All,
                         ArrayRef<OutlinedRegion> Outlined,
                         const ContextMemory &Memory) {
  SmallVector<BasicBlock *> Blocks;
  for (unsigned Index : seq(All.size()))
    Blocks.push_back(
        BasicBlock::Create(B.getContext(), "region" + Twine(Index), &Kernel));
  BasicBlock *Done = BasicBlock::Create(B.getContext(), "done", &Kernel);
  ReturnInst::Create(B.getContext(), Done);
  B.CreateBr(Blocks.front());

  BasicBlock *Dispatch = nullptr;
  for (auto [R, Out, Block] : zip(All, Outlined, Blocks)) {
    B.SetInsertPoint(Block);
    SmallVector<Value *> Args(make_pointer_range(Kernel.args()));
    for (AllocaInst *Scalar : Out.Reads)
      Args.push_back(B.CreateLoad(Scalar->getAllocatedType(), Scalar));
    append_range(Args, Out.Commits);
    B.CreateCall(Out.Body, Args)->setDebugLoc(Out.Start);

    if (yieldsPerItem(R, All)) {
      if (!Dispatch)
        Dispatch =
            BasicBlock::Create(B.getContext(), "dispatch", &Kernel, Done);
      B.CreateBr(Dispatch);
    } else if (R.Exits.size() + R.Returns <= 1) {
      B.CreateBr(R.Exits.empty() ? Done : Blocks[R.Exits.front().second]);
    } else {
      SwitchInst *Switch =
          B.CreateSwitch(B.CreateLoad(B.getInt32Ty(), Memory.Next),
                         R.Returns ? Done : Blocks[R.Exits.back().second]);
      for (auto [BB, Next] : drop_end(R.Exits, !R.Returns))
        Switch->addCase(B.getInt32(Next), Blocks[Next]);
    }
  }
  if (!Dispatch)
    return;

  B.SetInsertPoint(Dispatch);
  SwitchInst *Switch =
      B.CreateSwitch(findEarliest(B, getVariant(Kernel), Memory), Done);
  SmallSetVector<unsigned, 8> Targets;
  for (const Region &R : All)
    if (yieldsPerItem(R, All))
      Targets.insert_range(make_second_range(R.Exits));
  for (unsigned Next : Targets)
    Switch->addCase(B.getInt32(Next), Blocks[Next]);
}

static void split(Function &Kernel, const Lowering &With) {
  assert(isCanonical(Kernel) && "weft-place-barriers must come first");
  isolateBarriers(Kernel);
  std::optional<Shapes> S(std::in_place, Kernel);
  Regions All = findRegions(Kernel, *S);
  if (placePrivateMemory(Kernel, All, *S, With.getForcedWidth() != 1)) {
    canonicalize(Kernel, With.Passes);
    All = findRegions(Kernel, S.emplace(Kernel));
  }
  if (hasErrors(*Kernel.getParent()))
    return;
  ContextPlan Plan = planContext(All, *S);
  explainContext(Kernel, Plan);
  LLVM_DEBUG(printRegions(dbgs() << Kernel.getName() << ":\n", All);
             Plan.print(dbgs()));
  NumRegions += All.size();
  NumArrays += Plan.Arrays.size();

  auto Old = to_vector(make_pointer_range(Kernel));
  IRBuilder<> B(BasicBlock::Create(Kernel.getContext(), "start", &Kernel));
  ContextMemory Memory = allocate(B, *Kernel.getParent(), All, Plan);
  SmallVector<OutlinedRegion> Outlined;
  for (unsigned Index : seq(All.size()))
    Outlined.push_back(outlineRegion(Kernel, All, Index, Plan, Memory));

  for (BasicBlock *BB : Old)
    BB->dropAllReferences();
  for (BasicBlock *BB : Old)
    BB->eraseFromParent();
  emitSequence(B, Kernel, All, Outlined, Memory);
}

void weft::splitAtBarriers(Module &M, const Lowering &With) {
  for (Function *Kernel : getKernels(M))
    split(*Kernel, With);
}
