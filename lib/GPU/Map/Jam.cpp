//===- Jam.cpp - Interleave several items in one thread -------------------===//
//
// Every value that leaves its block first moves to a variable, and each copy
// gets its own variables for those that vary. Blocks can then be cloned or
// widened one at a time, and promotion restores SSA form at the end.
//
//===----------------------------------------------------------------------===//

#include "Jam.h"
#include "weft/Analysis/KernelEffects.h"
#include "weft/Analysis/Variance.h"
#include "weft/Analysis/Waiting.h"
#include "weft/IR/Kernel.h"
#include "weft/Transforms/Demote.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

bool weft::canJam(Function &Kernel) {
  // A copy must not wait for another, which cannot run meanwhile.
  KernelEffects Effects = findEffects(Kernel);
  return !Effects.Polls && !Effects.OrdersAccesses &&
         !hasSubGroupOperations(Kernel) && hasUniformBarriers(Kernel) &&
         all_of(make_second_range(findItemVariance(Kernel).Detours),
                [](const Detour &D) { return D.Join; });
}

bool weft::followsFromIds(Value *V, const Variance &Differs) {
  SmallSetVector<Value *, 16> Inputs;
  Inputs.insert(V);
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows meanwhile.
  for (unsigned N = 0; N != Inputs.size(); ++N) {
    if (!Differs.varies(Inputs[N]))
      continue;
    auto *I = cast<Instruction>(Inputs[N]);
    if (I->mayReadFromMemory() || !I->getType()->isIntOrPtrTy())
      return false;
    Inputs.insert_range(I->operand_values());
  }
  return true;
}

/// Whether the copies gain by taking \p D together. Local memory is near
/// enough for each to go alone.
static bool isWorthSharing(const Detour &D) {
  return any_of(D.Blocks, [](BasicBlock *BB) {
    return any_of(*BB, [](Instruction &I) {
      const Value *Address = getLoadStorePointerOperand(&I);
      const auto *Base =
          Address ? dyn_cast<Argument>(getUnderlyingObject(Address, 0))
                  : nullptr;
      return Base && getParamKind(*Base) != WEFT_PARAM_LOCAL;
    });
  });
}

namespace {

class Jammer {
public:
  Jammer(Instruction &Index, unsigned Copies)
      : F(*Index.getFunction()), Index(Index), Maps(Copies) {}

  void run();

private:
  void replicate(BasicBlock &BB);
  BasicBlock *cloneDetour(BasicBlock &From, const Detour &D, unsigned Copy,
                          BasicBlock *Next);
  void branchOnAgreement(BasicBlock &BB, BasicBlock *OneByOne);
  Value *lookup(Value *V, unsigned Copy) const {
    Value *Mapped = Maps[Copy].lookup(V);
    return Mapped ? Mapped : V;
  }
  void remap(Instruction &I, unsigned Copy) const {
    for (Use &U : I.operands())
      U = lookup(U, Copy);
  }

  Function &F;
  Instruction &Index;
  /// Each copy's own version of a value that varies.
  SmallVector<DenseMap<Value *, Value *>, 0> Maps;
  SmallVector<Instruction *> Replaced;
};

} // namespace

/// Replicates what varies, which by now is what uses a varying variable or the
/// index, and what has an effect of its own.
void Jammer::replicate(BasicBlock &BB) {
  for (Instruction &I : make_early_inc_range(BB)) {
    if (&I == &Index || I.isTerminator() || Maps[0].contains(&I))
      continue;
    bool HasOwnEffect =
        I.mayHaveSideEffects() && !isBarrier(&I) && !isa<StoreInst>(I);
    if (!HasOwnEffect && none_of(I.operand_values(),
                                 [&](Value *V) { return Maps[0].contains(V); }))
      continue;
    for (unsigned Copy : seq(Maps.size())) {
      Instruction *Clone = I.clone();
      remap(*Clone, Copy);
      Clone->insertBefore(I.getIterator());
      Clone->setName(I.getName());
      Maps[Copy][&I] = Clone;
    }
    Replaced.push_back(&I);
  }
}

/// Makes one copy's own version of the branch that ends \p From and of its
/// detour, which goes on to \p Next. The branch's condition is remapped later.
BasicBlock *Jammer::cloneDetour(BasicBlock &From, const Detour &D,
                                unsigned Copy, BasicBlock *Next) {
  ValueToValueMapTy Clones;
  Clones[D.Join] = Next;
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *BB : D.Blocks) {
    Blocks.push_back(CloneBasicBlock(BB, Clones, ".alone", &F));
    Clones[BB] = Blocks.back();
  }
  remapInstructionsInBlocks(Blocks, Clones);
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB)
      remap(I, Copy);

  auto *Start = BasicBlock::Create(F.getContext(), "alone", &F);
  Instruction *Branch = From.getTerminator()->clone();
  Branch->insertInto(Start, Start->end());
  for (unsigned N : seq(Branch->getNumSuccessors()))
    Branch->setSuccessor(N, cast<BasicBlock>(Clones[Branch->getSuccessor(N)]));
  return Start;
}

