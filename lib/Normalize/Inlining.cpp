//===- Inlining.cpp - Brings markers and small callees into kernels -------===//
//
// A call that stays is run once for each lane, so it pays to inline nearly
// everything. The exception is a call tree that grows exponentially. Inlining
// runs top-down, which copies only code that ends up in a kernel, and folds
// constant arguments on the way.
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "weft/Analysis/Waiting.h"
#include "weft/IR/Kernel.h"
#include "weft/IR/Markers.h"
#include "weft/Normalize/Stages.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// The instructions that a kernel may gain by choice, beyond the module's size.
static constexpr uint64_t Budget = 60'000;
/// The private memory that it may gain. Calls that stay use theirs in turn.
static constexpr uint64_t ByteBudget = 4 << 20;
/// The instructions that a kernel may reach by the inlining that it must have.
static constexpr uint64_t Limit = 2'000'000;
/// What is inlined into other functions, with all that it calls. These are
/// sizes before optimization, which leaves far less of C++'s temporaries.
static constexpr uint64_t SmallCallee = 1000, SmallCalleeBytes = 1024;
/// The stack that such a function may gain. It may be recursive.
static constexpr uint64_t MaxGainedBytes = 8 << 10;

namespace {

/// The size of a function once its calls are inlined.
struct ExpandedSize {
  /// Only those that must be.
  uint64_t Least = 0;
  /// All that can be.
  uint64_t Most = 0;
  /// The private memory of all that can be.
  uint64_t Bytes = 0;
};

class Inliner {
public:
  Inliner(Module &M, bool Optimize);
  void run(Function &Kernel);
  void inlineIntoCallees(Module &M);

private:
  void measure(Function &F);
  bool canInline(const Function *F) const;

  bool Optimize;
  uint64_t ModuleSize;
  FunctionSet Mandatory;
  FrameSizes Frames;
  DenseMap<const Function *, ExpandedSize> Sizes;
};

} // namespace

static void addUsers(Value &V, FunctionSet &Functions) {
  for (User *U : V.users()) {
    if (auto *I = dyn_cast<Instruction>(U))
      Functions.insert(I->getFunction());
    else if (!isa<GlobalValue>(U))
      addUsers(*U, Functions);
  }
}

/// The functions that mean something only as part of a kernel.
static FunctionSet findMandatory(Module &M) {
  FunctionSet Functions;
  for (Function &F : M)
    if (getMarker(F))
      addUsers(F, Functions);
  for (GlobalVariable &GV : M.globals())
    if (isLocalVariable(&GV))
      addUsers(GV, Functions);
  addCallers(Functions);
  return Functions;
}

/// The functions that work as calls, but not quite as on a GPU. Only in a
/// kernel can a loop give way to the item that it waits for, a thread end
/// without a trap, or `volatile` keep a warp in lock step.
static FunctionSet findBetterInlined(Module &M) {
  FunctionSet Functions = findFunctionsWithSpinLoops(M);
  if (Function *Exit = M.getFunction("llvm.nvvm.exit"))
    addUsers(*Exit, Functions);
  if (any_of(getKernels(M), [](Function *Kernel) {
        return getSignature(*Kernel).LockStepVolatile;
      }))
    for (Function &F : M)
      if (any_of(instructions(F),
                 [](Instruction &I) { return I.isVolatile(); }))
        Functions.insert(&F);
  addCallers(Functions);
  return Functions;
}

Inliner::Inliner(Module &M, bool Optimize)
    : Optimize(Optimize), ModuleSize(M.getInstructionCount()),
      Mandatory(findMandatory(M)), Frames(M) {
  for (Function *F : Mandatory)
    if (!isKernel(*F) && (Frames.isRecursive(*F) || F->hasAddressTaken()))
      reportError(*F,
                  "'" + getSourceName(*F) + "' is " +
                      (Frames.isRecursive(*F) ? "recursive"
                                              : "called through a pointer") +
                      ", so it cannot use thread ids, barriers, warp "
                      "operations or shared variables");

  FunctionSet Wanted = findBetterInlined(M);
  for (Function *F : Frames.getBottomUp()) {
    if (Wanted.contains(F) && canInline(F))
      Mandatory.insert(F);
    measure(*F);
  }
}

bool Inliner::canInline(const Function *F) const {
  return F && !F->isDeclaration() && !Frames.isRecursive(*F) &&
         !F->hasFnAttribute(Attribute::NoInline);
}

