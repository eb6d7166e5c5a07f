//===- PassedIds.cpp - Thread ids for functions that stay calls -----------===//
//
// Only a kernel knows its thread's ids, so a function that reads one is
// inlined. A virtual or recursive function cannot be:
//
//   __device__ float Ball::jitter() const override { return r[threadIdx.x]; }
//
// It gets a last parameter, the address of a table that its caller fills.
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "weft/IR/Kernel.h"
#include "weft/IR/Markers.h"
#include "weft/Normalize/CUDA.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// A marker and its dimension, or 0.
using Id = std::pair<Marker, unsigned>;

static std::optional<Id> getId(const Instruction &I) {
  std::optional<Marker> Kind = getCalledMarker(&I);
  if (Kind && hasDimension(*Kind))
    return Id(*Kind, getDimension(cast<CallBase>(I)));
  if (Kind == Marker::LocalLinearId)
    return Id(*Kind, 0);
  return std::nullopt;
}

static bool callsPointer(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->isIndirectCall() && !Call->getFunctionType()->isVarArg();
}

static bool isPointedTo(const Function *F) {
  return !isKernel(*F) && F->hasAddressTaken();
}

static FunctionType *withTable(FunctionType *Ty) {
  SmallVector<Type *> Params(Ty->params());
  Params.push_back(PointerType::get(Ty->getContext(), 0));
  return FunctionType::get(Ty->getReturnType(), Params, /*isVarArg=*/false);
}

static Function *addTableParameter(Function &Old) {
  Function *New =
      Function::Create(withTable(Old.getFunctionType()), Old.getLinkage(), 0);
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->setMemoryEffects(MemoryEffects::unknown());
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  New->splice(New->begin(), &Old);
  for (auto [OldArg, NewArg] : zip_first(Old.args(), New->args())) {
    NewArg.takeName(&OldArg);
    OldArg.replaceAllUsesWith(&NewArg);
  }
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
  return New;
}

static void passTable(CallInst &Call, Value *Table) {
  SmallVector<Value *> Args(Call.args());
  Args.push_back(Table);
  CallInst *New =
      CallInst::Create(withTable(Call.getFunctionType()),
                       Call.getCalledOperand(), Args, "", Call.getIterator());
  New->setAttributes(Call.getAttributes());
  New->removeFnAttr(Attribute::Memory);
  New->copyMetadata(Call);
  Call.replaceAllUsesWith(New);
  Call.eraseFromParent();
}

static Value *createTable(Function &F, ArrayRef<Id> Ids) {
  IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
  Value *Table = B.CreateAlloca(ArrayType::get(B.getInt64Ty(), Ids.size()));
  B.SetInsertPoint(F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (auto [Index, Entry] : enumerate(Ids))
    B.CreateStore(hasDimension(Entry.first)
                      ? createMarker(B, Entry.first, Entry.second)
                      : createMarker(B, Entry.first),
                  B.CreateConstInBoundsGEP1_64(B.getInt64Ty(), Table, Index));
  return Table;
}

void weft::passThreadIds(Module &M) {
  auto ReadsId = [](Instruction &I) { return getId(I).has_value(); };
  FunctionSet Readers;
  for (Function &F : M)
    if (any_of(instructions(F), ReadsId))
      Readers.insert(&F);
  addCallers(Readers);
  // Any pointer may lead to any function, so all of them get the parameter.
  bool ThroughPointers = any_of(Readers, isPointedTo);
  if (ThroughPointers) {
    for (Function &F : M)
      if (any_of(instructions(F), callsPointer))
        Readers.insert(&F);
    addCallers(Readers);
  }
  FrameSizes Frames(M);
  FunctionSet Kept;
  for (Function *F : Frames.getBottomUp())
    if (!F->isVarArg() && ((ThroughPointers && isPointedTo(F)) ||
                           (Readers.contains(F) && Frames.isRecursive(*F))))
      Kept.insert(F);
  if (Kept.empty())
    return;

  for (Function *F : Kept)
    inlineCalls(findCalls(*F), [&](Function *Callee) {
      return Readers.contains(Callee) && !Kept.contains(Callee);
    });
  SmallVector<CallInst *> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (Kept.contains(getDefinedCallee(I)) ||
          (ThroughPointers && callsPointer(I)))
        if (auto *Call = dyn_cast<CallInst>(&I))
          Calls.push_back(Call);

  SmallSetVector<Id, 4> Ids;
  DenseMap<Function *, Value *> Tables;
  for (Function *Old : Kept) {
    Function *F = addTableParameter(*Old);
    Value *Table = Tables[F] = F->getArg(F->arg_size() - 1);
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (std::optional<Id> Read = getId(I)) {
        Ids.insert(*Read);
        IRBuilder<> B(&I);
        Value *Entry = B.CreateConstInBoundsGEP1_64(
            B.getInt64Ty(), Table, find(Ids, *Read) - Ids.begin());
        I.replaceAllUsesWith(B.CreateLoad(I.getType(), Entry));
        I.eraseFromParent();
      }
  }
  for (CallInst *Call : Calls) {
    Value *&Table = Tables[Call->getFunction()];
    if (!Table)
      Table = createTable(*Call->getFunction(), Ids.getArrayRef());
    passTable(*Call, Table);
  }
  eraseUnreachable(M);
}
