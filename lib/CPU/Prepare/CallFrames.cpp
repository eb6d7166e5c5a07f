//===- CallFrames.cpp - Large variables of functions, in the arena --------===//
//
// A function that is not inlined has its variables on the thread's stack, which
// is far smaller than an item's private memory may be. So one that needs much
// of it gets a parameter that points at free memory, takes what it needs from
// there, and passes on the rest. Such calls run one at a time and never give
// way to another item, so one stack in the arena serves the whole box.
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/CallTree.h"
#include "weft/CPU/Prepare/Arena.h"
#include "weft/CPU/Prepare/Passes.h"
#include "weft/Transforms/Retype.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// What a function may take that has to stay on the stack, since it is
/// recursive or is called through a pointer. No GPU has more for a thread.
static constexpr uint64_t MaxFixedBytes = 512 << 10;

static Argument *getFreeMemory(Function &F) {
  return F.getArg(F.arg_size() - 1);
}

/// The code generator would copy a struct argument onto the stack.
static void copyStructsInside(Function &F) {
  IRBuilder<> B(&F.front().front());
  for (Argument &Param : F.args()) {
    if (!Param.hasByValAttr())
      continue;
    AllocaInst *Copy = B.CreateAlloca(Param.getParamByValType());
    Copy->setAlignment(
        std::max(Copy->getAlign(), Param.getParamAlign().valueOrOne()));
    Param.replaceAllUsesWith(Copy);
    B.CreateMemCpy(Copy, Copy->getAlign(), &Param, Align(1),
                   *Copy->getAllocationSize(F.getDataLayout()));
    for (Attribute::AttrKind Kind : {Attribute::ByVal, Attribute::Alignment}) {
      Param.removeAttr(Kind);
      for (User *Call : F.users())
        cast<CallBase>(Call)->removeParamAttr(Param.getArgNo(), Kind);
    }
  }
}

static Function *addParameter(Function &F) {
  copyStructsInside(F);
  auto Params = to_vector(F.getFunctionType()->params());
  Params.push_back(PointerType::get(F.getContext(), 0));
  Function *New = retype(
      F, FunctionType::get(F.getReturnType(), Params, /*isVarArg=*/false));
  // Its accesses to its own variables are now effects like any others.
  New->setMemoryEffects(MemoryEffects::unknown());
  getFreeMemory(*New)->setName("free");
  return New;
}

/// Returns the bytes that the variables of \p F take, and their alignment.
static std::pair<uint64_t, Align> moveVariables(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (I.isLifetimeStartOrEnd())
      I.eraseFromParent();
  uint64_t End = 0;
  Align Alignment;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I)) {
      IRBuilder<> B(Alloca);
      Alignment = std::max(Alignment, Alloca->getAlign());
      End = alignTo(End, Alloca->getAlign());
      Alloca->replaceAllUsesWith(B.CreateInBoundsPtrAdd(
          getFreeMemory(F), B.getInt64(End), Alloca->getName()));
      End += *Alloca->getAllocationSize(F.getDataLayout());
      Alloca->eraseFromParent();
    }
  return {End, Alignment};
}

namespace {
/// The free memory that a function needs, for itself and its callees.
struct Need {
  uint64_t Bytes = 0;
  Align Alignment;
};
using Needs = DenseMap<const Value *, Need>;
} // namespace

/// The calls in \p F that lack their new argument, and the most that any needs.
static std::pair<SmallVector<CallInst *>, Need> findCalls(Function &F,
                                                          const Needs &Moved) {
  SmallVector<CallInst *> Calls;
  Need Most;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Moved.contains(Call->getCalledOperand())) {
      Calls.push_back(Call);
      auto [Bytes, Alignment] = Moved.at(Call->getCalledOperand());
      Most = {std::max(Most.Bytes, Bytes), std::max(Most.Alignment, Alignment)};
    }
  return {Calls, Most};
}

static void passFreeMemory(ArrayRef<CallInst *> Calls, Value *Free) {
  for (CallInst *Call : Calls) {
    auto *Callee = cast<Function>(Call->getCalledOperand());
    CallInst *New = copyCall(*Call, Callee->getFunctionType(), Free);
    New->removeFnAttr(Attribute::Memory);
    Call->replaceAllUsesWith(New);
    Call->eraseFromParent();
  }
}

static void moveFrame(Function &Old, Needs &Moved) {
  Function &F = *addParameter(Old);
  auto [Own, Alignment] = moveVariables(F);
  auto [Calls, Below] = findCalls(F, Moved);
  Own = alignTo(Own, Below.Alignment);
  IRBuilder<> B(&F.front().front());
  if (!Calls.empty())
    passFreeMemory(Calls,
                   B.CreateInBoundsPtrAdd(getFreeMemory(F), B.getInt64(Own)));
  Moved[&F] = {Own + Below.Bytes, std::max(Alignment, Below.Alignment)};
}

/// \p F is a kernel, or a function that has no free memory to pass on.
static void provideFreeMemory(Function &F, const Needs &Moved) {
  auto [Calls, Below] = findCalls(F, Moved);
  if (Calls.empty())
    return;
  Type *Ty = ArrayType::get(Type::getInt8Ty(F.getContext()), Below.Bytes);
  if (isKernel(F))
    return passFreeMemory(Calls, createStorage(*F.getParent(), Storage::PerBox,
                                               Ty, Below.Alignment, "stack"));
  passFreeMemory(Calls, new AllocaInst(Ty, 0, nullptr, Below.Alignment, "stack",
                                       F.front().begin()));
}

void weft::moveCallFrames(Module &M, const Lowering &) {
  FrameSizes Sizes(M);
  SmallVector<Function *> Movable, Fixed;
  for (Function *F : Sizes.getBottomUp()) {
    uint64_t Depth = Sizes.getDepth(*F);
    if (Depth <= MaxStackBytes)
      continue;
    bool CanMove = F->hasLocalLinkage() && !F->isVarArg() &&
                   !F->hasAddressTaken() && !Sizes.isRecursive(*F);
    (CanMove && !isKernel(*F) ? Movable : Fixed).push_back(F);
    if (!CanMove && !isKernel(*F) && Depth > MaxFixedBytes)
      return reportError(
          *F, "a function that is recursive or is called through a pointer "
              "may have at most " +
                  Twine(MaxFixedBytes >> 10) +
                  " KiB of variables, and this one has " + Twine(Depth) +
                  " bytes");
  }
  Needs Moved;
  for (Function *F : Movable)
    moveFrame(*F, Moved);
  for (Function *F : Fixed)
    provideFreeMemory(*F, Moved);
}
