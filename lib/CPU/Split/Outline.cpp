//===- Outline.cpp - One region as a function of its own ------------------===//

#include "Outline.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace weft;

bool weft::yieldsPerItem(const Region &R, const Regions &All) {
  return R.IsPartial || any_of(make_second_range(R.Exits), [&](unsigned Next) {
           return All[Next].IsPartial;
         });
}

Type *weft::getKeptType(Type *Ty) {
  if (!Ty->isIntegerTy())
    return Ty;
  return IntegerType::get(
      Ty->getContext(),
      std::max<unsigned>(8, PowerOf2Ceil(Ty->getIntegerBitWidth())));
}

namespace {
class Outliner {
public:
  Outliner(Function &Kernel, const Regions &All, unsigned Index,
           const ContextPlan &Plan, const ContextMemory &Memory)
      : Kernel(Kernel), All(All), Index(Index), R(All[Index]), Plan(Plan),
        Memory(Memory), Assumed(getVariant(Kernel)), B(Kernel.getContext()) {}
  OutlinedRegion run();

private:
  bool defines(const Instruction *I) const {
    return R.Blocks.contains(const_cast<BasicBlock *>(I->getParent()));
  }
  Home getHome(Instruction *I) const {
    assert(Plan.Homes.contains(I) &&
           "a value crosses a barrier without a home");
    return Plan.Homes.find(I)->second;
  }
  void createFunction();
  Value *getElement(GlobalVariable *Array);
  Value *restore(Value *V);
  void emitPrologue();
  void emitYield(unsigned Next);
  void copyBlocks();
  void resolveOperands();
  void dropRedundantStores();

  Function &Kernel;
  const Regions &All;
  unsigned Index;
  const Region &R;
  const ContextPlan &Plan;
  const ContextMemory &Memory;
  Variant Assumed;
  IRBuilder<> B;

  OutlinedRegion Result;
  DenseMap<AllocaInst *, Argument *> Reads, Commits;
  /// Where values from earlier regions are brought back.
  BasicBlock *Prologue = nullptr;
  Value *Item = nullptr;
  DenseMap<Value *, Value *> Restored;
  ValueToValueMapTy Copies;
  SmallVector<StoreInst *> Stores;
};
} // namespace

void Outliner::createFunction() {
  for (Instruction *I : Plan.Kept[Index])
    if (AllocaInst *Scalar = Memory.Scalars.lookup(I))
      Result.Reads.push_back(Scalar);
  SmallSetVector<AllocaInst *, 8> Written;
  for (unsigned Next : make_second_range(R.Exits))
    for (Instruction *I : Plan.Kept[Next])
      if (AllocaInst *Scalar = Memory.Scalars.lookup(I); Scalar && defines(I))
        Written.insert(Scalar);
  if (R.Exits.size() + R.Returns > 1 && !yieldsPerItem(R, All))
    Written.insert(Memory.Next);
  Result.Commits.assign(Written.begin(), Written.end());

  auto Params = to_vector(Kernel.getFunctionType()->params());
  for (AllocaInst *Scalar : Result.Reads)
    Params.push_back(Scalar->getAllocatedType());
  Params.append(Written.size(), B.getPtrTy());
  Function *F = Result.Body = Function::Create(
      FunctionType::get(B.getVoidTy(), Params, /*isVarArg=*/false),
      GlobalValue::InternalLinkage, Kernel.getName() + ".region" + Twine(Index),
      Kernel.getParent());
  F->setAttributes(Kernel.getAttributes());
  makeRegion(*F, Index);

  Argument *Param = F->arg_begin();
  for (Argument &Arg : Kernel.args()) {
    Param->setName(Arg.getName());
    Copies[&Arg] = Restored[&Arg] = Param++;
  }
  // Each change to an attribute makes a new list of them all, which is kept.
  auto Attrs = map_to_vector(
      Kernel.args(), [](const Argument &Arg) { return Arg.getAttributes(); });
  for (auto [Scalars, Params] :
       {std::pair(&Result.Reads, &Reads), {&Result.Commits, &Commits}}) {
    if (Scalars->empty())
      continue;
    makeContextParam(*Param, /*IsCommit=*/Params == &Commits);
    Attrs.append(Scalars->size(), Param->getAttributes());
    for (AllocaInst *Scalar : *Scalars) {
      Param->setName(Scalar->getName());
      (*Params)[Scalar] = Param++;
    }
  }
  F->setAttributes(AttributeList::get(
      B.getContext(), F->getAttributes().getFnAttrs(), AttributeSet(), Attrs));
}

