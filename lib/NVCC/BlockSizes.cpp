//===- BlockSizes.cpp - The block sizes that a program launches -----------===//

#include "BlockSizes.h"
#include "weft/Target/Optimizer.h"
#include "llvm/ADT/BreadthFirstIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

static constexpr StringLiteral PushName = "weft_cuda_push_configuration";

static bool isStub(const Value *V) {
  return isa<Function>(V) && V->getName().contains("__device_stub__");
}

/// The stub that \p I calls, or that it is the inlined body of.
static Function *findLaunchedStub(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee)
    return nullptr;
  Value *Stub =
      Callee->getName() == "cudaLaunchKernel" ? Call->getArgOperand(0) : Callee;
  return isStub(Stub) ? cast<Function>(Stub) : nullptr;
}

/// The launch that \p Push configures is the nearest one after it.
static Function *findNextLaunch(Instruction &Push) {
  for (BasicBlock *Block : breadth_first(Push.getParent()))
    for (Instruction &I : make_range(
             Block == Push.getParent() ? Push.getIterator() : Block->begin(),
             Block->end()))
      if (Function *Stub = findLaunchedStub(I))
        return Stub;
  return nullptr;
}

/// Some of the constants that \p Start may be: those that it is chosen from,
/// that callers pass, or that a variable is given.
static SmallSetVector<unsigned, 4> findConstants(Value *Start) {
  constexpr size_t MaxSteps = 32;
  SmallSetVector<unsigned, 4> Constants;
  SmallSetVector<Value *, 8> Sources;
  Sources.insert(Start);
  for (size_t Next = 0; Next != std::min(Sources.size(), MaxSteps); ++Next) {
    Value *V = Sources[Next];
    if (auto *Known = dyn_cast<ConstantInt>(V)) {
      Constants.insert(Known->getLimitedValue(~0u));
    } else if (auto *Select = dyn_cast<SelectInst>(V)) {
      Sources.insert_range(drop_begin(Select->operands()));
    } else if (isa<PHINode, MinMaxIntrinsic, ZExtInst, SExtInst, TruncInst>(
                   V)) {
      Sources.insert_range(cast<User>(V)->operands());
    } else if (auto *Load = dyn_cast<LoadInst>(V)) {
      Value *Variable = Load->getPointerOperand();
      if (auto *GV = dyn_cast<GlobalVariable>(Variable);
          GV && GV->hasInitializer())
        Sources.insert(GV->getInitializer());
      if (isa<GlobalVariable, AllocaInst>(Variable))
        for (User *U : Variable->users())
          if (auto *Store = dyn_cast<StoreInst>(U))
            Sources.insert(Store->getValueOperand());
    } else if (auto *Arg = dyn_cast<Argument>(V)) {
      for (User *U : Arg->getParent()->users())
        if (auto *Call = dyn_cast<CallBase>(U);
            Call && Call->getCalledFunction() == Arg->getParent())
          Sources.insert(Call->getArgOperand(Arg->getArgNo()));
    }
  }
  return Constants;
}

/// Brings constants to the launches in code that was built without -O.
static void simplify(Module &M) {
  for (Function &F : M) {
    F.removeFnAttr(Attribute::OptimizeNone);
    if (!isStub(&F))
      F.removeFnAttr(Attribute::NoInline);
  }
  Optimizer(nullptr).run(
      M, "function(sroa),cgscc(inline,function(sroa,early-cse<memssa>)),"
         "globalopt,ipsccp,function(instcombine<no-verify-fixpoint>,gvn)");
}

static std::vector<KnownLaunch> findInSimplified(const Module &Host) {
  std::vector<KnownLaunch> Launches;
  for (User *U : Host.getFunction(PushName)->users()) {
    auto *Push = dyn_cast<CallBase>(U);
    Function *Stub = Push ? findNextLaunch(*Push) : nullptr;
    if (!Stub)
      continue;
    for (unsigned X : findConstants(Push->getArgOperand(0)))
      for (unsigned Y : findConstants(Push->getArgOperand(1)))
        for (unsigned Z : findConstants(Push->getArgOperand(2)))
          if (uint64_t Threads =
                  SaturatingMultiply<uint64_t>(uint64_t(X) * Y, Z);
              Threads >= 1 && Threads <= WEFT_MAX_GROUP_ITEMS)
            Launches.push_back({Stub->getName().str(), {X, Y, Z}});
  }
  return Launches;
}

std::vector<KnownLaunch> nvcc::findKnownLaunches(const Module &Host) {
  if (!Host.getFunction(PushName))
    return {};
  if (none_of(Host, [](const Function &F) { return F.hasOptNone(); }))
    return findInSimplified(Host);
  std::unique_ptr<Module> Copy = CloneModule(Host);
  simplify(*Copy);
  return Copy->getFunction(PushName) ? findInSimplified(*Copy)
                                     : std::vector<KnownLaunch>();
}
