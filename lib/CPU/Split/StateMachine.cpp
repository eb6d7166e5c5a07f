//===- StateMachine.cpp - A copy in which items go their own ways ---------===//
//
// Each block becomes a case of one switch, and each item keeps the number of
// the block that it will run next. A sub-group still runs as one vector:
//
//   again: barrier
//   step:  next = the least state in the sub-group
//          if (next is at a barrier) goto again
//          if (next is paused)       let all paused lanes go on
//          else if (next is meeting) do its operation, if all members are there
//          else if (state == next)   switch (next) { run it, and set state }
//          goto step
//
// The blocks are numbered in the order of the frontiers, so this is lock step
// until a lane has to wait. The reasons to wait are the state's high bits, and
// so let all other lanes go first. LaneCases makes scalar code of most cases.
//
//===----------------------------------------------------------------------===//

#include "StateMachine.h"
#include "ItemVariables.h"
#include "LaneCases.h"
#include "weft/Analysis/Frontiers.h"
#include "weft/IR/Members.h"
#include "weft/Transforms/Building.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace weft;

namespace {
enum StateBits : unsigned {
  /// The block is one of MachinePlan::Joint.
  Joint = 1 << 0,
  /// The item has put down its operands for the call that starts the block.
  Meeting = 1 << 1,
  /// That call is done, and the rest of the block is next.
  Met = 1 << 2,
  /// The item has just written what a paused one may be waiting for.
  Signalling = 1 << 3,
  /// The unit of the block's number.
  Place = 1 << 4,
  /// The item has gone round a spin loop.
  Paused = 1 << 28,
  /// It needs other lanes. This bit is worked out in each step, and not kept.
  Blocked = 1 << 29,
  AtBarrier = 1 << 30,
  Returning = 1u << 31,
};

/// What all the calls that can pair with each other share.
struct Operation {
  CallInst *Example;
  SmallVector<ItemVariable, 2> Operands;
  std::optional<ItemVariable> Result;
};

class MachineBuilder {
public:
  MachineBuilder(Function &Kernel, const MachinePlan &Plan)
      : Kernel(Kernel), M(*Kernel.getParent()), Plan(Plan), DT(Kernel), LI(DT),
        Order(DT, LI), B(Kernel.getContext()), Copier(B),
        State(M, B.getInt32Ty(), "state"), Mask(M, B.getInt32Ty(), "members"),
        Kind(M, B.getInt32Ty(), "operation"),
        TriedWith(M, B.getInt32Ty(), "tried") {}

  SmallVector<BasicBlock *> run();

private:
  BasicBlock *createBlock(const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name, &Kernel);
  }
  Value *has(Value *Word, unsigned Bits) {
    return B.CreateIsNotNull(B.CreateAnd(Word, Bits));
  }
  Value *ballot(Value *Vote) { return createMarker(B, Marker::Ballot, Vote); }
  Value *any(Value *Vote) { return B.CreateIsNotNull(ballot(Vote)); }
  /// Masks are those of warps.
  Value *ballotOfWarp(Value *Vote) {
    return B.CreateTrunc(ballot(Vote), B.getInt32Ty());
  }

  unsigned getState(BasicBlock &BB) const;
  bool signals(BasicBlock &BB) const;
  unsigned getOperation(CallInst &Call);
  void startCase(BasicBlock &BB, unsigned Number);
  void emitArrival(CallInst &Call);
  Value *emitNextState(Instruction &Jump);
  void emitBlock(BasicBlock &BB);
  void emitOperations(Value *Which);
  void emitMeeting(Value *Own, Value *IsNext, Value *Next, Value *Live);
  void emitSubGroupStep(Value *Own, BasicBlock *Wait);

  Function &Kernel;
  Module &M;
  const MachinePlan &Plan;
  DominatorTree DT;
  LoopInfo LI;
  Frontiers Order;
  IRBuilder<> B;
  DetachedCopier Copier;
  ItemVariable State;
  /// Of an item that is meeting: its mask, its index in Operations, and the
  /// lanes that were alive when it last found members missing.
  ItemVariable Mask, Kind, TriedWith;
  SmallVector<Operation, 0> Operations;
  SwitchInst *Cases = nullptr;
  std::optional<LaneCases> OfLanes;
  BasicBlock *Repeat = nullptr;
  /// Where the case that is being emitted goes on.
  BasicBlock *CaseEnd = nullptr;
};
} // namespace