Value *Outliner::getElement(GlobalVariable *Array) {
  return B.CreateInBoundsGEP(Array->getValueType()->getArrayElementType(),
                             Array, Item);
}

/// The value that \p V had at the barrier.
Value *Outliner::restore(Value *V) {
  if (!isa<Instruction, Argument>(V))
    return V;
  if (Value *Known = Restored.lookup(V))
    return Known;
  auto *I = cast<Instruction>(V);
  Home At = getHome(I);
  if (At.Where == Home::Uniform)
    return Reads.at(Memory.Scalars.at(I));

  if (At.Where == Home::PerItem) {
    B.SetInsertPoint(Prologue->getTerminator());
    Value *Kept =
        B.CreateLoad(getKeptType(I->getType()),
                     getElement(Memory.Arrays[At.Array]), I->getName());
    return Restored[I] = B.CreateTruncOrBitCast(Kept, I->getType());
  }
  Instruction *Copy = I->clone();
  for (Use &U : Copy->operands())
    U = restore(U);
  Copy->insertBefore(isa<AllocaInst>(I)
                         ? Result.Body->front().begin()
                         : Prologue->getTerminator()->getIterator());
  Copy->setName(I->getName());
  return Restored[I] = Copy;
}

void Outliner::emitPrologue() {
  auto CreateBlock = [&](const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name, Result.Body);
  };
  B.SetInsertPoint(Prologue = CreateBlock("restore"));
  Item = B.CreateZExt(createLinearIndex(B, Assumed), B.getInt64Ty(), "item",
                      /*IsNonNeg=*/true);
  if (!R.IsPartial)
    return;
  Value *WaitsAt = B.CreateLoad(B.getInt32Ty(), getElement(Memory.Waiting));
  BasicBlock *Elsewhere = CreateBlock("elsewhere");
  Prologue = CreateBlock("here");
  B.CreateCondBr(B.CreateICmpEQ(WaitsAt, B.getInt32(Index)), Prologue,
                 Elsewhere);
  ReturnInst::Create(B.getContext(), Elsewhere);
}

/// Leaves the kernel's own values as operands, for resolveOperands.
void Outliner::emitYield(unsigned Next) {
  if (Next < All.size())
    for (Instruction *I : Plan.Kept[Next]) {
      if (!defines(I))
        continue;
      Home At = getHome(I);
      if (At.Where == Home::Uniform) {
        B.CreateStore(I, Commits.at(Memory.Scalars.at(I)));
        continue;
      }
      Value *Kept = B.CreateZExtOrBitCast(I, getKeptType(I->getType()));
      Stores.push_back(
          B.CreateStore(Kept, getElement(Memory.Arrays[At.Array])));
    }
  if (yieldsPerItem(R, All))
    B.CreateStore(B.getInt32(Next), getElement(Memory.Waiting));
  else if (Argument *Commit = Commits.lookup(Memory.Next))
    B.CreateStore(B.getInt32(Next), Commit);
  B.CreateRetVoid();
}

void Outliner::copyBlocks() {
  for (BasicBlock *BB : R.Blocks) {
    BasicBlock *Copy = CloneBasicBlock(BB, Copies, "", Result.Body);
    Copies[BB] = Copy;
    for (PHINode &Phi : Copy->phis())
      Phi.removeIncomingValueIf(
          [&](unsigned Edge) {
            return !R.Blocks.contains(Phi.getIncomingBlock(Edge));
          },
          /*DeletePHIIfEmpty=*/false);
    auto Exit = R.Exits.find(BB);
    if (Exit == R.Exits.end() && !succ_empty(BB))
      continue;
    B.SetCurrentDebugLocation(Copy->getTerminator()->getDebugLoc());
    Copy->getTerminator()->eraseFromParent();
    if (Exit != R.Exits.end())
      Copy->back().eraseFromParent();
    B.SetInsertPoint(Copy);
    emitYield(Exit == R.Exits.end() ? All.size() : Exit->second);
  }

  for (BasicBlock *BB : R.Blocks) {
    auto *Copy = cast<BasicBlock>(Copies[BB]);
    for (Use &U : Copy->getTerminator()->operands())
      if (isa<BasicBlock>(U))
        U = Copies[U];
    for (PHINode &Phi : Copy->phis())
      for (auto [Edge, From] : enumerate(Phi.blocks()))
        Phi.setIncomingBlock(Edge, cast<BasicBlock>(Copies[From]));
  }
  BranchInst::Create(cast<BasicBlock>(Copies[&R.getEntry()]), Prologue);
}