/// Needs the sizes of the callees.
void Inliner::measure(Function &F) {
  uint64_t Own = F.getInstructionCount();
  ExpandedSize Size = {Own, Own, FrameSizes::getOwnBytes(F)};
  for (CallBase *Call : findCalls(F)) {
    Function *Callee = Call->getCalledFunction();
    if (Mandatory.contains(Callee))
      Size.Least = SaturatingAdd(Size.Least, Sizes.lookup(Callee).Least);
    if (!canInline(Callee))
      continue;
    Size.Most = SaturatingAdd(Size.Most, Sizes.lookup(Callee).Most);
    Size.Bytes = SaturatingAdd(Size.Bytes, Sizes.lookup(Callee).Bytes);
  }
  Sizes[&F] = Size;
}

void Inliner::run(Function &Kernel) {
  if (Sizes.lookup(&Kernel).Least > Limit)
    return reportError(
        Kernel, "inlining the functions that use work-item functions or "
                "barriers, or that wait, would make this kernel larger than " +
                    Twine(Limit) + " instructions");
  // The only call of a function moves its code, and adds none.
  SmallVector<CallBase *> Optional =
      inlineCalls(findCalls(Kernel), [&](Function *F) {
        return Mandatory.contains(F) ||
               (Optimize && canInline(F) && F->hasOneUse());
      });
  for (CallBase *Call : Optional)
    if (Function *Callee = Call->getCalledFunction();
        Mandatory.contains(Callee))
      return reportError(*Call,
                         "cannot inline '" + getSourceName(*Callee) + "'");
  // A debugger could not step into a function that has no lines.
  auto IsWanted = [&](Function *F) {
    return canInline(F) &&
           (Optimize || (Kernel.getSubprogram() && !F->getSubprogram()));
  };

  // The smallest callees first, so that one huge tree cannot crowd them out.
  SmallVector<std::pair<uint64_t, size_t>> BySize;
  for (auto [Index, Call] : enumerate(Optional))
    if (Function *Callee = Call->getCalledFunction(); IsWanted(Callee))
      BySize.emplace_back(Sizes.lookup(Callee).Most, Index);
  sort(BySize);
  SmallVector<CallBase *> Chosen(Optional.size());
  uint64_t Remaining = Budget + ModuleSize, RemainingBytes = ByteBudget;
  for (auto [Size, Index] : BySize) {
    uint64_t Bytes = Sizes.lookup(Optional[Index]->getCalledFunction()).Bytes;
    if (Size > Remaining || Bytes > RemainingBytes)
      continue;
    Remaining -= Size;
    RemainingBytes -= Bytes;
    Chosen[Optional.size() - 1 - Index] = Optional[Index];
  }
  erase(Chosen, nullptr);
  inlineCalls(Chosen, IsWanted);
}

/// A virtual or recursive function stays one, and so does what is over the
/// budget. Each gets its small helpers, as any C++ compiler would give it.
void Inliner::inlineIntoCallees(Module &M) {
  auto IsSmall = [&](Function *F) {
    return canInline(F) && Sizes.lookup(F).Most <= SmallCallee &&
           Sizes.lookup(F).Bytes <= SmallCalleeBytes;
  };
  uint64_t Remaining = Budget + ModuleSize;
  for (Function &F : M) {
    if (isKernel(F) || F.hasFnAttribute(Attribute::Cold))
      continue;
    SmallVector<CallBase *> Chosen;
    uint64_t Bytes = 0;
    for (CallBase *Call : findCalls(F)) {
      ExpandedSize Size = Sizes.lookup(Call->getCalledFunction());
      if (!IsSmall(Call->getCalledFunction()) || Size.Most > Remaining ||
          Bytes + Size.Bytes > MaxGainedBytes)
        continue;
      Remaining -= Size.Most;
      Bytes += Size.Bytes;
      Chosen.push_back(Call);
    }
    inlineCalls(Chosen, IsSmall);
  }
}

/// Clang makes every function and call convergent, in case it has a barrier.
/// Those that are left have none.
static void dropConvergence(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (!isKernel(F))
      F.setNotConvergent();
    for (CallBase *Call : findCalls(F))
      Call->setNotConvergent();
  }
}

void weft::inlineIntoKernels(Module &M, bool Optimize) {
  Inliner Inliner(M, Optimize);
  for (Function *Kernel : getKernels(M))
    Inliner.run(*Kernel);
  if (hasErrors(M))
    return;
  eraseUnreachable(M);
  if (Optimize) {
    Inliner.inlineIntoCallees(M);
    eraseUnreachable(M);
  }
  dropConvergence(M);
}