/// The state of an item that comes to \p BB.
unsigned MachineBuilder::getState(BasicBlock &BB) const {
  return Order.getIndex(BB) * Place | (Plan.Joint.contains(&BB) ? Joint : 0) |
         (Plan.AfterBarriers.contains(&BB) ? AtBarrier : 0);
}

/// Whether \p BB may release a lock. If the paused lanes go on right then, the
/// one that had it waits for them, and does not run all the rest alone.
bool MachineBuilder::signals(BasicBlock &BB) const {
  if (!Plan.HasSubGroups || Plan.SpinLoops.empty())
    return false;
  for (const Loop *L = LI.getLoopFor(&BB); L; L = L->getParentLoop())
    if (Plan.SpinLoops.contains(L->getHeader()))
      return false;
  return any_of(BB, [](Instruction &I) {
    return (I.isAtomic() || I.isVolatile()) && !isa<LoadInst, FenceInst>(I);
  });
}

/// The arguments that are not part of which operation \p Call is.
static unsigned countOperands(const CallInst &Call) {
  return *getCalledMarker(&Call) >= Marker::Reduce ? 1 : Call.arg_size();
}

unsigned MachineBuilder::getOperation(CallInst &Call) {
  unsigned Count = countOperands(Call);
  for (auto [Index, Known] : enumerate(Operations))
    if (Known.Example->getCalledOperand() == Call.getCalledOperand() &&
        (Count == Call.arg_size() ||
         getCombiner(*Known.Example) == getCombiner(Call)))
      return Index;
  Operation &Added = Operations.emplace_back();
  Added.Example = &Call;
  for (unsigned Index : seq(Count))
    Added.Operands.emplace_back(M, Call.getArgOperand(Index)->getType(),
                                "operand");
  if (!Call.getType()->isVoidTy())
    Added.Result.emplace(M, Call.getType(), "result");
  return Operations.size() - 1;
}

void MachineBuilder::startCase(BasicBlock &BB, unsigned Number) {
  B.SetInsertPoint(createBlock(BB.getName() + ".apart"));
  if (CaseEnd == Repeat)
    Cases->addCase(B.getInt32(Number), B.GetInsertBlock());
  else
    OfLanes->add(B.getInt32(Number), *B.GetInsertBlock());
  Copier.startBlock(BB);
}

/// Ends the running case at \p Call, and starts the one after it.
void MachineBuilder::emitArrival(CallInst &Call) {
  unsigned Index = getOperation(Call), Here = getState(*Call.getParent());
  const Operation &Op = Operations[Index];
  for (auto [Variable, Operand] : zip(Op.Operands, Call.args()))
    Variable.store(B, Copier.get(Operand));
  Mask.store(B, Copier.get(getMembers(Call)));
  Kind.store(B, B.getInt32(Index));
  TriedWith.store(B, B.getInt32(0));
  State.store(B, B.getInt32(Here | Meeting));
  B.CreateBr(CaseEnd);

  startCase(*Call.getParent(), Here | Met);
  if (Op.Result)
    Copier.define(Call, Op.Result->load(B));
}

Value *MachineBuilder::emitNextState(Instruction &Jump) {
  BasicBlock &From = *Jump.getParent();
  // A case that returned would be outside the loop, and so run only after it.
  if (succ_empty(&From))
    return B.getInt32(Returning);
  unsigned Signal = signals(From) ? Signalling : 0;
  auto StateAt = [&](BasicBlock *To) {
    bool Spins = Plan.HasSubGroups && Plan.SpinLoops.contains(To) &&
                 DT.dominates(To, &From);
    return B.getInt32(getState(*To) | (Spins ? Paused : 0) | Signal);
  };
  if (BasicBlock *Only = From.getUniqueSuccessor())
    return StateAt(Only);
  Value *Condition = Copier.get(Jump.getOperand(0));
  auto *Switch = dyn_cast<SwitchInst>(&Jump);
  if (!Switch)
    return B.CreateSelect(Condition, StateAt(Jump.getSuccessor(0)),
                          StateAt(Jump.getSuccessor(1)));
  Value *Next = StateAt(Switch->getDefaultDest());
  for (auto Case : Switch->cases())
    Next = B.CreateSelect(B.CreateICmpEQ(Condition, Case.getCaseValue()),
                          StateAt(Case.getCaseSuccessor()), Next);
  return Next;
}

