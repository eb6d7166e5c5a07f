//===- Vectorize.cpp - Control flow for a whole step ----------------------===//
//
// The blocks run in the order that Frontiers gives. A uniform branch stays a
// branch. A divergent one adds its lanes to the mask of each target and goes on
// at the earliest place where lanes may be waiting.
//
// Masks and phis live in variables that edges write and that their block reads
// and resets. They are promoted to registers at the end.
//
//===----------------------------------------------------------------------===//

#include "weft/CPU/Vectorize/Vectorize.h"
#include "Widen.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace weft;

/// Up to this size a block costs less to run without lanes than to test for.
static constexpr unsigned MaxUnguardedSize = 16;
/// At longer odds than this, even a whole step seldom takes a branch.
static constexpr unsigned RareOdds = 1000;

namespace {
class Linearizer {
public:
  Linearizer(Function &Source, Function &Step, const RegionPlan &Plan,
             Value *Mask)
      : B(Source, Step, Plan, Mask), Step(Step), Order(B.S.getFrontiers()),
        Nodes(Order.nodes()), StepMasks(Plan.Step.getParts(), Mask),
        MayBeEmpty(Nodes.size()) {}
  void run();

private:
  enum Form { Scalar, Vector, Mask };
  AllocaInst *getVariable(const void *Key, Form F, unsigned Part, Type *Ty);
  Value *take(AllocaInst *Variable, Value *Reset);
  void forEachForm(PHINode &Phi,
                   function_ref<void(Form, unsigned, AllocaInst *)> Visit);
  AllocaInst *getMaskVariable(unsigned Node, unsigned Part) {
    return getVariable(&Nodes[Node], Mask, Part, B.getWideType(B.getInt1Ty()));
  }

  void sendLanes(unsigned From, unsigned To, const PartValues &Lanes);
  void takeEdge(BasicBlock &From, BasicBlock &To, const PartValues &Lanes);
  void continueAt(unsigned Node, bool HasLanes);
  void skipIfEmpty(unsigned Node);
  bool canRunEmpty(BasicBlock &BB) const;
  void emitUniformBranch(Instruction &Branch);
  void emitDivergentBranch(Instruction &Branch);
  void emitBlock(unsigned Node);

  StepBuilder B;
  Function &Step;
  const Frontiers &Order;
  ArrayRef<Frontiers::Node> Nodes;
  PartValues StepMasks;
  SmallVector<BasicBlock *> Heads;
  /// Whether control can come to a node while no lane does.
  BitVector MayBeEmpty;
  MapVector<std::tuple<const void *, unsigned, unsigned>, AllocaInst *>
      Variables;
};
} // namespace

AllocaInst *Linearizer::getVariable(const void *Key, Form F, unsigned Part,
                                    Type *Ty) {
  AllocaInst *&Variable = Variables[{Key, F, Part}];
  if (!Variable) {
    Variable = B.createVariable(Ty, F == Mask ? "mask" : "");
    new StoreInst(F == Mask ? Constant::getNullValue(Ty) : PoisonValue::get(Ty),
                  Variable, std::next(Variable->getIterator()));
  }
  return Variable;
}

Value *Linearizer::take(AllocaInst *Variable, Value *Reset) {
  Value *V = B.CreateLoad(Variable->getAllocatedType(), Variable);
  B.CreateStore(Reset, Variable);
  return V;
}

void Linearizer::forEachForm(
    PHINode &Phi, function_ref<void(Form, unsigned, AllocaInst *)> Visit) {
  for (unsigned Part : B.getOwners(&Phi)) {
    if (B.hasScalar(&Phi))
      Visit(Scalar, Part, getVariable(&Phi, Scalar, Part, Phi.getType()));
    if (B.hasVector(&Phi))
      Visit(Vector, Part,
            getVariable(&Phi, Vector, Part, B.getWideType(Phi.getType())));
  }
}

void Linearizer::sendLanes(unsigned From, unsigned To,
                           const PartValues &Lanes) {
  if (Nodes[To].Frontier.empty())
    return;
  for (auto [Part, Sent] : enumerate(Lanes)) {
    AllocaInst *Variable = getMaskVariable(To, Part);
    Value *All = Sent ? Sent : B.getAllLanes();
    if (is_contained(Nodes[From].Frontier, To))
      All = B.CreateOr(B.CreateLoad(All->getType(), Variable), All);
    B.CreateStore(All, Variable);
  }
}

/// The block to which all lanes that enter \p L go, if they leave at one edge.
static BasicBlock *getOnlyExit(const Loop *L) {
  BasicBlock *Exit = L && L->getLoopPreheader() ? L->getExitBlock() : nullptr;
  return Exit && Exit->getSinglePredecessor() ? Exit : nullptr;
}

