//===- Calls.cpp - Walking and rewriting a module's calls -----------------===//

#include "Calls.h"
#include "weft/Builtins/Builtins.h"
#include "weft/IR/Kernel.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;

void weft::replaceCalls(
    Function &Callee,
    function_ref<Value *(IRBuilderBase &, CallInst &)> Lower) {
  SmallVector<CallInst *> Calls;
  for (Use &U : Callee.uses())
    if (auto *Call = dyn_cast<CallInst>(U.getUser());
        Call && Call->isCallee(&U))
      Calls.push_back(Call);
  for (CallInst *Call : reverse(Calls)) {
    IRBuilder<> B(Call);
    if (isa<FPMathOperator>(Call))
      B.setFastMathFlags(Call->getFastMathFlags());
    Value *New = Lower(B, *Call);
    if (!New)
      continue;
    if (!Call->use_empty())
      Call->replaceAllUsesWith(New);
    Call->eraseFromParent();
  }
  if (Callee.use_empty())
    Callee.eraseFromParent();
}

static bool fitsLetter(const CallInst &Call, Type *Ty, char Letter) {
  bool IsGeneric = !Call.arg_empty() && Ty == Call.getArgOperand(0)->getType();
  switch (Letter) {
  case 'v':
    return Ty->isVoidTy();
  case 'i':
    return Ty->isIntegerTy(32);
  case 'l':
    return Ty->isIntegerTy(64);
  case 'p':
    return Ty->isPointerTy();
  case 'f':
    return IsGeneric && (Ty->isFloatTy() || Ty->isDoubleTy());
  case 'n':
    return IsGeneric && (Ty->isIntegerTy(32) || Ty->isIntegerTy(64));
  default:
    assert(Letter == '?' && "not the letter of a type");
    return true;
  }
}

bool weft::checkTypes(const CallInst &Call, StringRef Types) {
  bool TakesMore = Types.consume_back(".");
  StringRef Params = Types.drop_front();
  bool Fits = fitsLetter(Call, Call.getType(), Types.front()) &&
              (TakesMore ? Call.arg_size() >= Params.size()
                         : Call.arg_size() == Params.size());
  for (auto [Arg, Letter] : zip(Call.args(), Params))
    Fits &= fitsLetter(Call, Arg->getType(), Letter);
  if (!Fits)
    reportWrongType(Call);
  return Fits;
}

void weft::replaceCalls(
    Function &Callee, StringRef Types,
    function_ref<Value *(IRBuilderBase &, CallInst &)> Lower) {
  replaceCalls(Callee, [&](IRBuilderBase &B, CallInst &Call) {
    return checkTypes(Call, Types) ? Lower(B, Call) : nullptr;
  });
}

SmallVector<CallBase *> weft::findCalls(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);
  return Calls;
}

SmallVector<CallBase *>
weft::inlineCalls(SmallVector<CallBase *> Calls,
                  function_ref<bool(Function *)> ShouldInline) {
  SmallVector<CallBase *> Left;
  // Last call first, because splitting a block moves all that follows.
  while (!Calls.empty()) {
    CallBase *Call = Calls.pop_back_val();
    InlineFunctionInfo Info;
    if (ShouldInline(Call->getCalledFunction()) &&
        InlineFunction(*Call, Info).isSuccess())
      append_range(Calls, Info.InlinedCallSites);
    else
      Left.push_back(Call);
  }
  return Left;
}

static SetVector<Constant *> findReachable(Module &M) {
  SetVector<Constant *> Live;
  auto AddOperands = [&](User &U) {
    for (Value *Op : U.operands())
      if (isa<Constant>(Op) && !isa<ConstantData>(Op))
        Live.insert(cast<Constant>(Op));
  };
  for (GlobalVariable &GV : M.globals())
    if (GV.hasInitializer() && !GV.hasLocalLinkage())
      Live.insert(&GV);
  for (Function &F : M)
    if (isKernel(F))
      Live.insert(&F);
  for (size_t Next = 0; Next != Live.size(); ++Next) {
    AddOperands(*Live[Next]);
    if (auto *F = dyn_cast<Function>(Live[Next]))
      for_each(instructions(F), AddOperands);
  }
  return Live;
}

void weft::eraseUnreachable(Module &M) {
  SetVector<Constant *> Live = findReachable(M);
  SmallVector<GlobalValue *> Dead;
  for (GlobalValue &GV : M.global_values())
    if (!Live.contains(&GV))
      Dead.push_back(&GV);
  // They may refer to each other.
  for (GlobalValue *GV : Dead) {
    if (auto *F = dyn_cast<Function>(GV))
      F->dropAllReferences();
    else
      GV->dropAllReferences();
  }
  for (GlobalValue *GV : Dead) {
    GV->removeDeadConstantUsers();
    GV->eraseFromParent();
  }
}

std::string weft::getSourceName(const GlobalValue &GV) {
  StringRef Name = GV.getName();
  // Clang moves the body of each OpenCL kernel into a function of this name.
  Name.consume_front("__clang_ocl_kern_imp_");
  return demangle(Name);
}
