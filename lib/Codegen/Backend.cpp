//===- Backend.cpp - From a front end's IR to machine code ----------------===//

#include "weft/Codegen/Backend.h"
#include "weft/Check/Check.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/Frontend/Frontend.h"
#include "weft/Frontend/Limits.h"
#include "weft/Pipelines/Pipelines.h"
#include "weft/Target/CPU.h"
#include "weft/Target/GPU.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace weft;

std::string weft::writeBitcode(const Module &M) {
  // Unlike WriteBitcodeToFile, this builds no symbol table for linkers.
  SmallVector<char, 0> Bytes;
  {
    BitcodeWriter Writer(Bytes);
    Writer.writeModule(M);
    Writer.writeStrtab();
  }
  return {Bytes.begin(), Bytes.end()};
}

static Error runPasses(ModulePassManager &Passes, Module &M) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder PB;
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  Passes.run(M, MAM);
  return checkDiagnostics(M.getContext());
}

Error weft::prepareKernels(Module &M, const BuildOptions &Options,
                           bool ForGPU) {
  if (ForGPU && Options.Check)
    return createStringError("checked mode runs only on the CPU");
  ModulePassManager Passes;
  // Optimization would delete some of the faults that the checks look for.
  addNormalize(Passes,
               {ForGPU, Options.Optimize && !Options.Check, Options.Controls});
  if (Options.Check)
    Passes.addPass(CheckPass());
  if (Error Err = runPasses(Passes, M))
    return Err;
  checkKernelLimits(M);
  if (!Options.Debug && !Options.Check)
    StripDebugInfo(M);
  return checkDiagnostics(M.getContext());
}

CPUOptions weft::getCPUOptions(const BuildOptions &Options) {
  CPUOptions Result;
  Result.Width = Options.Width;
  Result.Plan = Options.Plan;
  Result.Optimize = Options.Optimize;
  Result.Controls = Options.Controls;
  return Result;
}

/// LLVM would print a warning, and go on without the feature.
static Error checkFeatures(const Module &M, CPUOptions Options) {
  std::string Features = std::exchange(Options.Features, "");
  if (Features.empty())
    return Error::success();
  auto Machine = createTargetMachine(M, Options);
  if (!Machine)
    return Machine.takeError();
  auto Known = (*Machine)->getMCSubtargetInfo()->getAllProcessorFeatures();
  for (StringRef Name : split(Features, ',')) {
    if (!Name.consume_front("+") && !Name.consume_front("-"))
      return createStringError("the feature '" + Name +
                               "' needs a + or a - before it");
    if (none_of(Known, [&](const auto &F) { return F.Key == Name; }))
      return createStringError("unknown feature '" + Name + "' for " +
                               (*Machine)->getTargetTriple().str());
  }
  return Error::success();
}

Error weft::lowerForCPU(Module &M, const CPUOptions &Options) {
  if (Error Err = checkFeatures(M, Options))
    return Err;
  ModulePassManager Passes;
  addCPULowering(Passes, Options);
  if (Error Err = runPasses(Passes, M))
    return Err;
  return verifyIR(M, "internal error: Weft made invalid IR");
}

Expected<std::string> weft::emitCPUCode(Module &M, const CPUOptions &Options,
                                        CodeKind Kind) {
  Expected<std::unique_ptr<TargetMachine>> Machine =
      createTargetMachine(M, Options);
  if (!Machine)
    return Machine.takeError();
  // The CPU pipeline leaves a module without kernels as it was.
  M.setTargetTriple((*Machine)->getTargetTriple());
  M.setDataLayout((*Machine)->createDataLayout());

  SmallString<0> Code;
  raw_svector_ostream OS(Code);
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(M.getTargetTriple()));
  if ((*Machine)->addPassesToEmitFile(Passes, OS, nullptr,
                                      Kind == CodeKind::Object
                                          ? CodeGenFileType::ObjectFile
                                          : CodeGenFileType::AssemblyFile))
    return createStringError("LLVM cannot emit code for " +
                             M.getTargetTriple().str());
  Passes.run(M);
  if (Error Err = checkDiagnostics(M.getContext()))
    return Err;
  return std::string(Code);
}

PTXOptions weft::getPTXOptions(const BuildOptions &Options) {
  PTXOptions Result;
  if (!Options.Mapping.empty())
    Result = cantFail(parseMappingOptions(Options.Mapping));
  Result.Optimize = Options.Optimize;
  Result.Controls = Options.Controls;
  return Result;
}

Error weft::mapWork(Module &M, const PTXOptions &Options) {
  ModulePassManager Passes;
  addWorkMapping(Passes, Options);
  return runPasses(Passes, M);
}

Error weft::lowerForGPU(Module &M, const PTXOptions &Options) {
  ModulePassManager Passes;
  addPTXLowering(Passes, Options);
  if (Error Err = runPasses(Passes, M))
    return Err;
  return verifyIR(M, "internal error: Weft made invalid IR");
}

Expected<std::string> weft::compileToPTX(Module &M, const PTXOptions &Options) {
  if (Error Err = lowerForGPU(M, Options))
    return Err;
  Expected<std::string> PTX = emitPTX(M);
  if (Error Err = joinErrors(PTX.takeError(), checkDiagnostics(M.getContext())))
    return Err;
  return PTX;
}
