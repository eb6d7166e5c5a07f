//===- CacheHints.cpp - Accesses that go past a GPU's nearest cache -------===//
//
// `__ldcg`, `__stcg` and their kin reach Weft as non-temporal accesses. A GPU
// makes each of them every time, so programs poll with them. But most only
// stream data, which is faster with plain accesses.
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/Waiting.h"
#include "weft/IR/Kernel.h"
#include "weft/Normalize/Stages.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

static SmallVector<Instruction *> findHinted(Function &F) {
  SmallVector<Instruction *> Found;
  for (Instruction &I : instructions(F))
    if (isa<LoadInst, StoreInst>(I) &&
        I.hasMetadata(LLVMContext::MD_nontemporal))
      Found.push_back(&I);
  return Found;
}

static void setVolatile(Instruction &Access, bool IsVolatile) {
  if (auto *Load = dyn_cast<LoadInst>(&Access))
    Load->setVolatile(IsVolatile);
  else
    cast<StoreInst>(Access).setVolatile(IsVolatile);
}

static bool isCUDA(Module &M) {
  return any_of(getKernels(M),
                [](Function *Kernel) { return getSignature(*Kernel).IsCUDA; });
}

void weft::pinHintedAccesses(Module &M) {
  if (isCUDA(M))
    for (Function &F : M)
      for (Instruction *Access : findHinted(F))
        setVolatile(*Access, true);
}

void weft::releaseHintedAccesses(Module &M) {
  if (!isCUDA(M))
    return;
  for (Function &F : M) {
    SmallVector<Instruction *> Hinted = findHinted(F);
    bool OnlyStreams =
        !Hinted.empty() && isKernel(F) && !mayWaitForOtherItems(F);
    for (Instruction *Access : Hinted) {
      setVolatile(*Access, !OnlyStreams);
      Access->setMetadata(LLVMContext::MD_nontemporal, nullptr);
    }
  }
}
