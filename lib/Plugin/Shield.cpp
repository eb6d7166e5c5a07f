//===- Shield.cpp - Keeps Clang's passes away from lowered code -----------===//

#include "Shield.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral Shielded = "weft-shielded";

void weft::raiseShield(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasOptNone())
      continue;
    // The verifier allows `optnone` only in this company.
    for (Attribute::AttrKind Kind :
         {Attribute::AlwaysInline, Attribute::MinSize,
          Attribute::OptimizeForSize, Attribute::OptimizeForDebugging})
      F.removeFnAttr(Kind);
    F.addFnAttr(Attribute::NoInline);
    F.addFnAttr(Attribute::OptimizeNone);
    F.addFnAttr(Shielded);
  }
}

PreservedAnalyses LowerShieldPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    if (F.hasFnAttribute(Shielded)) {
      F.removeFnAttr(Attribute::OptimizeNone);
      F.removeFnAttr(Shielded);
    }
  return PreservedAnalyses::all();
}
