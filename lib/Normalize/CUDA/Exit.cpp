//===- Exit.cpp - Threads that end themselves -----------------------------===//

#include "weft/IR/Kernel.h"
#include "weft/Normalize/Stages.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

/// Only a kernel can end its thread by returning.
static void lowerExit(CallInst &Exit) {
  BasicBlock *Block = Exit.getParent();
  if (!isKernel(*Block->getParent()))
    return Exit.setCalledFunction(
        Intrinsic::getOrInsertDeclaration(Exit.getModule(), Intrinsic::trap));
  Block->splitBasicBlock(&Exit);
  Block->getTerminator()->eraseFromParent();
  IRBuilder<>(Block).CreateRetVoid()->setDebugLoc(Exit.getDebugLoc());
  Exit.eraseFromParent();
  Block->getParent()->removeFnAttr(Attribute::NoReturn);
}

void weft::lowerExits(Module &M) {
  Function *Exit = Intrinsic::getDeclarationIfExists(&M, Intrinsic::nvvm_exit);
  if (!Exit)
    return;
  for (User *Call : make_early_inc_range(Exit->users()))
    lowerExit(*cast<CallInst>(Call));
  Exit->eraseFromParent();
  for (Function *Kernel : getKernels(M))
    removeUnreachableBlocks(*Kernel);
}
