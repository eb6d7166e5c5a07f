//===- Waiting.cpp - Loops that wait for another item ---------------------===//

#include "weft/Analysis/Waiting.h"
#include "weft/Analysis/Objects.h"
#include "weft/Analysis/Regions.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

using BlockSet = SmallPtrSet<const BasicBlock *, 8>;

static Function *getDefinedCallee(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() ? Callee : nullptr;
}

/// \p F and all that it may call.
static SmallSetVector<Function *, 4> getCallTree(Function &F) {
  SmallSetVector<Function *, 4> Tree;
  Tree.insert(&F);
  for (unsigned Next = 0; Next != Tree.size(); ++Next)
    for (Instruction &I : instructions(Tree[Next]))
      if (Function *Callee = getDefinedCallee(I))
        Tree.insert(Callee);
  return Tree;
}

/// Whether \p I can see a store that another item makes meanwhile.
static bool isRacingRead(const Instruction &I) {
  if (I.getType()->isVoidTy() || !(I.isAtomic() || I.isVolatile()))
    return false;
  return !isa_and_nonnull<AllocaInst>(getObject(I.getOperand(0)));
}

static bool isOrCallsRacingRead(const Instruction &I) {
  if (Function *Callee = getDefinedCallee(I))
    return any_of(getCallTree(*Callee), [](Function *F) {
      return any_of(instructions(F), isRacingRead);
    });
  return isRacingRead(I);
}

/// Matches a branch that repeats a compare-exchange only if memory has changed
/// since the value that it expects was read. Some item always gets through.
static bool isRetry(const Instruction &Branch, const BlockSet &Cycle) {
  Value *Exchange, *Expected = nullptr, *Condition = Branch.getOperand(0);
  CmpPredicate Predicate = CmpInst::ICMP_EQ;
  if (!isa<BranchInst>(Branch) ||
      (!match(Condition, m_ExtractValue<1>(m_Value(Exchange))) &&
       !match(Condition,
              m_c_ICmp(Predicate, m_ExtractValue<0>(m_Value(Exchange)),
                       m_Value(Expected)))))
    return false;
  auto *CmpXchg = dyn_cast<AtomicCmpXchgInst>(Exchange);
  if (!CmpXchg || !ICmpInst::isEquality(Predicate) ||
      (Expected && Expected != CmpXchg->getCompareOperand()) ||
      Cycle.contains(Branch.getSuccessor(Predicate != CmpInst::ICMP_EQ)))
    return false;
  Value *Read;
  match(CmpXchg->getCompareOperand(),
        m_CombineOr(m_BitCast(m_Value(Read)), m_Value(Read)));
  auto IsFresh = [&](Value *V) {
    match(V, m_BitCast(m_Value(V)));
    auto *Load = dyn_cast<LoadInst>(V);
    return match(V, m_ExtractValue<0>(m_Specific(CmpXchg))) ||
           (Load && Cycle.contains(Load->getParent()) &&
            Load->getPointerOperand() == CmpXchg->getPointerOperand());
  };
  auto *Phi = dyn_cast<PHINode>(Read);
  if (!Phi || Phi->getParent() != Branch.getParent())
    return IsFresh(Read);
  return IsFresh(Phi->getIncomingValueForBlock(Branch.getParent()));
}

/// Whether a racing read in \p Cycle can decide one of its branches.
static bool branchesOnRacingRead(const BlockSet &Cycle) {
  SmallSetVector<const Instruction *, 16> Reached;
  for (const BasicBlock *BB : Cycle)
    for (const Instruction &I : *BB)
      if (isOrCallsRacingRead(I))
        Reached.insert(&I);
  for (unsigned Next = 0; Next != Reached.size(); ++Next) {
    const Instruction &I = *Reached[Next];
    if (I.isTerminator()) {
      if (!is_contained(successors(&I), I.getParent()) || !isRetry(I, Cycle))
        return true;
      continue;
    }
    // The value may go on through a private variable.
    if (getDefinedCallee(I) ||
        (isa<StoreInst>(I) &&
         isa_and_nonnull<AllocaInst>(getObject(I.getOperand(1)))))
      return true;
    for (const User *U : I.users())
      if (Cycle.contains(cast<Instruction>(U)->getParent()))
        Reached.insert(cast<Instruction>(U));
  }
  return false;
}

