//===- NoAlias.cpp - Drops `restrict` where items meet --------------------===//
//
// To LLVM, no call can change memory that only a `noalias` pointer reaches, so
// it would forward a store across a barrier and miss another item's store.
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "weft/Analysis/KernelEffects.h"
#include "weft/Normalize/Stages.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace weft;

static void strip(Function &F) {
  for (Argument &Arg : F.args())
    Arg.removeAttr(Attribute::NoAlias);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    I.setMetadata(LLVMContext::MD_noalias, nullptr);
    if (isa<NoAliasScopeDeclInst>(I))
      I.eraseFromParent();
  }
}

void weft::stripNoAlias(Module &M) {
  FunctionSet Synchronizing;
  for (Function &F : M)
    if (any_of(instructions(F), synchronizes))
      Synchronizing.insert(&F);
  addCallers(Synchronizing);
  for (Function *F : Synchronizing)
    strip(*F);
}