/// Keeps the branch that ends \p BB for when the copies agree on it.
void Jammer::branchOnAgreement(BasicBlock &BB, BasicBlock *OneByOne) {
  auto *Branch = cast<BranchInst>(BB.getTerminator());
  SmallVector<Value *> Conditions;
  for (unsigned Copy : seq(Maps.size()))
    Conditions.push_back(lookup(Branch->getCondition(), Copy));
  auto *NotAll = BasicBlock::Create(F.getContext(), "not.all", &F, OneByOne);
  IRBuilder<> B(Branch);
  B.CreateCondBr(B.CreateAnd(Conditions), Branch->getSuccessor(0), NotAll);
  B.SetInsertPoint(NotAll);
  B.CreateCondBr(B.CreateOr(Conditions), OneByOne, Branch->getSuccessor(1));
  Branch->eraseFromParent();
}

void Jammer::run() {
  // The stores that stand for a phi then lie on the detour, where each copy
  // repeats them.
  splitBranchEdges(F);
  Variance Differs =
      findVariance(F, [&](const Instruction &I) { return &I == &Index; });

  DenseSet<BasicBlock *> Shared;
  for (auto &[From, D] : Differs.Detours)
    if (auto *Branch = dyn_cast<BranchInst>(From->getTerminator()))
      // Neighbouring items mostly agree on a test of bounds.
      if (followsFromIds(Branch->getCondition(), Differs) && isWorthSharing(D))
        Shared.insert(From);

  SmallVector<AllocaInst *> Private;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      Private.push_back(Alloca);
  SmallVector<AllocaInst *> Variables;
  for (auto [Alloca, For] : demoteValues(F)) {
    Variables.push_back(Alloca);
    if (Differs.varies(For))
      Private.push_back(Alloca);
  }
  for (unsigned Copy : seq(Maps.size())) {
    Maps[Copy][&Index] = ConstantInt::get(Index.getType(), Copy);
    for (AllocaInst *Variable : Private) {
      auto *Own = cast<AllocaInst>(Variable->clone());
      Own->insertBefore(Variable->getIterator());
      Own->setName(Variable->getName());
      Maps[Copy][Variable] = Own;
      Variables.push_back(Own);
    }
  }

  // Only what the copies can reach together is jammed.
  SetVector<BasicBlock *> Together;
  Together.insert(&F.getEntryBlock());
  DenseMap<BasicBlock *, SmallVector<BasicBlock *>> Sequences;
  for (unsigned N = 0; N != Together.size(); ++N) {
    BasicBlock *BB = Together[N];
    auto *Found = Differs.Detours.find(BB);
    if (Found == Differs.Detours.end() || Shared.contains(BB))
      Together.insert_range(successors(BB));
    if (Found == Differs.Detours.end())
      continue;
    const Detour &D = Found->second;
    assert(D.Join && "the copies must meet again; see canJam");
    Together.insert(D.Join);
    SmallVector<BasicBlock *> &Starts = Sequences[BB];
    Starts.resize(Maps.size());
    BasicBlock *Next = D.Join;
    for (unsigned Copy : reverse(seq(Maps.size())))
      Next = Starts[Copy] = cloneDetour(*BB, D, Copy, Next);
  }

  for (BasicBlock *BB : Together) {
    replicate(*BB);
    auto Found = Sequences.find(BB);
    if (Found == Sequences.end())
      continue;
    for (auto [Copy, Start] : enumerate(Found->second))
      remap(*Start->getTerminator(), Copy);
    if (Shared.contains(BB))
      branchOnAgreement(*BB, Found->second.front());
    else
      ReplaceInstWithInst(BB->getTerminator(),
                          BranchInst::Create(Found->second.front()));
  }

  Replaced.push_back(&Index);
  for (Instruction *I : Replaced) {
    if (!I->use_empty())
      I->replaceAllUsesWith(PoisonValue::get(I->getType()));
    I->eraseFromParent();
  }
  removeUnreachableBlocks(F);
  promoteVariables(F, Variables);
}

void weft::jam(Instruction &Index, unsigned Copies) {
  Jammer(Index, Copies).run();
}
