//===- Yielding.cpp - Steps that yield while they wait --------------------===//
//
// A step becomes a coroutine. Its frame lies in the arena, and holds the number
// of the place to resume at, and then the values that are live there. A step
// that never spins writes only that number.
//
//===----------------------------------------------------------------------===//

#include "Yielding.h"
#include "weft/IR/Variant.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace weft;

static constexpr unsigned SpinsPerTurn = 64;

namespace {
enum Place : unsigned { Start, Finished, FirstPause };

/// The block that leaves a loop's header, and the one that comes back to it.
struct Pause {
  BasicBlock *Leave, *Resume;
};

using BrokenUses = MapVector<Instruction *, SmallVector<Use *>>;
} // namespace

static Pause addPause(CallInst &Spin, AllocaInst &SpinsLeft) {
  BasicBlock &Header = *Spin.getParent();
  BasicBlock *Body = Header.splitBasicBlock(&Spin, "spin");
  Spin.eraseFromParent();
  Header.getTerminator()->eraseFromParent();
  IRBuilder<> B(&Header);
  auto CreateBlock = [&](const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name, Header.getParent(), Body);
  };
  Pause Added = {CreateBlock("give.way"), CreateBlock("resume")};
  Value *Left =
      B.CreateSub(B.CreateLoad(B.getInt32Ty(), &SpinsLeft), B.getInt32(1));
  B.CreateStore(Left, &SpinsLeft);
  B.CreateCondBr(B.CreateIsNull(Left), Added.Leave, Body,
                 MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  ReturnInst::Create(B.getContext(), Added.Leave);
  BranchInst::Create(Body, Added.Resume);
  return Added;
}

/// The uses that a resumed step can reach without passing their definition.
static BrokenUses findBrokenUses(Function &Step) {
  DominatorTree DT(Step);
  BrokenUses Broken;
  for (Instruction &I : instructions(Step))
    for (Use &U : I.uses())
      if (!DT.dominates(&I, U))
        Broken[&I].push_back(&U);
  return Broken;
}

/// Saves each value at every pause, in the frame from \p Offset on, and
/// restores it. Returns the end of what it used.
static uint64_t keepInFrame(const BrokenUses &Broken, ArrayRef<Pause> Pauses,
                            Value *Frame, uint64_t Offset) {
  IRBuilder<> B(Frame->getContext());
  for (auto &[Def, Uses] : Broken) {
    auto GetField = [&](BasicBlock *In) {
      B.SetInsertPoint(In->getTerminator());
      return B.CreatePtrAdd(Frame, B.getInt64(Offset));
    };
    SSAUpdater Updater;
    Updater.Initialize(Def->getType(), Def->getName());
    Updater.AddAvailableValue(Def->getParent(), Def);
    for (const Pause &P : Pauses)
      Updater.AddAvailableValue(
          P.Resume,
          B.CreateAlignedLoad(Def->getType(), GetField(P.Resume), Align(1)));
    for (const Pause &P : Pauses)
      B.CreateAlignedStore(Updater.GetValueAtEndOfBlock(P.Leave),
                           GetField(P.Leave), Align(1));
    for (Use *U : Uses)
      Updater.RewriteUse(*U);
    Offset += Def->getDataLayout().getTypeStoreSize(Def->getType());
  }
  return Offset;
}

void YieldingSteps::makeResumable(Function &Step) const {
  BasicBlock &First = Step.getEntryBlock();
  IRBuilder<> B(BasicBlock::Create(Step.getContext(), "turn", &Step, &First));
  for (Instruction &I : make_early_inc_range(First))
    if (isa<AllocaInst>(I))
      I.moveBefore(*B.GetInsertBlock(), B.GetInsertPoint());
  AllocaInst *SpinsLeft = B.CreateAlloca(B.getInt32Ty(), nullptr, "spins");
  B.CreateStore(B.getInt32(SpinsPerTurn), SpinsLeft);

  Value *Item = createLinearIndex(B, getVariant(Step));
  // A stand-in, until the frame's size is known.
  auto *Frame =
      cast<Instruction>(B.CreateFreeze(PoisonValue::get(B.getPtrTy())));
  auto *Saved = B.CreateLoad(B.getInt32Ty(), Frame, "place");
  BasicBlock *Idle = BasicBlock::Create(B.getContext(), "finished", &Step);
  SwitchInst *Switch = B.CreateSwitch(Saved, Idle);
  Switch->addCase(B.getInt32(Start), &First);

  for (BasicBlock &BB : Step)
    if (auto *Return = dyn_cast_or_null<ReturnInst>(BB.getTerminator()))
      new StoreInst(B.getInt32(Finished), Frame, Return->getIterator());
  ReturnInst::Create(B.getContext(), Idle);

  SmallVector<Pause> Pauses;
  for (CallInst *Spin : findMarkerCalls(Step, Marker::Spin))
    Pauses.push_back(addPause(*Spin, *SpinsLeft));
  for (auto [Index, P] : enumerate(Pauses))
    Switch->addCase(B.getInt32(FirstPause + Index), P.Resume);
  uint64_t Size = keepInFrame(findBrokenUses(Step), Pauses, Frame, 4);
  DominatorTree DT(Step);
  PromoteMemToReg(SpinsLeft, DT);

  for (auto [Index, P] : enumerate(Pauses)) {
    B.SetInsertPoint(P.Leave->getTerminator());
    B.CreateStore(B.getInt32(FirstPause + Index), Frame);
    B.CreateStore(B.getTrue(), Unfinished);
  }
  B.SetInsertPoint(Switch);
  Switch->setCondition(B.CreateSelect(IsFirstRound, B.getInt32(Start), Saved));

  // A step uses the frame of its first item.
  Type *FrameTy = ArrayType::get(B.getInt8Ty(), alignTo(Size, 4));
  Value *Frames = createStorage(*Step.getParent(), Storage::PerItem, FrameTy,
                                Align(64), "frames");
  B.SetInsertPoint(Frame);
  Frame->replaceAllUsesWith(B.CreateGEP(FrameTy, Frames, Item, "frame"));
  Frame->eraseFromParent();
}

void YieldingSteps::emitRounds(IRBuilderBase &B,
                               function_ref<void()> ItemLoops) {
  BasicBlock *Before = B.GetInsertBlock();
  Function &Kernel = *Before->getParent();
  auto CreateBlock = [&](const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name, &Kernel,
                              B.GetInsertBlock()->getNextNode());
  };
  Unfinished = new AllocaInst(B.getInt1Ty(), 0, "unfinished",
                              Kernel.getEntryBlock().begin());
  BasicBlock *Round = CreateBlock("round");
  B.CreateBr(Round);
  B.SetInsertPoint(Round);
  IsFirstRound = B.CreatePHI(B.getInt1Ty(), 2, "first.round");
  IsFirstRound->addIncoming(B.getTrue(), Before);
  B.CreateStore(B.getFalse(), Unfinished);
  ItemLoops();
  IsFirstRound->addIncoming(B.getFalse(), B.GetInsertBlock());
  BasicBlock *Done = CreateBlock("rounds.done");
  B.CreateCondBr(B.CreateLoad(B.getInt1Ty(), Unfinished), Round, Done);
  B.SetInsertPoint(Done);
}
