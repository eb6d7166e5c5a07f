//===- Fusion.cpp - One kernel for a chain of launches --------------------===//

#include "weft/Codegen/Fusion.h"
#include "weft/IR/Kernel.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;

/// Whether LLVM would round in one way or another, by what else it sees.
static bool roundsFreely(const Instruction &I) {
  return isa<FPMathOperator>(I) &&
         (I.hasAllowContract() || I.hasAllowReassoc() ||
          I.hasAllowReciprocal());
}

/// Makes the kernel of \p M the function \p Name, and its only export.
static void isolateStep(Module &M, Function &Kernel, const Twine &Name) {
  clearSignature(Kernel);
  for (GlobalObject &Object : M.global_objects())
    if (!Object.isDeclaration() && !Object.hasAppendingLinkage()) {
      Object.setComdat(nullptr);
      Object.setLinkage(GlobalValue::InternalLinkage);
    }
  Kernel.setName(Name);
  Kernel.setLinkage(GlobalValue::ExternalLinkage);
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      // Another step may write what is constant in this one.
      I.setMetadata(LLVMContext::MD_invariant_load, nullptr);
      // To the next step, the value must stay as unknown as it was in memory.
      auto *Store = dyn_cast<StoreInst>(&I);
      if (Value *V = Store ? Store->getValueOperand() : nullptr;
          V && V->getType()->isFPOrFPVectorTy() &&
          !isa<AllocaInst>(Store->getPointerOperand()->stripInBoundsOffsets()))
        Store->setOperand(
            0, IRBuilder<>(Store).CreateArithmeticFence(V, V->getType()));
    }
}

static void createKernel(Module &M, ArrayRef<Function *> Steps,
                         const Signature &Sig, ArrayRef<uint32_t> SameAs) {
  IRBuilder<> B(M.getContext());
  SmallVector<Argument *> Params;
  for (Function *Step : Steps)
    append_range(Params, make_pointer_range(Step->args()));
  auto Types = map_to_vector(Params, [](Value *V) { return V->getType(); });
  Function *Fused =
      Function::Create(FunctionType::get(B.getVoidTy(), Types, false),
                       GlobalValue::ExternalLinkage, Sig.Name, M);
  for (StringRef Key : {"denormal-fp-math", "denormal-fp-math-f32"})
    if (Steps.front()->hasFnAttribute(Key))
      Fused->addFnAttr(Steps.front()->getFnAttribute(Key));
  Fused->setDoesNotThrow();
  for (auto [Own, Param] : zip_equal(Fused->args(), Params))
    if (Param->hasByValAttr())
      for (Attribute::AttrKind Kind : {Attribute::ByVal, Attribute::Alignment})
        if (Param->hasAttribute(Kind))
          Own.addAttr(Param->getAttribute(Kind));

  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Fused));
  SmallVector<CallInst *> Calls;
  for (Function *Step : Steps) {
    auto Args =
        map_to_vector(SameAs.take_front(Step->arg_size()),
                      [&](uint32_t I) -> Value * { return Fused->getArg(I); });
    SameAs = SameAs.drop_front(Args.size());
    Calls.push_back(B.CreateCall(Step, Args));
  }
  B.CreateRetVoid();
  for (auto [Call, Step] : zip_equal(Calls, Steps)) {
    InlineFunctionInfo Info;
    [[maybe_unused]] InlineResult Result = InlineFunction(*Call, Info);
    assert(Result.isSuccess() && "markers must end up in the kernel");
    Step->eraseFromParent();
  }
  setSignature(*Fused, Sig);
}

Expected<std::unique_ptr<Module>>
weft::fuseKernels(std::vector<std::unique_ptr<Module>> Steps,
                  ArrayRef<uint32_t> SameAs) {
  auto GetName = [](size_t Index) { return "weft.step." + utostr(Index); };
  Signature Sig = {.Name = "weft_fused"};
  DenormalMode Mode = getKernels(*Steps.front())
                          .front()
                          ->getDenormalMode(APFloat::IEEEsingle());
  for (auto [Index, Step] : enumerate(Steps)) {
    Function &Kernel = *getKernels(*Step).front();
    if (Kernel.getDenormalMode(APFloat::IEEEsingle()) != Mode ||
        any_of(*Step, [](Function &F) {
          return any_of(instructions(F), roundsFreely);
        }))
      return createStringError("fusing these kernels could change a result");
    for (Parameter &Param : getSignature(Kernel).Params) {
      Param.Flags = 0;
      if (Param.Kind == WEFT_PARAM_CONSTANT)
        Param.Kind = WEFT_PARAM_GLOBAL;
      Sig.Params.push_back(Param);
    }
    isolateStep(*Step, Kernel, GetName(Index));
  }

  std::unique_ptr<Module> Fused = std::move(Steps.front());
  for (std::unique_ptr<Module> &Step : drop_begin(Steps))
    if (Step->getDataLayout() != Fused->getDataLayout() ||
        Linker::linkModules(*Fused, std::move(Step)))
      return createStringError("these kernels cannot be linked");
  auto Functions = map_to_vector(seq(Steps.size()), [&](size_t Index) {
    return Fused->getFunction(GetName(Index));
  });
  createKernel(*Fused, Functions, Sig, SameAs);
  return Fused;
}