void MachineBuilder::emitBlock(BasicBlock &BB) {
  // Private memory is no longer interleaved once its address has escaped, and
  // the kernel's own code would suffer from that.
  bool ByLane = OfLanes && LaneCases::admits(BB, !Plan.IsOnlyCode);
  CaseEnd = ByLane ? OfLanes->getCaseEnd() : Repeat;
  startCase(BB, getState(BB) & ~AtBarrier);
  for (Instruction &I : drop_end(BB))
    if (waitsForMembers(I))
      emitArrival(cast<CallInst>(I));
    else if (!isBarrier(&I))
      Copier.copy(I);
  Copier.endBlock();
  State.store(B, emitNextState(*BB.getTerminator()));
  B.CreateBr(CaseEnd);
}

void MachineBuilder::emitOperations(Value *Which) {
  for (auto [Index, Op] : enumerate(Operations))
    emitIf(B, B.CreateICmpEQ(Which, B.getInt32(Index)), [&] {
      SmallVector<Value *> Args(Op.Example->args());
      for (auto [Arg, Variable] : zip(Args, Op.Operands))
        Arg = Variable.load(B);
      Value *Result = createMarker(B, *getCalledMarker(Op.Example), Args);
      if (Op.Result)
        Op.Result->store(B, Result);
    });
}

/// Looks for the members of the first lane that is next.
void MachineBuilder::emitMeeting(Value *Own, Value *IsNext, Value *Next,
                                 Value *Live) {
  Value *First = B.CreateBinaryIntrinsic(Intrinsic::cttz, ballotOfWarp(IsNext),
                                         B.getFalse());
  Value *OwnMask = Mask.load(B), *OwnKind = Kind.load(B);
  Value *Members = createMarker(B, Marker::Shuffle, {OwnMask, First});
  Value *Which = createMarker(B, Marker::Shuffle, {OwnKind, First});
  Value *Agrees = B.CreateICmpEQ(OwnMask, Members);
  Agrees = B.CreateAnd(Agrees, B.CreateICmpEQ(OwnKind, Which));
  Value *Attends = B.CreateAnd(has(Own, Meeting), Agrees);
  Value *Absent = B.CreateXor(Live, ballotOfWarp(Attends));
  Value *IsReady = B.CreateIsNull(B.CreateAnd(Members, Absent));
  // If a blocked lane is next, then none can run. Its mask names lanes that
  // will never come, as many do in programs that a GPU forgives.
  IsReady = B.CreateOr(IsReady, has(Next, Blocked));
  emitIf(B, Attends, [&] {
    emitIf(
        B, IsReady,
        [&] {
          emitOperations(Which);
          State.store(B, B.CreateXor(Own, Meeting | Met));
        },
        [&] { TriedWith.store(B, Live); });
  });
}

