//===- KernelCompiler.cpp - From a program's kernels to code --------------===//

#include "KernelCompiler.h"
#include "weft/Codegen/Backend.h"
#include "weft/Codegen/Extraction.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/IR/Descriptor.h"
#include "weft/JIT/Isolation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace weft;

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
    : Options(std::move(Given)), GPUArch(GPUArch), Bitcode(std::move(Code)),
      Processor(getProcessor()), HasVariables(HasVariables) {
  CacheKey Key("executable");
  for (const std::string &Arg : Options.LoweringArgs)
    Key.add(Arg);
  Digest = Key.add(Bitcode).add(describeHost()).add(Processor).str();
}

CacheKey KernelCompiler::getKey(StringRef Purpose) const {
  return CacheKey(Purpose).add(Digest);
}

/// Gives \p Use the object that the cache has for \p Key, or else the one that
/// \p Generate makes. Both run isolated.
static Error
withObject(const CacheKey &Key,
           function_ref<Expected<std::string>(LLVMContext &)> Generate,
           function_ref<Error(std::string)> Use) {
  std::string Messages;
  raw_string_ostream Log(Messages);
  Error Err = runIsolated([&]() -> Error {
    if (auto Entry = loadFromCache(Key); Entry && Entry->size() == 1)
      return Use(std::move(Entry->front()));
    LLVMContext Context;
    logDiagnostics(Context, Log);
    Expected<std::string> Object = Generate(Context);
    if (!Object)
      return Object.takeError();
    storeInCache(Key, {*Object});
    return Use(std::move(*Object));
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
  Error Err = withObject(
      getKey("variables"),
      [&](LLVMContext &Context) -> Expected<std::string> {
        auto M = extractVariables(Bitcode, Context);
        if (!M)
          return M.takeError();
        // A variable may point to a function.
        if (Error Err = lowerForCPU(**M, getHostOptions(Options, Processor)))
          return Err;
        return emitCPUCode(**M, getHostOptions(Options, Processor),
                           CodeKind::Object);
      },
      [&](const std::string &Object) {
        return LoadedObject::load(Object, nullptr, Options.Debug)
            .moveInto(Loaded);
      });
  // Another kernel's first launch may have been quicker.
  if (std::lock_guard Lock(Mutex); !Variables)
    Variables = std::move(Loaded);
  return Err;
}

Expected<LoadedKernel>
KernelCompiler::compileForCPU(StringRef Kernel, const LaunchKnowledge &Launch) {
  if (Error Err = loadVariables())
    return Err;

  LoadedKernel Loaded;
  Error Err = withObject(
      getKey("cpu").add(Kernel).add(Launch.str()),
      [&](LLVMContext &Context) -> Expected<std::string> {
        auto M = extractKernel(Bitcode, Kernel, Context);
        if (!M)
          return M.takeError();
        CPUOptions Lowering = getHostOptions(Options, Processor);
        Lowering.Launch = Launch;
        Lowering.KnowsFacts = Launch.LocalSize.has_value();
        if (Error Err = lowerForCPU(**M, Lowering))
          return Err;
        return emitCPUCode(**M, Lowering, CodeKind::Object);
      },
      [&](const std::string &Object) {
        return LoadedObject::load(Object, Variables.get(), Options.Debug)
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

Expected<std::string>
KernelCompiler::compileForGPU(StringRef Kernel, const LaunchKnowledge &Launch,
                              bool Task) {
  PTXOptions Lowering = getPTXOptions(Options);
  Lowering.Arch = GPUArch;
  Lowering.Task = Task;
  Lowering.Launch = Launch;
  std::string PTX;
  Error Err = withObject(
      getKey("ptx").add(Kernel).add(printPTXOptions(Lowering)),
      [&](LLVMContext &Context) -> Expected<std::string> {
        auto M = extractKernel(Bitcode, Kernel, Context);
        if (!M)
          return M.takeError();
        return compileToPTX(**M, Lowering);
      },
      [&](std::string Text) {
        PTX = std::move(Text);
        return Error::success();
      });
  if (Err)
    return Err;
  return PTX;
}