void Linearizer::takeEdge(BasicBlock &From, BasicBlock &To,
                          const PartValues &Lanes) {
  unsigned Target = Order.getTarget(From, To);
  // Lanes are sent to a loop's only exit as they enter, which leaves the loop
  // one mask less to carry.
  const Loop *Own = B.S.getLoops().getLoopFor(&From);
  const Loop *Next = B.S.getLoops().getLoopFor(&To);
  if (BasicBlock *Exit = getOnlyExit(Next); Exit && !Next->contains(&From))
    sendLanes(Order.getIndex(From), Order.getIndex(*Exit), Lanes);
  if (getOnlyExit(Own) != &To)
    sendLanes(Order.getIndex(From), Target, Lanes);

  bool OthersWait = is_contained(Order[From].Frontier, Target);
  for (PHINode &Phi : To.phis())
    forEachForm(Phi, [&](Form F, unsigned Part, AllocaInst *Variable) {
      Value *Incoming = Phi.getIncomingValueForBlock(&From);
      Value *V = F == Scalar ? B.getScalar(Incoming, Part)
                             : B.getVector(Incoming, Part);
      // Active lanes that go elsewhere will write again if they ever come.
      if (OthersWait)
        V = B.createBlend(B.Masks[Part], V,
                          B.CreateLoad(V->getType(), Variable));
      B.CreateStore(V, Variable);
    });
}

void Linearizer::continueAt(unsigned Node, bool HasLanes) {
  if (!HasLanes && !Nodes[Node].Frontier.empty())
    MayBeEmpty.set(Node);
  B.CreateBr(Heads[Node]);
}

/// Whether the one branch to \p BB is marked as very unlikely to go there.
static bool isRare(const BasicBlock &BB) {
  const BasicBlock *From = BB.getSinglePredecessor();
  uint64_t Own, Other;
  if (!From || !isa<BranchInst>(From->getTerminator()) ||
      !extractBranchWeights(*From->getTerminator(), Own, Other))
    return false;
  if (From->getTerminator()->getSuccessor(0) != &BB)
    std::swap(Own, Other);
  return Own * RareOdds < Other;
}

/// Leaves the builder where \p Node is known to have lanes.
void Linearizer::skipIfEmpty(unsigned Node) {
  if (!MayBeEmpty[Node])
    return;
  BasicBlock *Skip = B.createBlock("skip"), *Run = B.createBlock("run");
  BasicBlock *BB = Nodes[Node].Block;
  B.CreateCondBr(B.createAny(B.Masks), Run, Skip,
                 BB && isRare(*BB)
                     ? MDBuilder(B.getContext()).createUnlikelyBranchWeights()
                     : nullptr);
  B.SetInsertPoint(Skip);
  continueAt(Nodes[Node].Frontier.front(), /*HasLanes=*/false);
  B.SetInsertPoint(Run);
  MayBeEmpty.reset(Node);
}

bool Linearizer::canRunEmpty(BasicBlock &BB) const {
  // Without lanes a uniform condition may be garbage, and a loop endless.
  const Frontiers::Node &N = Order[BB];
  if (!N.Diverges &&
      (N.Successors.size() > 1 ||
       (Nodes[N.Successors[0]].Block &&
        B.S.getLoops().isLoopHeader(Nodes[N.Successors[0]].Block))))
    return false;
  auto Body = make_range(BB.getFirstNonPHIIt(), std::prev(BB.end()));
  return hasNItemsOrLess(Body, MaxUnguardedSize) &&
         all_of(Body, [&](Instruction &I) { return isSafeWithoutLanes(B, I); });
}

static SmallSetVector<BasicBlock *, 4> getTargets(Instruction &Branch) {
  SmallSetVector<BasicBlock *, 4> Targets;
  Targets.insert_range(successors(&Branch));
  return Targets;
}

void Linearizer::emitUniformBranch(Instruction &Branch) {
  BasicBlock &From = *Branch.getParent();
  unsigned Node = Order.getIndex(From);
  unsigned Waiting = Order[From].Frontier.empty()
                         ? Nodes.size() - 1
                         : Order[From].Frontier.front();
  auto Targets = getTargets(Branch);
  if (Targets.empty())
    return continueAt(Waiting, /*HasLanes=*/false);

  SmallDenseMap<Value *, BasicBlock *> Edges;
  if (Targets.size() > 1) {
    for (BasicBlock *To : Targets)
      Edges[To] = B.createBlock("edge");
    B.createCopy(Branch, [&](Value *V) {
       return isa<BasicBlock>(V) ? Edges[V] : B.getScalar(V, 0);
     })->setMetadata(LLVMContext::MD_loop, nullptr);
  }
  for (BasicBlock *To : Targets) {
    if (Targets.size() > 1)
      B.SetInsertPoint(Edges[To]);
    takeEdge(From, *To, B.Masks);
    unsigned Target = Order.getTarget(From, *To);
    continueAt(std::min(Target, Waiting),
               Target <= Waiting && !MayBeEmpty[Node]);
  }
}