void MachineBuilder::emitSubGroupStep(Value *Own, BasicBlock *Wait) {
  if (!Plan.SpinLoops.empty()) {
    Own = B.CreateAnd(Own, B.CreateSelect(any(has(Own, Signalling)),
                                          B.getInt32(~(Signalling | Paused)),
                                          B.getInt32(~0u)));
    State.store(B, Own);
  }
  Value *Live = nullptr, *IsBlocked = B.getFalse();
  if (!Plan.Joint.empty()) {
    Value *SomeSpin = any(has(Own, Paused));
    IsBlocked = B.CreateAnd(has(Own, Joint), SomeSpin);
  }
  if (!Operations.empty()) {
    // A member that comes finds the others, but one that returns does not.
    Live = ballotOfWarp(B.getTrue());
    Value *InVain = B.CreateICmpEQ(TriedWith.load(B), Live);
    IsBlocked = B.CreateOr(B.CreateAnd(has(Own, Meeting), InVain), IsBlocked);
  }
  Value *Rank = B.CreateSelect(IsBlocked, B.CreateOr(Own, Blocked), Own);
  Value *Next = createMarker(B, Marker::Reduce,
                             {Rank, B.getInt32(unsigned(Combiner::UMin))});
  Value *IsNext = B.CreateICmpEQ(Rank, Next);

  auto IfNextHas = [&](unsigned Bits, BasicBlock *Then,
                       function_ref<void()> Emit) {
    BasicBlock *Taken = createBlock("step.then"), *Else = createBlock("step");
    B.CreateCondBr(has(Next, Bits), Taken, Else);
    B.SetInsertPoint(Taken);
    Emit();
    B.CreateBr(Then);
    B.SetInsertPoint(Else);
  };
  IfNextHas(AtBarrier, Wait, [] {});
  if (!Plan.SpinLoops.empty())
    IfNextHas(Paused, Repeat,
              [&] { State.store(B, B.CreateAnd(Own, ~Paused)); });
  if (!Operations.empty())
    IfNextHas(Meeting, Repeat, [&] { emitMeeting(Own, IsNext, Next, Live); });
  B.CreateCondBr(IsNext, Cases->getParent(), Repeat);
  Cases->setCondition(Next);
}

SmallVector<BasicBlock *> MachineBuilder::run() {
  BlockList Reached = Plan.Entrances;
  for (unsigned Next = 0; Next != Reached.size(); ++Next)
    Reached.insert_range(successors(Reached[Next]));

  BasicBlock *Gather = createBlock("gather"), *Again = createBlock("again"),
             *Step = createBlock("step"), *Wait = createBlock("wait");
  Repeat = createBlock("step.done");
  BasicBlock *Return = createBlock("returned");
  ReturnInst::Create(B.getContext(), Return);
  B.SetInsertPoint(Repeat);
  B.CreateCondBr(has(State.load(B), Returning), Return, Step);
  Cases = SwitchInst::Create(B.getInt32(0), Repeat, Reached.size(),
                             createBlock("step.run"));
  if (Plan.ByLane) {
    Cases->setDefaultDest(createBlock("step.by.lane"));
    OfLanes.emplace(*Cases->getDefaultDest(), *Repeat);
  }
  for (BasicBlock *BB : Reached)
    emitBlock(*BB);
  Copier.finish();
  B.SetCurrentDebugLocation({});

  // Only some items come to the second barrier. With the first, the regions
  // that lead here need not know that.
  for (auto [BB, To] : {std::pair(Gather, Again), {Again, Step}}) {
    B.SetInsertPoint(BB);
    createMarker(B, Marker::Barrier);
    B.CreateBr(To);
  }
  B.SetInsertPoint(Wait);
  State.store(B, B.CreateAnd(State.load(B), ~AtBarrier));
  B.CreateBr(Again);

  B.SetInsertPoint(Step);
  if (!Plan.SpinLoops.empty())
    createMarker(B, Marker::Spin);
  Value *Own = State.load(B);
  if (Plan.HasSubGroups) {
    emitSubGroupStep(Own, Wait);
  } else {
    B.CreateCondBr(has(Own, AtBarrier), Wait, Cases->getParent());
    Cases->setCondition(Own);
  }

  SmallVector<BasicBlock *> Ways;
  for (BasicBlock *Entrance : Plan.Entrances) {
    B.SetInsertPoint(Ways.emplace_back(createBlock("part")));
    Copier.handOver(*Entrance);
    State.store(B, B.getInt32(getState(*Entrance)));
    B.CreateBr(Gather);
  }
  if (OfLanes)
    OfLanes->finish(Cases->getCondition(), Gather->front());
  return Ways;
}

SmallVector<BasicBlock *> weft::addStateMachine(Function &Kernel,
                                                const MachinePlan &Plan) {
  assert((!Plan.ByLane || Plan.HasSubGroups) && "there are no lanes");
  if (Plan.ByLane)
    for (BasicBlock *BB : to_vector(make_pointer_range(Kernel)))
      LaneCases::isolateLockStep(*BB);
  return MachineBuilder(Kernel, Plan).run();
}
