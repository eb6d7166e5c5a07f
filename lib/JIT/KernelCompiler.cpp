//===- KernelCompiler.cpp - From a program's kernels to code --------------===//

#include "KernelCompiler.h"
#include "weft/Codegen/Backend.h"
#include "weft/Codegen/Extraction.h"
#include "weft/Codegen/Fusion.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/IR/Descriptor.h"
#include "weft/JIT/Isolation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include <chrono>

using namespace llvm;
using namespace weft;

uint64_t weft::getNanoseconds() {
  using namespace std::chrono;
  return nanoseconds(steady_clock::now().time_since_epoch()).count();
}

// Unlike printf and strtod, these do not depend on the host's locale.
std::string weft::encodeRatio(double Ratio) {
  return utostr(bit_cast<uint64_t>(Ratio));
}

double weft::decodeRatio(StringRef Text) {
  uint64_t Bits;
  return to_integer(Text, Bits, 10) ? bit_cast<double>(Bits) : 0;
}

/// A home folder may be shared between machines with different processors.
static StringRef describeHost() {
  static const std::string &Description = *new std::string([] {
    SmallVector<std::string> Names = {sys::getHostCPUName().str()};
    for (const auto &Feature : sys::getHostCPUFeatures())
      if (Feature.getValue())
        Names.push_back(Feature.getKey().str());
    sort(Names);
    return join(Names, ",");
  }());
  return Description;
}

static StringRef getProcessor() {
  StringRef Name = std::getenv("WEFT_CPU");
  return Name.empty() ? "native" : Name;
}

KernelCompiler::KernelCompiler(std::string Code, BuildOptions Given,
                               unsigned GPUArch, bool HasVariables)
    : Options(std::move(Given)), GPUArch(GPUArch),
      MayTune(StringRef(std::getenv("WEFT_TUNE")) != "0"),
      Bitcode(std::move(Code)), Processor(getProcessor()),
      HasVariables(HasVariables) {
  CacheKey Key("executable");
  for (const std::string &Arg : Options.LoweringArgs)
    Key.add(Arg);
  Digest = Key.add(Bitcode).add(describeHost()).add(Processor).str();
}

CacheKey KernelCompiler::getKey(StringRef Purpose) const {
  return CacheKey(Purpose).add(Digest);
}

CacheKey KernelCompiler::getTuningKey(StringRef Kernel,
                                      const LaunchKnowledge &Launch) const {
  return getKey("tuning").add(Kernel).add(Launch.str());
}

namespace {
/// The fields of an entry for code. Only a CPU's kernel has more than the
/// first, and ends with the text, cost and size of each choice.
enum CodeField { CodeItself, CompileNs, FirstChoice };
} // namespace

static Expected<DiskCache::Fields> makeEntry(Expected<std::string> Code) {
  if (!Code)
    return Code.takeError();
  return DiskCache::Fields{std::move(*Code)};
}

/// Gives \p Use the entry that the cache has for \p Key, or else the one that
/// \p Generate makes. Both run isolated.
static Error
withEntry(const DiskCache &Cache, const CacheKey &Key,
          function_ref<Expected<DiskCache::Fields>(LLVMContext &)> Generate,
          function_ref<Error(ArrayRef<std::string>)> Use) {
  std::string Messages;
  raw_string_ostream Log(Messages);
  Error Err = runIsolated([&]() -> Error {
    if (auto Entry = Cache.load(Key); Entry && !Entry->empty())
      return Use(*Entry);
    LLVMContext Context;
    logDiagnostics(Context, Log);
    Expected<DiskCache::Fields> Entry = Generate(Context);
    if (!Entry)
      return Entry.takeError();
    Cache.store(Key, to_vector_of<StringRef>(*Entry));
    return Use(*Entry);
  });
  if (!Err || isOutOfMemory(Err))
    return Err;
  logError(std::move(Err), Log);
  return createStringError(StringRef(Messages).rtrim());
}

/// The code runs here, whatever machine the program's IR was made for.
static CPUOptions getHostOptions(const BuildOptions &Options,
                                 StringRef Processor) {
  CPUOptions Result = getCPUOptions(Options);
  Result.Triple = sys::getProcessTriple();
  Result.CPU = Processor;
  return Result;
}

Error KernelCompiler::loadVariables() {
  if (std::lock_guard Lock(Mutex); Variables || !HasVariables)
    return Error::success();
  std::unique_ptr<LoadedObject> Loaded;
  Error Err = withEntry(
      Cache, getKey("variables"),
      [&](LLVMContext &Context) -> Expected<DiskCache::Fields> {
        auto M = extractVariables(Bitcode, Context);
        if (!M)
          return M.takeError();
        // A variable may point to a function.
        if (Error Err = lowerForCPU(**M, getHostOptions(Options, Processor)))
          return Err;
        return makeEntry(emitCPUCode(**M, getHostOptions(Options, Processor),
                                     CodeKind::Object));
      },
      [&](ArrayRef<std::string> Entry) {
        return LoadedObject::load(Entry[CodeItself], nullptr, Options.Debug)
            .moveInto(Loaded);
      });
  // Another kernel's first launch may have been quicker.
  if (std::lock_guard Lock(Mutex); !Variables)
    Variables = std::move(Loaded);
  return Err;
}

