//===- IndirectCalls.cpp - Where a call through a pointer can lead --------===//
//
// Later stages may see only one kernel's part of the program, and take such a
// call for the worst. Here the whole program is in sight, so the callee is one
// of the functions of the call's type whose address is taken.
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/KernelEffects.h"
#include "weft/Analysis/Waiting.h"
#include "weft/Normalize/Stages.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;
using namespace weft;

using CallsByType = MapVector<FunctionType *, SmallVector<CallBase *>>;

static bool isTargetOf(const Function &F, const CallsByType &Calls) {
  return Calls.contains(F.getFunctionType()) && F.hasAddressTaken();
}

/// Adds the functions that reach a member by name or through a pointer, and
/// returns the types of the pointers that can lead to one.
static SmallPtrSet<FunctionType *, 4> addAllCallers(FunctionSet &Functions,
                                                    CallsByType &Calls) {
  SmallPtrSet<FunctionType *, 4> Types;
  for (size_t Next = 0; Next != Functions.size();) {
    addCallers(Functions);
    for (size_t End = Functions.size(); Next != End; ++Next)
      if (Function *F = Functions[Next];
          isTargetOf(*F, Calls) && Types.insert(F->getFunctionType()).second)
        for (CallBase *Call : Calls[F->getFunctionType()])
          Functions.insert(Call->getFunction());
  }
  return Types;
}

void weft::resolveIndirectCalls(Module &M) {
  CallsByType Calls;
  FunctionSet Synchronizing;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isIndirectCall())
        Calls[Call->getFunctionType()].push_back(Call);
      else if (synchronizes(I))
        Synchronizing.insert(&F);
  if (Calls.empty())
    return;

  auto Unsafe = addAllCallers(Synchronizing, Calls);
  for (auto &[Type, OfType] : Calls)
    if (!Unsafe.contains(Type))
      for (CallBase *Call : OfType)
        Call->addFnAttr(Attribute::NoSync);

  // A loop can give way to other items only once it is inlined into a kernel.
  // So no new call may close a cycle, as a wrapper's call of itself would.
  FunctionSet Waiting = findFunctionsWithSpinLoops(M);
  addAllCallers(Waiting, Calls);
  for (Function *F : Waiting) {
    if (!isTargetOf(*F, Calls))
      continue;
    FunctionSet Callees = getCallTree(*F);
    for (CallBase *Call : Calls[F->getFunctionType()])
      if (!Callees.contains(Call->getFunction()) && isLegalToPromote(*Call, F))
        promoteCallWithIfThenElse(*Call, F);
  }
}