/// A use takes the copy of its definition, or the value from before the
/// barrier. Round a loop it can be either.
void Outliner::resolveOperands() {
  MapVector<Instruction *, SmallVector<Use *>> Uses;
  for (BasicBlock *BB : R.Blocks)
    for (Instruction &I : *cast<BasicBlock>(Copies[BB]))
      for (Use &U : I.operands()) {
        auto *Def = dyn_cast<Instruction>(U);
        if (Def && Def->getFunction() == &Kernel)
          Uses[Def].push_back(&U);
        else if (isa<Argument>(U) && cast<Argument>(U)->getParent() == &Kernel)
          U = Copies[U];
      }

  DominatorTree DT(*Result.Body);
  for (auto &[Def, OfDef] : Uses) {
    auto *Copy = defines(Def) ? cast<Instruction>(Copies[Def]) : nullptr;
    std::optional<SSAUpdater> Either;
    for (Use *U : OfDef) {
      if (!Copy || DT.dominates(Copy, *U)) {
        U->set(Copy ? Copy : restore(Def));
        continue;
      }
      if (!Either) {
        Either.emplace().Initialize(Def->getType(), Def->getName());
        Either->AddAvailableValue(Prologue, restore(Def));
        Either->AddAvailableValue(Copy->getParent(), Copy);
      }
      Either->RewriteUse(*U);
    }
  }
}

void Outliner::dropRedundantStores() {
  for (StoreInst *Store : Stores) {
    Value *Stored = Store->getValueOperand();
    while (isa<PHINode>(Stored) && cast<PHINode>(Stored)->getNumOperands() == 1)
      Stored = cast<PHINode>(Stored)->getOperand(0);
    auto *Load = dyn_cast<LoadInst>(Stored);
    if (Load && Load->getParent() == Prologue &&
        getUnderlyingObject(Load->getPointerOperand()) ==
            getUnderlyingObject(Store->getPointerOperand()))
      Store->eraseFromParent();
  }
}

OutlinedRegion Outliner::run() {
  if (R.Barrier)
    Result.Start = R.Barrier->getDebugLoc();
  else if (DISubprogram *Source = Kernel.getSubprogram())
    Result.Start =
        DILocation::get(B.getContext(), Source->getLine(), 0, Source);
  createFunction();
  emitPrologue();
  copyBlocks();
  resolveOperands();
  dropRedundantStores();
  // Anywhere else, an alloca would take more stack for every item.
  BasicBlock &Top = Result.Body->front();
  for (Instruction &I :
       make_early_inc_range(*cast<BasicBlock>(Copies[&R.getEntry()])))
    if (isa<AllocaInst>(I))
      I.moveBefore(Top.begin());
  for (BasicBlock &BB : *Result.Body)
    for (Instruction &I : BB)
      for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
        for (Value *V : to_vector(Record.location_ops())) {
          if (Value *Copy = Copies.lookup(V))
            Record.replaceVariableLocationOp(V, Copy, /*AllowEmpty=*/true);
          else if (auto *Def = dyn_cast<Instruction>(V);
                   Def && Def->getFunction() == &Kernel)
            Record.setKillLocation();
        }
  return Result;
}

OutlinedRegion weft::outlineRegion(Function &Kernel, const Regions &All,
                                   unsigned Index, const ContextPlan &Plan,
                                   const ContextMemory &Memory) {
  return Outliner(Kernel, All, Index, Plan, Memory).run();
}