/// Whether \p Exit tests a counter of \p C that advances in the same way on
/// every path through it, whatever a racing read returns.
static bool testsCounter(const Instruction &Exit, const Cycle &C) {
  SmallSetVector<const Instruction *, 16> Slice;
  Slice.insert(&Exit);
  bool HasCounter = false;
  for (unsigned Next = 0; Next != Slice.size(); ++Next) {
    const Instruction &I = *Slice[Next];
    if (isa<PHINode>(I)) {
      if (I.getParent() != C.getHeader())
        return false;
      HasCounter = true;
    } else if (const auto *Load = dyn_cast<LoadInst>(&I)) {
      if (!Load->isSimple() ||
          isa_and_nonnull<AllocaInst>(getObject(Load->getOperand(0))))
        return false;
    } else if (I.mayReadOrWriteMemory()) {
      return false;
    }
    for (const Value *Operand : I.operands())
      if (const auto *Def = dyn_cast<Instruction>(Operand);
          Def && C.contains(Def->getParent()))
        Slice.insert(Def);
  }
  return HasCounter;
}

/// Whether counters alone decide how often \p C goes round.
static bool isCounted(const Cycle &C) {
  BasicBlock *Header = C.getHeader(), *Latch = nullptr;
  for (BasicBlock *BB : predecessors(Header))
    if (C.contains(BB) && std::exchange(Latch, BB))
      return false;
  SmallVector<BasicBlock *> Exiting;
  C.getExitingBlocks(Exiting);
  return C.isReducible() &&
         (is_contained(Exiting, Header) || is_contained(Exiting, Latch)) &&
         all_of(Exiting, [&](const BasicBlock *BB) {
           return testsCounter(*BB->getTerminator(), C);
         });
}

static bool mayWait(const Cycle *C) {
  // Appending what a search finds branches on an atomic, but never waits.
  if (isCounted(*C))
    return any_of(C->children(), mayWait);
  return branchesOnRacingRead(BlockSet(from_range, C->blocks()));
}

bool weft::mayWaitForOtherItems(Function &F) {
  return any_of(getCallTree(F), [](Function *Part) {
    if (none_of(instructions(Part), isOrCallsRacingRead))
      return false;
    CycleInfo Cycles;
    Cycles.compute(*Part);
    return any_of(Cycles.toplevel_cycles(), mayWait);
  });
}

SmallVector<BasicBlock *> weft::findSpinLoops(Function &F) {
  CycleInfo Cycles;
  Cycles.compute(F);
  SmallVector<BasicBlock *> Headers;
  for (const Cycle *Top : Cycles.toplevel_cycles())
    for (const Cycle *C : depth_first(Top))
      if (!isCounted(*C) && mayWait(C) && none_of(C->blocks(), hasBarrier))
        Headers.push_back(C->getHeader());
  return Headers;
}

bool weft::hasSubGroupOperations(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    std::optional<Marker> Kind = getCalledMarker(&I);
    return Kind && isSubGroupOperation(*Kind);
  });
}

bool weft::needsLockStep(Function &F) {
  if (hasSubGroupOperations(F))
    return true;
  if (!F.hasFnAttribute("weft-lock-step-volatile"))
    return false;
  return any_of(instructions(F), [](Instruction &I) {
    Value *Ptr = getLoadStorePointerOperand(&I);
    if (!Ptr || !I.isVolatile())
      return false;
    Value *Object = getObject(Ptr);
    return !Object || (isLocalVariable(Object) && !getStorageKind(Object));
  });
}
