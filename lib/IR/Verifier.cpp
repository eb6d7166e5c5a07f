//===- Verifier.cpp - Checks the kernel form ------------------------------===//

#include "weft/IR/Verifier.h"
#include "weft/IR/Members.h"
#include "weft/IR/Variant.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace weft;

static bool isFlat(const Type *Ty) {
  return !Ty->isPtrOrPtrVectorTy() || Ty->getPointerAddressSpace() == 0;
}

static StringRef checkMarker(Marker Kind, const CallInst &Call) {
  auto IsBelow = [&](unsigned Operand, unsigned End) {
    const auto *Number = dyn_cast<ConstantInt>(Call.getArgOperand(Operand));
    return Number && Number->getValue().ult(End);
  };
  if (hasDimension(Kind) && !IsBelow(0, 3))
    return "a marker's dimension is not 0, 1 or 2";
  if (Kind >= Marker::Reduce && !IsBelow(1, unsigned(Combiner::FMax) + 1))
    return "a marker's combiner is not a constant that names one";
  if (Kind >= Marker::Barrier && !Call.isConvergent())
    return "a marker at which items meet is not convergent";
  return "";
}

/// The rule that \p I breaks, if any.
static StringRef checkInstruction(const Instruction &I, bool InKernel) {
  if (std::optional<Marker> Kind = getCalledMarker(&I))
    return InKernel ? checkMarker(*Kind, cast<CallInst>(I))
                    : "a marker is called outside a kernel";
  if (getMembers(I))
    return "a call with members is no marker";
  if (const auto *Call = dyn_cast<CallBase>(&I))
    if (const Function *Callee = Call->getCalledFunction();
        Callee && isKernel(*Callee))
      return "a kernel is called";
  if (const auto *Variable = dyn_cast<AllocaInst>(&I);
      Variable && !isa<Constant>(Variable->getArraySize()))
    return "a private variable has no constant size";
  if (!isFlat(I.getType()))
    return "a pointer is not in address space 0";
  if (!InKernel && any_of(I.operand_values(), isLocalVariable))
    return "a local variable is used outside a kernel";
  return "";
}

static StringRef checkKernel(const Function &Kernel) {
  if (!Kernel.getReturnType()->isVoidTy() || Kernel.isVarArg() ||
      Kernel.getCallingConv() != CallingConv::C)
    return "a kernel is not a void function of the C calling convention";
  if (!all_of(Kernel.getFunctionType()->params(), isFlat))
    return "a parameter is not in address space 0";
  if (any_of(instructions(Kernel),
             [](const Instruction &I) { return isBarrier(&I); }) &&
      any_of(Kernel.args(), [](const Argument &Param) {
        return Param.hasNoAliasAttr() && !Param.hasByValAttr() &&
               !Param.onlyReadsMemory();
      }))
    return "a kernel with a barrier writes through a noalias parameter";
  return "";
}

static std::string findFault(const Function &F) {
  std::string Fault;
  raw_string_ostream OS(Fault);
  if (verifyFunction(F, &OS))
    return Fault;
  if (StringRef Rule = isKernel(F) ? checkKernel(F) : ""; !Rule.empty())
    return Rule.str();
  bool InKernel = isKernel(F) || getRegionIndex(F);
  for (const Instruction &I : instructions(F))
    if (StringRef Rule = checkInstruction(I, InKernel); !Rule.empty()) {
      OS << Rule << ":" << I;
      break;
    }
  return Fault;
}

void weft::verifyKernels(Module &M) {
  std::string Faults;
  const Function *Faulty = nullptr;
  for (const Function &F : M)
    if (std::string Fault = F.isDeclaration() ? "" : findFault(F);
        !Fault.empty()) {
      Faults += ("\nfunction " + F.getName() + " is invalid: " + Fault).str();
      Faulty = &F;
    }
  if (Faulty)
    reportError(*Faulty, "internal error: " + Faults);
}
