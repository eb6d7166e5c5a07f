//===- Footprints.cpp - Record the bytes that each kernel touches ---------===//

#include "weft/Analysis/Footprint.h"
#include "weft/Analysis/KernelEffects.h"
#include "weft/CPU/Prepare/Passes.h"
#include "weft/IR/Kernel.h"
#include "weft/IR/Remarks.h"
#include "weft/Transforms/Building.h"

using namespace llvm;
using namespace weft;

/// The analysis follows no index through memory.
static bool keepsScalarsInMemory(const Function &Kernel) {
  return any_of(Kernel.getEntryBlock(), [](const Instruction &I) {
    const auto *Variable = dyn_cast<AllocaInst>(&I);
    return Variable && !Variable->getAllocatedType()->isArrayTy();
  });
}

static void remark(const Function &Kernel, const Footprint &Bytes) {
  Signature Sig = getSignature(Kernel);
  for (const Footprint::Access &Access : Bytes.Accesses) {
    std::string Offset = describeOffset(Bytes, Access, Kernel);
    for (const Instruction *Site : Access.Sites)
      remarkFootprint(*Site, {Sig.Params[Access.param].Name,
                              bool(Access.flags & WEFT_ACCESS_WRITES), Offset,
                              Access.WhyAnywhere});
  }
  if (Bytes.Flags & WEFT_FOOTPRINT_RUNS_ALONE)
    remarkRunsAlone(Kernel, Bytes.WhyAlone);
}

void weft::claimFootprints(Module &M, const Lowering &With) {
  for (Function *Kernel : getKernels(M)) {
    // Checked mode has recorded the one that it tests.
    if (getSignature(*Kernel).Checked)
      continue;
    // The kernel's own code must not depend on this pass.
    Function *Subject = Kernel;
    if (keepsScalarsInMemory(*Kernel)) {
      Subject = copyFunction(*Kernel);
      With.Passes.run(*Subject, "sroa<preserve-cfg>");
    }
    Footprint Bytes = findEffects(*Subject).findFootprint(*Subject);
    recordFootprint(*Kernel, Bytes);
    if (wantsRemarks(*Kernel))
      remark(*Subject, Bytes);
    if (Subject != Kernel) {
      With.Passes.forget();
      Subject->eraseFromParent();
    }
  }
}
