//===- CPU.cpp - The CPU that code is made for ----------------------------===//

#include "weft/Target/CPU.h"
#include "weft/Target/CoreCosts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"

using namespace llvm;
using namespace weft;

namespace {
struct TargetName {
  Triple TT;
  std::string CPU, Features;
};
} // namespace

static const TargetName &getHost() {
  static const TargetName Host = [] {
    SmallVector<std::string> Features;
    for (const auto &Feature : sys::getHostCPUFeatures())
      Features.push_back((Feature.second ? "+" : "-") + Feature.first().str());
    // With the "-" ones last, none is turned on again as implied by another.
    sort(Features);
    return TargetName{Triple(sys::getProcessTriple()),
                      sys::getHostCPUName().str(), join(Features, ",")};
  }();
  return Host;
}

static TargetName chooseTarget(const Module &M, const CPUOptions &Options) {
  TargetName Name = getHost();
  const Triple &Own = M.getTargetTriple();
  if (Own.getArch() != Triple::UnknownArch && !Own.isSPIROrSPIRV() &&
      !Own.isGPU()) {
    Name = {Own};
    for (const Function &F : M)
      if (!F.isDeclaration() && (Name.Features.empty() || isKernel(F))) {
        Name.CPU = F.getFnAttribute("target-cpu").getValueAsString();
        Name.Features = F.getFnAttribute("target-features").getValueAsString();
      }
  }
  if (!Options.Triple.empty()) {
    Triple Asked(Triple::normalize(Options.Triple));
    if (Asked.getArch() != Name.TT.getArch())
      Name = {};
    Name.TT = Asked;
  }
  if (Options.CPU == "native")
    Name = {Name.TT, getHost().CPU, getHost().Features};
  else if (!Options.CPU.empty())
    Name = {Name.TT, Options.CPU};
  if (!Options.Features.empty())
    Name.Features += (Name.Features.empty() ? "" : ",") + Options.Features;
  return Name;
}

static void initializeTargets() {
  [[maybe_unused]] static const bool Done = [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    return true;
  }();
}

Expected<std::unique_ptr<TargetMachine>>
weft::createTargetMachine(const Module &M, const CPUOptions &Options) {
  initializeTargets();
  TargetName Name = chooseTarget(M, Options);
  std::string Ignored;
  const Target *T = TargetRegistry::lookupTarget(Name.TT, Ignored);
  if (!T || !Name.TT.isArch64Bit() || !Name.TT.isLittleEndian() ||
      Name.TT.isGPU())
    return createStringError("'" + Name.TT.str() +
                             "' is not a supported CPU target");
  std::unique_ptr<MCSubtargetInfo> Generic(
      T->createMCSubtargetInfo(Name.TT, "", ""));
  if (!Name.CPU.empty() && !Generic->isCPUStringValid(Name.CPU))
    return createStringError("unknown CPU '" + Name.CPU + "' for " +
                             Name.TT.str());
  // It gains nothing, and code made on an AMD CPU would trap on Intel's.
  if (Name.TT.isX86())
    Name.Features += Name.Features.empty() ? "-sse4a" : ",-sse4a";
  TargetOptions Codegen;
  Codegen.UseInitArray = true;
  std::unique_ptr<TargetMachine> Machine(T->createTargetMachine(
      Name.TT, Name.CPU, Name.Features, Codegen, Reloc::PIC_, std::nullopt,
      Options.Optimize ? CodeGenOptLevel::Default : CodeGenOptLevel::None));
  if (Name.TT.isX86() && !Name.CPU.empty() &&
      !Machine->getMCSubtargetInfo()->checkFeatures("+64bit"))
    return createStringError("'" + Name.CPU + "' is not a 64-bit CPU");
  return Machine;
}

void weft::retarget(Module &M, const TargetMachine &Machine) {
  M.setTargetTriple(Machine.getTargetTriple());
  M.setDataLayout(Machine.createDataLayout());
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    for (StringRef Name : {"target-cpu", "target-features", "tune-cpu",
                           "min-legal-vector-width"})
      F.removeFnAttr(Name);
    if (!Machine.getTargetCPU().empty())
      F.addFnAttr("target-cpu", Machine.getTargetCPU());
    if (!Machine.getTargetFeatureString().empty())
      F.addFnAttr("target-features", Machine.getTargetFeatureString());
    F.addFnAttr("prefer-vector-width", utostr(getVectorUnit(Machine).Bits));
  }
}

VectorUnit weft::getVectorUnit(const TargetMachine &Machine) {
  const MCSubtargetInfo &CPU = *Machine.getMCSubtargetInfo();
  if (!Machine.getTargetTriple().isX86())
    return {
        .Bits = 128, .Registers = 32, .Costs = &getCoreCosts(CoreFamily::Neon)};
  bool HasAVX = CPU.checkFeatures("+avx");
  bool HasAVX512 = CPU.checkFeatures("+avx512bw");
  unsigned Bits = 128u << (HasAVX512 ? 2 : HasAVX);
  return {.Bits = Bits,
          .Registers = HasAVX512 ? 32u : 16u,
          .HasMasks = HasAVX512,
          // The first Zen cores have them in microcode.
          .HasMaskedLoads = HasAVX && Machine.getTargetCPU() != "znver1",
          .HasMaskedStores = HasAVX,
          .HasGathers = HasAVX512 || CPU.checkFeatures("+avx2,+fast-gather"),
          .ConvertsLongs = CPU.checkFeatures("+avx512dq"),
          .PermuteWords = CPU.checkFeatures("+avx2") ? Bits / 32 : 0,
          .PageBytes = 4096,
          .Costs =
              &getCoreCosts(HasAVX512 ? CoreFamily::AVX512 : CoreFamily::AVX)};
}

std::string weft::getRequiredFeatures(const TargetMachine &Machine) {
  // The extensions whose instructions the code generator picks by itself.
  static constexpr StringLiteral OfX86[] = {
      "+sse3",        "+ssse3",      "+sse4.1",       "+sse4.2",
      "+popcnt",      "+avx",        "+avx2",         "+fma",
      "+f16c",        "+bmi",        "+bmi2",         "+lzcnt",
      "+movbe",       "+avx512f",    "+avx512bw",     "+avx512cd",
      "+avx512dq",    "+avx512vl",   "+avx512ifma",   "+avx512vbmi",
      "+avx512vbmi2", "+avx512vnni", "+avx512bitalg", "+avx512vpopcntdq",
      "+avx512bf16",  "+avx512fp16", "+avxvnni",      "+gfni",
      "+tbm",         "+avxifma",    "+avxvnniint8",  "+avxneconvert",
      "+avx10.2",     "+egpr",       "+ndd"};
  static constexpr StringLiteral OfAArch64[] = {
      "+lse",     "+lse128", "+rcpc",     "+rcpc-immo", "+rcpc3", "+rdm",
      "+dotprod", "+i8mm",   "+fullfp16", "+fp16fml",   "+bf16",  "+complxnum",
      "+fptoint", "+sha3",   "+mops",     "+cssc",      "+sve",   "+sve2"};
  ArrayRef<StringLiteral> Extensions = OfAArch64;
  if (Machine.getTargetTriple().isX86())
    Extensions = OfX86;
  return join(make_filter_range(
                  Extensions,
                  [&](StringRef Name) {
                    return Machine.getMCSubtargetInfo()->checkFeatures(Name);
                  }),
              ",");
}
