//===- EarlyStart.cpp - Entries that wait for their predecessor -----------===//
//
// From sm_90 on, a kernel can be set up while the one before it in its stream
// ends, provided that it waits for that one's stores itself.
//
//===----------------------------------------------------------------------===//

#include "weft/GPU/Map/Launcher.h"
#include "weft/GPU/NVVM/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

void weft::awaitPredecessor(Module &M) {
  for (const Launcher &L : findLauncherComments(M.getModuleInlineAsm())) {
    assert(!L.Task && "a task is not launched");
    Function &Entry = *M.getFunction(L.Entry);
    BasicBlock &First = Entry.getEntryBlock();
    for (Instruction &I : make_early_inc_range(First))
      if (auto *Array = dyn_cast<AllocaInst>(&I);
          Array && Array->isStaticAlloca())
        Array->moveBefore(First.begin());
    IRBuilder<> B(&*First.getFirstNonPHIOrDbgOrAlloca());
    B.CreateIntrinsic(Intrinsic::nvvm_griddepcontrol_wait, {});
    // Both code generators take an invariant load to be free of the wait. They
    // cannot move one above a return, and do not know that this one is idle.
    Argument *Geometry = Entry.getArg(Entry.arg_size() - 2);
    static_assert(offsetof(weft_geometry, work_dim) == 0);
    Value *Never = B.CreateICmpEQ(B.CreateLoad(B.getInt32Ty(), Geometry),
                                  B.getInt32(UINT32_MAX));
    ReplaceInstWithInst(SplitBlockAndInsertIfThen(Never, B.GetInsertPoint(),
                                                  /*Unreachable=*/true),
                        ReturnInst::Create(M.getContext()));
  }
}
