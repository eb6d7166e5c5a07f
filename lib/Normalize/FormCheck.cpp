//===- FormCheck.cpp - Reports what the kernel form has no place for ------===//

#include "Calls.h"
#include "weft/IR/Images.h"
#include "weft/IR/Kernel.h"
#include "weft/IR/Markers.h"
#include "weft/Normalize/Stages.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

static bool isProvided(const GlobalValue &GV, bool ForGPU) {
  const auto *F = dyn_cast<Function>(&GV);
  if (!F)
    return isLocalVariable(&GV);
  // The GPU's builtins use NVVM's own arithmetic.
  if (F->isTargetIntrinsic())
    return ForGPU && F->getName().starts_with("llvm.nvvm.") &&
           F->doesNotAccessMemory() && F->arg_size() != 0;
  // Clang's front end calls the sanitizer, whose library the program links.
  // CUDA's traps and assertions end the kernel through weft-nvcc's runtime.
  if (F->getName().starts_with("__ubsan_handle_") ||
      F->getName() == "weft_cuda_fail")
    return !ForGPU;
  return F->isIntrinsic() || getMarker(*F) || isImageAccess(*F) ||
         is_contained({"printf", "malloc", "free"}, F->getName());
}

static std::string describeUndefined(const GlobalValue &GV) {
  std::string Name = getSourceName(GV);
  const auto *F = dyn_cast<Function>(&GV);
  if (!F)
    return "undefined variable '" + Name + "'";
  if (F->isIntrinsic())
    return "the intrinsic '" + Name + "' is not supported";
  if (StringRef(Name).starts_with("__") && StringRef(Name).contains("_pipe"))
    return "pipes are not supported";
  if (StringRef(Name).starts_with("__enqueue_kernel"))
    return "device-side enqueue is not supported";
  if (StringRef Math = Name; Math.consume_front("__nv_"))
    return ("the math function '" + Math + "' is not supported").str();
  return "undefined function '" + Name + "'";
}

/// Finds an instruction that uses \p V, perhaps through a variable that holds
/// it.
static const Instruction *findUse(const Value &V,
                                  SmallPtrSetImpl<const Value *> &Seen) {
  const Instruction *First = nullptr;
  // The list starts with the newest use.
  for (const User *U : V.users()) {
    const auto *I = dyn_cast<Instruction>(U);
    if (I || (Seen.insert(U).second && (I = findUse(*U, Seen))))
      First = I;
  }
  return First;
}

static void checkInstruction(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I); Call && Call->isInlineAsm())
    reportError(I, "inline assembly, such as PTX, is not supported");
  else if (const auto *Slot = dyn_cast<AllocaInst>(&I);
           Slot && !isa<ConstantInt>(Slot->getArraySize()))
    reportError(I, "arrays of variable length are not supported");
  else if (isa<IndirectBrInst>(I))
    reportError(I, "a computed goto is not supported");
  else if (isa<InvokeInst>(I))
    reportError(I, "exceptions are not supported");
}

void weft::checkKernelForm(Module &M, bool ForGPU) {
  StringSet<> Reported;
  for (GlobalValue &GV : M.global_values()) {
    if (!GV.isDeclaration() || isProvided(GV, ForGPU))
      continue;
    SmallPtrSet<const Value *, 8> Seen;
    std::string Message = describeUndefined(GV);
    if (const Instruction *Use = findUse(GV, Seen);
        Use && Reported.insert(Message).second)
      reportError(*Use, Message);
  }
  for (Function &F : M)
    for_each(instructions(F), checkInstruction);
}