/// The lanes whose \p Condition takes \p Branch to \p To.
static Value *emitTaken(StepBuilder &B, Instruction &Branch, Value *Condition,
                        BasicBlock *To) {
  auto *Switch = dyn_cast<SwitchInst>(&Branch);
  if (!Switch)
    return To == Branch.getSuccessor(0) ? Condition : B.CreateNot(Condition);
  bool IsDefault = To == Switch->getDefaultDest();
  Value *Matches = B.createSplat(B.getFalse());
  for (auto Case : Switch->cases())
    if ((Case.getCaseSuccessor() == To) != IsDefault)
      Matches = B.CreateOr(
          B.CreateICmpEQ(Condition, B.createSplat(Case.getCaseValue())),
          Matches);
  return IsDefault ? B.CreateNot(Matches) : Matches;
}

void Linearizer::emitDivergentBranch(Instruction &Branch) {
  BasicBlock &From = *Branch.getParent();
  for (BasicBlock *To : getTargets(Branch)) {
    PartValues Lanes;
    for (auto [Part, Active] : enumerate(B.Masks)) {
      Value *Taken =
          emitTaken(B, Branch, B.getVector(Branch.getOperand(0), Part), To);
      // A plain `and` would let an inactive lane's poison through.
      Lanes.push_back(Active ? B.CreateLogicalAnd(Active, Taken) : Taken);
    }
    takeEdge(From, *To, Lanes);
  }
  const Frontiers::Node &N = Order[From];
  unsigned Next = *min_element(N.Successors);
  continueAt(N.Frontier.empty() ? Next : std::min(Next, N.Frontier.front()),
             /*HasLanes=*/false);
}

void Linearizer::emitBlock(unsigned Node) {
  BasicBlock &BB = *Nodes[Node].Block;
  for (PHINode &Phi : BB.phis())
    forEachForm(Phi, [&](Form F, unsigned Part, AllocaInst *Variable) {
      Variable->setName(Phi.getName());
      Value *V = take(Variable, PoisonValue::get(Variable->getAllocatedType()));
      F == Scalar ? B.setScalar(&Phi, Part, V) : B.setVector(&Phi, Part, V);
    });
  if (MayBeEmpty[Node] && (isRare(BB) || !canRunEmpty(BB)))
    skipIfEmpty(Node);
  for (Instruction &I : make_range(BB.getFirstNonPHIIt(), BB.end())) {
    B.SetCurrentDebugLocation(I.getDebugLoc());
    if (!I.isTerminator())
      widen(B, I);
    else if (Nodes[Node].Diverges)
      emitDivergentBranch(I);
    else
      emitUniformBranch(I);
  }
}

void Linearizer::run() {
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "step", &Step));
  for (const Frontiers::Node &N : Nodes)
    Heads.push_back(BasicBlock::Create(B.getContext(),
                                       N.Block     ? N.Block->getName()
                                       : N.Repeats ? "repeat"
                                                   : "end",
                                       &Step));
  B.CreateBr(Heads.front());

  for (auto [Node, N] : enumerate(Nodes.drop_back())) {
    B.SetInsertPoint(Heads[Node]);
    B.Masks = StepMasks;
    if (!N.Frontier.empty())
      for (unsigned Part : seq(B.T.getParts()))
        B.Masks[Part] =
            take(getMaskVariable(Node, Part), B.createSplat(B.getFalse()));
    if (N.Block) {
      emitBlock(Node);
      continue;
    }
    skipIfEmpty(Node);
    unsigned Header = Order.getIndex(*N.Repeats->getHeader());
    sendLanes(Node, Header, B.Masks);
    B.CreateBr(Heads[Header]);
  }
  B.SetInsertPoint(Heads.back());
  B.CreateRetVoid();

  removeUnreachableBlocks(Step);
  DominatorTree DT(Step);
  PromoteMemToReg(to_vector(make_second_range(Variables)), DT);
  B.Transposer.cancel(Step, DT, B.Unit);
}

Function *weft::vectorize(Function &F, const RegionPlan &Plan, bool Masked) {
  const Tile &T = Plan.Step;
  assert(T.LaneDim != T.RowDim && isPowerOf2_32(T.getItems()) && "not a tile");
  assert((!Masked || T.getParts() == 1) && "only one vector takes a mask");
  assert(none_of(instructions(F),
                 [](Instruction &I) {
                   return isBarrier(&I) || isa<AllocaInst>(I);
                 }) &&
         "needs a region whose private memory has been placed");
  auto Params = to_vector(F.getFunctionType()->params());
  if (Masked)
    Params.push_back(
        FixedVectorType::get(Type::getInt1Ty(F.getContext()), T.Width));
  Function *Step = Function::Create(
      FunctionType::get(F.getReturnType(), Params, /*isVarArg=*/false),
      F.getLinkage(), F.getName() + (Masked ? ".masked" : ".step"),
      F.getParent());
  Step->setAttributes(F.getAttributes());
  for (Argument &Arg : F.args())
    Step->getArg(Arg.getArgNo())->setName(Arg.getName());
  Value *Mask = Masked ? Step->getArg(F.arg_size()) : nullptr;
  Linearizer(F, *Step, Plan, Mask).run();
  return Step;
}
