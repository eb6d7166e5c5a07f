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

static SmallVector<CallBase *> findCallsOf(Function &F) {
  SmallVector<CallBase *> Calls;
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U);
        Call && Call->getCalledFunction() == &F)
      Calls.push_back(Call);
  return Calls;
}

/// The largest of the constants that \p Start is chosen from, or that a
/// variable is given. The others are mostly for small inputs, or are never
/// launched.
static std::optional<unsigned> guessConstant(Value *Start) {
  constexpr size_t MaxSteps = 32;
  std::optional<unsigned> Largest;
  SmallSetVector<Value *, 8> Sources;
  Sources.insert(Start);
  for (size_t Next = 0; Next != std::min(Sources.size(), MaxSteps); ++Next) {
    Value *V = Sources[Next];
    if (auto *Known = dyn_cast<ConstantInt>(V)) {
      if (Known->getValue().ule(WEFT_MAX_GROUP_ITEMS))
        Largest =
            std::max<unsigned>(Largest.value_or(0), Known->getZExtValue());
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
      for (CallBase *Call : findCallsOf(*Arg->getParent()))
        Sources.insert(Call->getArgOperand(Arg->getArgNo()));
    }
  }
  return Largest;
}

/// One block for \p Push, or one for each caller if they pass its sizes.
static SmallVector<Size3> findBlocks(CallBase &Push) {
  SmallVector<CallBase *> Callers;
  auto Sizes = make_range(Push.arg_begin(), Push.arg_begin() + 3);
  if (any_of(Sizes, IsaPred<Argument>))
    Callers = findCallsOf(*Push.getFunction());
  if (Callers.empty())
    Callers.push_back(nullptr);
  SmallVector<Size3> Blocks;
  for (CallBase *Caller : Callers) {
    Size3 Block = {};
    bool IsCertain = true;
    for (auto [Size, Operand] : zip(Block, Sizes)) {
      auto *Arg = Caller ? dyn_cast<Argument>(Operand) : nullptr;
      Value *Given = Arg ? Caller->getArgOperand(Arg->getArgNo()) : Operand;
      Size = guessConstant(Given).value_or(0);
      IsCertain &= isa<ConstantInt>(Given);
    }
    if (uint64_t Threads = uint64_t(Block[0]) * Block[1] * Block[2];
        Threads >= 1 && Threads <= WEFT_MAX_GROUP_ITEMS)
      Blocks.push_back(Block);
    if (!IsCertain)
      Blocks.emplace_back();
  }
  return Blocks;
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

/// Whether the program may launch \p Stub through a pointer.
static bool isPassedOn(const Function &Stub) {
  return any_of(Stub.uses(), [](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || Call->isCallee(&U))
      return !Call;
    // Clang's own code launches and registers it. The others only ask.
    StringRef Name = Call->getCalledOperand()->getName();
    return Name != "cudaLaunchKernel" && !Name.starts_with("__cudaRegister") &&
           !Name.starts_with("cudaFunc") && !Name.starts_with("cudaOccupancy");
  });
}

static std::vector<KnownLaunch> findInSimplified(const Module &Host) {
  std::vector<KnownLaunch> Launches;
  for (User *U : Host.getFunction(PushName)->users()) {
    auto *Push = dyn_cast<CallBase>(U);
    Function *Stub = Push ? findNextLaunch(*Push) : nullptr;
    if (!Stub)
      continue;
    for (const Size3 &Block : findBlocks(*Push))
      Launches.push_back({Stub->getName().str(), Block});
  }
  for (const Function &F : Host)
    if (isStub(&F) && isPassedOn(F))
      Launches.push_back({F.getName().str(), {}});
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
