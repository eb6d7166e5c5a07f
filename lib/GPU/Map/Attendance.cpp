//===- Attendance.cpp - Idle threads that still meet barriers -------------===//
//
//   resume = Start
//   do {
//     run from `resume` to a barrier or to the end, and set `resume`
//     ++round
//     if (resume != Idle) busy[round % 2] = round
//     barrier
//   } while (busy[round % 2] == round)
//
// All of an item's code is inside that loop, its start too. Otherwise the cycle
// would have several entries, and making it reducible would nest a loop in
// which idle threads meet without the others.
//
// With one word, a fast thread could sign for the next round before a slow one
// has read this round's.
//
//===----------------------------------------------------------------------===//

#include "weft/GPU/Map/Attendance.h"
#include "weft/IR/Kernel.h"
#include "weft/IR/Markers.h"
#include "weft/Transforms/Demote.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

static constexpr unsigned Idle = 0, Start = 1;

void weft::attendEveryBarrier(Function &Kernel, BasicBlock &GroupStart,
                              BasicBlock &GroupEnd) {
  // The blocks that ask for a meeting, and where each goes on afterwards.
  SmallVector<std::pair<BasicBlock *, unsigned>> Callers;
  SmallVector<BasicBlock *> Resumes = {
      &GroupEnd, SplitBlock(&GroupStart, GroupStart.getTerminator())};
  for (BasicBlock *From : to_vector(predecessors(&GroupEnd)))
    Callers.emplace_back(SplitBlockPredecessors(&GroupEnd, From, ".idle"),
                         Idle);
  for (CallInst *Barrier : findMarkerCalls(Kernel, Marker::Barrier)) {
    Callers.emplace_back(Barrier->getParent(), Resumes.size());
    Resumes.push_back(SplitBlock(Barrier->getParent(), Barrier));
    Barrier->eraseFromParent();
  }
  auto Variables = map_to_vector(demoteValues(Kernel),
                                 [](const Demoted &S) { return S.Alloca; });

  IRBuilder<> B(Kernel.getEntryBlock().getTerminator());
  Type *Word = B.getInt32Ty();
  auto *Busy =
      new GlobalVariable(*Kernel.getParent(), ArrayType::get(Word, 2),
                         /*isConstant=*/false, GlobalValue::ExternalLinkage,
                         nullptr, Kernel.getName() + ".busy");
  makeLocalVariable(*Busy);
  B.CreateStore(Constant::getNullValue(Busy->getValueType()), Busy);
  createMarker(B, Marker::Barrier);
  B.SetInsertPoint(Kernel.getEntryBlock().begin());
  AllocaInst *Resume = B.CreateAlloca(Word, nullptr, "resume");
  AllocaInst *Rounds = B.CreateAlloca(Word, nullptr, "round");
  B.CreateStore(B.getInt32(0), Rounds);
  Variables.append({Resume, Rounds});

  auto NewBlock = [&](StringRef Name) {
    return BasicBlock::Create(Kernel.getContext(), Name, &Kernel);
  };
  BasicBlock *Meet = NewBlock("meet"), *Sign = NewBlock("meet.sign"),
             *Wait = NewBlock("meet.wait"), *Dispatch = NewBlock("meet.resume");
  B.SetInsertPoint(Meet);
  Value *Round = B.CreateAdd(B.CreateLoad(Word, Rounds), B.getInt32(1));
  B.CreateStore(Round, Rounds);
  Value *Signature = B.CreateInBoundsGEP(Word, Busy, B.CreateAnd(Round, 1));
  Value *Where = B.CreateLoad(Word, Resume);
  B.CreateCondBr(B.CreateICmpNE(Where, B.getInt32(Idle)), Sign, Wait);
  B.SetInsertPoint(Sign);
  B.CreateStore(Round, Signature);
  B.CreateBr(Wait);
  B.SetInsertPoint(Wait);
  createMarker(B, Marker::Barrier)
      ->setMetadata(AttendedByAll, MDNode::get(B.getContext(), {}));
  Value *AnyBusy = B.CreateICmpEQ(B.CreateLoad(Word, Signature), Round);
  B.SetInsertPoint(Dispatch);
  SwitchInst *Switch = B.CreateSwitch(B.CreateLoad(Word, Resume), Meet);

  auto Divert = [&](BasicBlock *From, unsigned Index, BasicBlock *To) {
    Instruction *Jump = From->getTerminator();
    B.SetInsertPoint(Jump);
    B.CreateStore(B.getInt32(Index), Resume);
    Jump->setSuccessor(0, To);
    if (Index != Idle)
      Switch->addCase(B.getInt32(Index), Resumes[Index]);
  };
  Divert(&GroupStart, Start, Dispatch);
  for (auto [Caller, Index] : Callers)
    Divert(Caller, Index, Meet);
  BranchInst::Create(Dispatch, Resumes[Idle], AnyBusy, Wait);
  promoteVariables(Kernel, Variables);
}
