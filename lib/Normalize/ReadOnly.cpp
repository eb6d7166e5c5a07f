//===- ReadOnly.cpp - Buffers that a kernel never writes ------------------===//

#include "weft/Analysis/KernelEffects.h"
#include "weft/IR/Kernel.h"
#include "weft/Normalize/Stages.h"

using namespace llvm;
using namespace weft;

void weft::markUnwrittenBuffers(Module &M) {
  for (Function *Kernel : getKernels(M)) {
    KernelEffects Effects = findEffects(*Kernel);
    Signature Sig = getSignature(*Kernel);
    for (auto [Arg, Param] : zip_equal(Kernel->args(), Sig.Params))
      if (Param.Kind == WEFT_PARAM_GLOBAL && Effects.isNeverWritten(Arg))
        Param.Flags |= WEFT_PARAM_NEVER_WRITTEN;
    setSignature(*Kernel, Sig);
  }
}
