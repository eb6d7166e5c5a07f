//===- Extraction.cpp - Cuts a program into objects for the JIT -----------===//

#include "Extraction.h"
#include "weft/IR/Kernel.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;
using namespace weft;

static bool isProgramVariable(const GlobalVariable &GV) {
  return !GV.isDeclaration() && !GV.hasAppendingLinkage();
}

uint64_t weft::getVariableBytes(const Module &M) {
  uint64_t Bytes = 0;
  for (const GlobalVariable &GV : M.globals())
    if (isProgramVariable(GV) && !GV.isConstant())
      Bytes += M.getDataLayout().getTypeAllocSize(GV.getValueType());
  return Bytes;
}

Error weft::checkVariablesForGPU(const Module &M) {
  if (getVariableBytes(M))
    return createStringError(
        "on a GPU, a program's variables must be constant: "
        "pass a buffer instead");
  return Error::success();
}

/// Gives the shared variables symbols that other objects can refer to.
/// Constants are among them if a variable could carry an address from kernel to
/// kernel.
static SmallVector<GlobalVariable *> exportSharedVariables(Module &M) {
  SmallVector<GlobalVariable *> Shared;
  if (!getVariableBytes(M))
    return Shared;
  for (GlobalVariable &GV : M.globals()) {
    if (!isProgramVariable(GV) ||
        (GV.isConstant() && GV.hasGlobalUnnamedAddr()))
      continue;
    GV.setName("weft.variable." + Twine(Shared.size()));
    GV.setLinkage(GlobalValue::ExternalLinkage);
    GV.setVisibility(GlobalValue::DefaultVisibility);
    GV.setDSOLocal(false);
    GV.setComdat(nullptr);
    // A kernel may assume the preferred alignment only of a definition.
    GV.setAlignment(M.getDataLayout().getPreferredAlign(&GV));
    Shared.push_back(&GV);
  }
  return Shared;
}

/// Deletes the body of every kernel but \p Keep before it is read, and then
/// whatever nothing uses.
static Error materializeOnly(Module &M, std::optional<StringRef> Keep) {
  for (Function *Kernel : getKernels(M)) {
    if (Keep != Kernel->getFnAttribute("weft-kernel").getValueAsString()) {
      Kernel->deleteBody();
      Kernel->setComdat(nullptr);
    }
  }
  if (Error Err = M.materializeAll())
    return Err;
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(M, Unused);
  return Error::success();
}

Expected<std::unique_ptr<Module>>
weft::extractKernel(StringRef Bitcode, StringRef Name, LLVMContext &Context) {
  auto M = getLazyBitcodeModule({Bitcode, Name}, Context);
  if (!M)
    return M;
  for (GlobalVariable *GV : exportSharedVariables(**M)) {
    if (GV->isConstant())
      GV->setLinkage(GlobalValue::AvailableExternallyLinkage);
    else
      GV->setInitializer(nullptr);
  }
  if (Error Err = materializeOnly(**M, Name))
    return Err;
  return M;
}

Expected<std::unique_ptr<Module>> weft::extractVariables(StringRef Bitcode,
                                                         LLVMContext &Context) {
  auto M = getLazyBitcodeModule({Bitcode, "variables"}, Context);
  if (!M)
    return M;
  exportSharedVariables(**M);
  if (Error Err = materializeOnly(**M, std::nullopt))
    return Err;
  return M;
}
