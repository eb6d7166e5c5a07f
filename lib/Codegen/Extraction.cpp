//===- Extraction.cpp - Cuts a program into objects for the JIT -----------===//

#include "weft/Codegen/Extraction.h"
#include "weft/Analysis/CallTree.h"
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

/// The variables that all kernels share, and the functions that they point to.
/// Constants are among them if a variable could carry an address from kernel to
/// kernel.
static SmallVector<GlobalObject *> findShared(Module &M) {
  if (!getVariableBytes(M))
    return {};
  SmallVector<GlobalObject *> Shared;
  SetVector<Constant *> Reached;
  for (GlobalVariable &GV : M.globals())
    if (isProgramVariable(GV) &&
        !(GV.isConstant() && GV.hasGlobalUnnamedAddr())) {
      Shared.push_back(&GV);
      Reached.insert(&GV);
    }
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    auto *F = dyn_cast<Function>(Reached[Next]);
    if (!F)
      for (Value *Operand : Reached[Next]->operands())
        Reached.insert(cast<Constant>(Operand));
    else if (!F->isDeclaration() && !isKernel(*F))
      Shared.push_back(F);
  }
  return Shared;
}

/// Gives what is shared symbols that other objects can refer to.
static SmallVector<GlobalObject *> exportShared(Module &M) {
  SmallVector<GlobalObject *> Shared = findShared(M);
  for (auto [Index, Object] : enumerate(Shared)) {
    Object->setName("weft.shared." + Twine(Index));
    Object->setLinkage(GlobalValue::ExternalLinkage);
    Object->setVisibility(GlobalValue::DefaultVisibility);
    Object->setDSOLocal(false);
    Object->setComdat(nullptr);
    // A kernel may assume the preferred alignment only of a definition.
    if (auto *GV = dyn_cast<GlobalVariable>(Object))
      GV->setAlignment(M.getDataLayout().getPreferredAlign(GV));
    else
      cast<Function>(Object)->addFnAttr(SharedFunction);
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
  for (GlobalObject *Object : exportShared(**M)) {
    if (auto *GV = dyn_cast<GlobalVariable>(Object); GV && !GV->isConstant())
      GV->setInitializer(nullptr);
    else
      Object->setLinkage(GlobalValue::AvailableExternallyLinkage);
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
  exportShared(**M);
  if (Error Err = materializeOnly(**M, std::nullopt))
    return Err;
  return M;
}