static Expected<DiskCache::Fields> makeCPUEntry(Module &M,
                                                const CPUOptions &Lowering) {
  uint64_t Start = getNanoseconds();
  if (Error Err = lowerForCPU(M, Lowering))
    return Err;
  std::vector<PlanChoice> Choices = getPlanChoices(M);
  auto Entry = makeEntry(emitCPUCode(M, Lowering, CodeKind::Object));
  if (!Entry)
    return Entry;
  Entry->push_back(utostr(getNanoseconds() - Start));
  for (const PlanChoice &Choice : Choices)
    append_values(*Entry, Choice.Text, encodeRatio(Choice.Cost),
                  encodeRatio(Choice.Size));
  return Entry;
}

Expected<LoadedKernel>
KernelCompiler::compileForCPU(StringRef Kernel, const LaunchKnowledge &Launch,
                              StringRef Plan) {
  if (Error Err = loadVariables())
    return Err;

  LoadedKernel Loaded;
  Error Err = withEntry(
      Cache, getKey("cpu").add(Kernel).add(Launch.str()).add(Plan),
      [&](LLVMContext &Context) -> Expected<DiskCache::Fields> {
        auto M = extractKernel(Bitcode, Kernel, Context);
        if (!M)
          return M.takeError();
        CPUOptions Lowering = getHostOptions(Options, Processor);
        Lowering.Launch = Launch;
        Lowering.KnowsFacts = Launch.LocalSize.has_value();
        // The general variant is for launches that are not worth much code.
        Lowering.Controls.Disabled.emplace_back("weft-add-variants");
        if (!Plan.empty())
          Lowering.Plan = Plan;
        return makeCPUEntry(**M, Lowering);
      },
      [&](ArrayRef<std::string> Entry) {
        to_integer(Entry[CompileNs], Loaded.CompileNs, 10);
        for (size_t At = FirstChoice; At != Entry.size(); At += 3)
          Loaded.Choices.push_back({Entry[At], decodeRatio(Entry[At + 1]),
                                    decodeRatio(Entry[At + 2])});
        return LoadedObject::load(Entry[CodeItself], Variables.get(),
                                  Options.Debug)
            .moveInto(Loaded.Object);
      });
  if (Err)
    return Err;
  Loaded.Descriptor = static_cast<const weft_kernel *>(
      Loaded.Object->lookup(getDescriptorName(Kernel)));
  if (!Loaded.Descriptor)
    return createStringError("the code has no descriptor");
  return Loaded;
}

PTXOptions KernelCompiler::getGPUOptions(const LaunchKnowledge &Launch,
                                         bool Task) const {
  PTXOptions Lowering = getPTXOptions(Options);
  Lowering.Arch = GPUArch;
  Lowering.Task = Task;
  Lowering.StartsEarly = !Task && GPUArch >= EarlyStartArch;
  Lowering.Launch = Launch;
  return Lowering;
}

using ModuleMaker =
    function_ref<Expected<std::unique_ptr<Module>>(LLVMContext &)>;

static Expected<std::string> getPTX(const DiskCache &Cache, CacheKey Key,
                                    const PTXOptions &Lowering,
                                    ModuleMaker Make) {
  std::string PTX;
  Error Err = withEntry(
      Cache, Key.add(printPTXOptions(Lowering)),
      [&](LLVMContext &Context) -> Expected<DiskCache::Fields> {
        auto M = Make(Context);
        if (!M)
          return M.takeError();
        return makeEntry(compileToPTX(**M, Lowering));
      },
      [&](ArrayRef<std::string> Entry) {
        PTX = Entry[CodeItself];
        return Error::success();
      });
  if (Err)
    return Err;
  return PTX;
}

Expected<std::string>
KernelCompiler::compileForGPU(StringRef Kernel, const PTXOptions &Lowering) {
  return getPTX(Cache, getKey("ptx").add(Kernel), Lowering,
                [&](LLVMContext &Context) {
                  return extractKernel(Bitcode, Kernel, Context);
                });
}

Expected<std::string> KernelCompiler::compileFused(
    ArrayRef<std::pair<const KernelCompiler *, StringRef>> Kernels,
    ArrayRef<uint32_t> SameAs, const PTXOptions &Lowering) {
  CacheKey Key = getKey("fused");
  for (auto [Program, Kernel] : Kernels)
    Key.add(Program->Digest).add(Kernel);
  for (uint32_t Param : SameAs)
    Key.add(Param);
  auto Fuse = [&](LLVMContext &Context) -> Expected<std::unique_ptr<Module>> {
    std::vector<std::unique_ptr<Module>> Steps;
    for (auto [Program, Kernel] : Kernels)
      if (Error Err = extractKernel(Program->Bitcode, Kernel, Context)
                          .moveInto(Steps.emplace_back()))
        return Err;
    return fuseKernels(std::move(Steps), SameAs);
  };
  return getPTX(Cache, Key, Lowering, Fuse);
}
