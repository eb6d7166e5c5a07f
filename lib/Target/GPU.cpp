//===- GPU.cpp - LLVM's code generator for PTX ----------------------------===//

#include "weft/Target/GPU.h"
#include "weft/Target/PTXOptions.h"
#include "llvm-c/Target.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace weft;

/// The oldest that CUDA 13 supports.
static constexpr unsigned DefaultArch = 75;
/// From CUDA 11.8. A later architecture raises it to what that needs.
static constexpr StringLiteral OldestPTX = "+ptx78";
/// Those that it has. sm_88, for one, came after sm_90.
static constexpr unsigned ArchsOfOldestPTX[] = {70, 72, 75, 80, 86, 87, 89, 90};

static const Target &getTarget(const Triple &T) {
  [[maybe_unused]] static bool Initialized = [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    return true;
  }();
  std::string Unused;
  return *TargetRegistry::lookupTarget(T, Unused);
}

static std::string getName(unsigned Arch) { return "sm_" + utostr(Arch); }

static StringRef getFeatures(unsigned Arch) {
  return is_contained(ArchsOfOldestPTX, Arch) ? OldestPTX : "";
}

unsigned weft::getArch(const Module &M) {
  for (const Function &F : M)
    if (std::optional<unsigned> Arch = expectedToOptional(
            parseArch(F.getFnAttribute("target-cpu").getValueAsString())))
      return *Arch;
  return DefaultArch;
}

void weft::retarget(Module &M, unsigned Arch) {
  Triple T("nvptx64-nvidia-cuda");
  std::unique_ptr<MCSubtargetInfo> Known(
      getTarget(T).createMCSubtargetInfo(T, "", ""));
  while (!Known->isCPUStringValid(getName(Arch)))
    --Arch;

  // Clang's code generator expects the triple that it was given.
  if (M.getTargetTriple().getArch() != Triple::nvptx64) {
    M.setTargetTriple(T);
    M.setDataLayout(T.computeDataLayout());
  }
  for (Function &F : M) {
    if (F.isIntrinsic())
      continue;
    F.removeFnAttr("tune-cpu");
    F.addFnAttr("target-cpu", getName(Arch));
    F.addFnAttr("target-features", getFeatures(Arch));
  }
}

std::unique_ptr<TargetMachine> weft::createPTXMachine(const Module &M) {
  const Triple &T = M.getTargetTriple();
  unsigned Arch = getArch(M);
  // A multiply and an add fuse only where the source allows it.
  TargetOptions Options;
  Options.AllowFPOpFusion = FPOpFusion::Standard;
  return std::unique_ptr<TargetMachine>(getTarget(T).createTargetMachine(
      T, getName(Arch), getFeatures(Arch), Options, std::nullopt, std::nullopt,
      CodeGenOptLevel::Aggressive));
}

Expected<std::string> weft::emitPTX(Module &M) {
  std::unique_ptr<TargetMachine> Machine = createPTXMachine(M);
  SmallString<0> Text;
  raw_svector_ostream OS(Text);
  legacy::PassManager Passes;
  if (Machine->addPassesToEmitFile(Passes, OS, nullptr,
                                   CodeGenFileType::AssemblyFile))
    return createStringError("this LLVM cannot emit PTX");
  Passes.run(M);
  return std::string(Text);
}
