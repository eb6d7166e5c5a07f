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

/// Whether \p I can see a store that another item makes meanwhile.
static bool isRacingRead(const Instruction &I) {
  if (isUnknownCall(I))
    return true;
  if (I.getType()->isVoidTy() || !(I.isAtomic() || I.isVolatile()))
    return false;
  return !isa_and_nonnull<AllocaInst>(getObject(I.getOperand(0)));
}

/// Those of \p Functions that have a racing read, and their callers.
static FunctionSet findRacing(ArrayRef<Function *> Functions) {
  FunctionSet Racing;
  for (Function *F : Functions)
    if (any_of(instructions(F), isRacingRead))
      Racing.insert(F);
  addCallers(Racing);
  return Racing;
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
static bool branchesOnRacingRead(const BlockSet &Cycle,
                                 const FunctionSet &Racing) {
  SmallSetVector<const Instruction *, 16> Reached;
  for (const BasicBlock *BB : Cycle)
    for (const Instruction &I : *BB)
      if (isRacingRead(I) || Racing.contains(getDefinedCallee(I)))
        Reached.insert(&I);
  SmallPtrSet<const Value *, 4> Tainted;
  for (unsigned Next = 0; Next != Reached.size(); ++Next) {
    const Instruction &I = *Reached[Next];
    if (I.isTerminator()) {
      if (!is_contained(successors(&I), I.getParent()) || !isRetry(I, Cycle))
        return true;
      continue;
    }
    // The value may go on through a private variable.
    if (getDefinedCallee(I) || isUnknownCall(I) ||
        (isa<StoreInst>(I) &&
         isa_and_nonnull<AllocaInst>(getObject(I.getOperand(1)))))
      return true;
    // Or through memory, as when one item polls for its whole group. All the
    // objects that are not known count as one.
    if (isa<StoreInst>(I) &&
        Reached.contains(dyn_cast<Instruction>(I.getOperand(0))))
      if (Value *Object = getObject(I.getOperand(1));
          Tainted.insert(Object).second)
        for (const BasicBlock *BB : Cycle)
          for (const Instruction &Load : *BB)
            if (isa<LoadInst>(Load) && getObject(Load.getOperand(0)) == Object)
              Reached.insert(&Load);
    for (const User *U : I.users())
      if (Cycle.contains(cast<Instruction>(U)->getParent()))
        Reached.insert(cast<Instruction>(U));
  }
  return false;
}

static bool storesTo(const Cycle &C, const Value &Object) {
  return any_of(C.blocks(), [&](const BasicBlock *BB) {
    return any_of(*BB, [&](const Instruction &I) {
      return isa<StoreInst>(I) && getObject(I.getOperand(1)) == &Object;
    });
  });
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
      Value *Object = getObject(Load->getOperand(0));
      if (!Load->isSimple() || isa_and_nonnull<AllocaInst>(Object) ||
          (Object && pointsIntoGroup(Object) && storesTo(C, *Object)))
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

static bool mayWait(const Cycle &C, const FunctionSet &Racing) {
  // Appending what a search finds branches on an atomic, but never waits.
  return !isCounted(C) &&
         branchesOnRacingRead(BlockSet(from_range, C.blocks()), Racing);
}

/// The headers of the loops in \p F itself that may wait.
static SmallVector<BasicBlock *>
findWaitingLoops(Function &F, const FunctionSet &Racing, bool WithBarriers) {
  if (!Racing.contains(&F))
    return {};
  CycleInfo Cycles;
  Cycles.compute(F);
  SmallVector<BasicBlock *> Headers;
  for (const Cycle *Top : Cycles.toplevel_cycles())
    for (const Cycle *C : depth_first(Top))
      if (mayWait(*C, Racing) &&
          (WithBarriers || none_of(C->blocks(), hasBarrier)))
        Headers.push_back(C->getHeader());
  return Headers;
}

bool weft::mayWaitForOtherItems(Function &F) {
  FunctionSet Tree = getCallTree(F), Racing = findRacing(Tree.getArrayRef());
  return any_of(Tree, [&](Function *Part) {
    return any_of(instructions(Part), isUnknownCall) ||
           !findWaitingLoops(*Part, Racing, /*WithBarriers=*/true).empty();
  });
}

SmallVector<BasicBlock *> weft::findSpinLoops(Function &F) {
  return findWaitingLoops(F, findRacing(getCallTree(F).getArrayRef()),
                          /*WithBarriers=*/false);
}

FunctionSet weft::findFunctionsWithSpinLoops(Module &M) {
  FunctionSet Racing = findRacing(to_vector(make_pointer_range(M))), Found;
  for (Function *F : Racing)
    if (!findWaitingLoops(*F, Racing, /*WithBarriers=*/false).empty())
      Found.insert(F);
  return Found;
}

bool weft::hasSubGroupOperations(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    std::optional<Marker> Kind = getCalledMarker(&I);
    return Kind && isSubGroupOperation(*Kind);
  });
}

/// The accesses that an item can make without first trying for a lock, since
/// the start or the last barrier.
static SmallPtrSet<const Instruction *, 8> findUnlockedAccesses(Function &F) {
  auto MayLock = [](const Instruction &I) {
    const auto *Update = dyn_cast<AtomicRMWInst>(&I);
    return !I.use_empty() &&
           (isa<AtomicCmpXchgInst>(I) ||
            (Update && Update->getOperation() == AtomicRMWInst::Xchg));
  };
  SmallSetVector<const Instruction *, 16> Starts;
  Starts.insert(&F.front().front());
  for (CallInst *Barrier : findMarkerCalls(F, Marker::Barrier))
    Starts.insert(Barrier);
  SmallPtrSet<const Instruction *, 8> Found;
  for (unsigned Next = 0; Next != Starts.size(); ++Next)
    for (const Instruction *I = Starts[Next]; I && !MayLock(*I);
         I = I->getNextNode()) {
      if (I->isVolatile())
        Found.insert(I);
      if (I->isTerminator())
        for (const BasicBlock *To : successors(I))
          Starts.insert(&To->front());
    }
  return Found;
}

bool weft::needsLockStep(Function &F) {
  if (hasSubGroupOperations(F))
    return true;
  if (!F.hasFnAttribute("weft-lock-step-volatile"))
    return false;
  // A function that only polls global memory, or only sets flags in it, passes
  // nothing from lane to lane. Nor does one under a lock, which its items take
  // far faster one after the other.
  SmallVector<const Instruction *> Reads, Writes;
  for (Instruction &I : instructions(F)) {
    Value *Ptr = getLoadStorePointerOperand(&I);
    if (!Ptr || !I.isVolatile())
      continue;
    Value *Object = getObject(Ptr);
    if (Object && (isa<AllocaInst>(Object) || getStorageKind(Object)))
      continue;
    if (!Object || isLocalVariable(Object))
      return true;
    (isa<LoadInst>(I) ? Reads : Writes).push_back(&I);
  }
  if (Reads.empty() || Writes.empty())
    return false;
  if (findSpinLoops(F).empty())
    return true;
  SmallPtrSet<const Instruction *, 8> Unlocked = findUnlockedAccesses(F);
  auto IsUnlocked = [&](const Instruction *I) { return Unlocked.contains(I); };
  return any_of(Reads, IsUnlocked) && any_of(Writes, IsUnlocked);
}
