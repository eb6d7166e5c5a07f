//===- KernelLimits.cpp - Refuses kernels that are too large --------------===//

#include "weft/Analysis/Summary.h"
#include "weft/Frontend/Limits.h"
#include "weft/IR/Markers.h"

using namespace llvm;
using namespace weft;

static void checkKernel(Function &Kernel) {
  std::string Name = getSignature(Kernel).Name;
  size_t Barriers = findMarkerCalls(Kernel, Marker::Barrier).size();
  if (Barriers > MaxBarriers)
    reportError(Kernel, "kernel '" + Name + "' has " + Twine(Barriers) +
                            " barriers, more than the limit of " +
                            Twine(MaxBarriers));
  uint64_t Bytes = summarize(Kernel, /*ForcedWidth=*/0).PrivateBytes;
  if (Bytes > MaxPrivateBytes)
    reportError(Kernel, "kernel '" + Name + "' needs " + Twine(Bytes) +
                            " bytes of private memory for each item, more than "
                            "the limit of " +
                            Twine(MaxPrivateBytes >> 20) + " MiB");
}

void weft::checkKernelLimits(Module &M) {
  for (Function *Kernel : getKernels(M))
    checkKernel(*Kernel);

  uint64_t Bytes = 0;
  for (const GlobalVariable &GV : M.globals())
    if (!GV.isDeclaration())
      Bytes = SaturatingAdd<uint64_t>(
          Bytes, M.getDataLayout().getTypeAllocSize(GV.getValueType()));
  if (Bytes > MaxVariableBytes)
    M.getContext().emitError("the program's variables and constants take " +
                             Twine(Bytes) + " bytes, more than the limit of " +
                             Twine(MaxVariableBytes >> 20) + " MiB");
}
