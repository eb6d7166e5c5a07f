//===- TextureReads.cpp - Which texture reads are inlined -----------------===//

#include "TextureReads.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;

/// Each takes as long to compile as a few kernels of the usual size.
static constexpr size_t MaxInlined = 2;

void nvcc::inlineTextureReads(Function &Kernel) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(Kernel))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->getCalledOperand()->getName().starts_with(
                    "_ZN6__weft12__any_format"))
      Calls.push_back(Call);
  if (Calls.size() > MaxInlined)
    return;
  for (CallInst *Call : Calls) {
    Function *Callee = Call->getCalledFunction();
    InlineFunctionInfo Info;
    if (InlineFunction(*Call, Info, /*MergeAttributes=*/false,
                       /*CalleeAAR=*/nullptr, /*InsertLifetime=*/false)
            .isSuccess() &&
        Callee->use_empty())
      Callee->eraseFromParent();
  }
}
