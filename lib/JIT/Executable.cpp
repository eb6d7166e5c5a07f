//===- Executable.cpp - Kernels that are compiled at launch ---------------===//

#include "weft/JIT/Executable.h"
#include "weft/Analysis/Summary.h"
#include "weft/Cache/DiskCache.h"
#include "weft/Codegen/Backend.h"
#include "weft/Codegen/Extraction.h"
#include "weft/Frontend/Diagnostics.h"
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

Executable::Executable(Module &M, std::string Bitcode, BuildOptions Options,
                       unsigned GPUArch)
    : Bitcode(std::move(Bitcode)), Options(std::move(Options)),
      GPUArch(GPUArch), VariableBytes(weft::getVariableBytes(M)) {
  CacheKey Key("executable");
  for (const std::string &Arg : this->Options.LoweringArgs)
    Key.add(Arg);
  Digest = Key.add(this->Bitcode).add(describeHost()).str();
  for (Function *F : getKernels(M))
    addKernel(*F);
}

void Executable::addKernel(Function &F) {
  Kernel &K = Kernels.emplace_back();
  K.Parent = this;
  K.Sig = getSignature(F);
  for (const Parameter &P : K.Sig.Params)
    K.Params.push_back({P.Name.c_str(), P.TypeName.c_str(), P.Kind, P.Flags,
                        P.Scalar, P.Components, P.Offset, P.Size});

  KernelSummary Summary = summarize(F, Options.Width);
  Size3 Required = K.Sig.RequiredLocalSize.value_or(Size3{});
  K.Descriptor = {
      .version = WEFT_KERNEL_VERSION,
      .flags = Summary.Flags,
      .name = K.Sig.Name.c_str(),
      .attributes = K.Sig.Attributes.c_str(),
      .params = K.Params.data(),
      .param_count = uint32_t(K.Params.size()),
      .args_size = K.Sig.ArgsSize,
      .required_local_size = {Required[0], Required[1], Required[2]},
      .sub_group_size = GPUArch ? 32 : Summary.SubGroupSize,
      .local_bytes = Summary.LocalBytes,
      .private_bytes = Summary.PrivateBytes,
      .cost = Summary.Cost,
      .cpu_features = "",
      .specialize = specialize,
      .specializer_data = &K,
  };
  K.GPUCode = {.version = WEFT_GPU_CODE_VERSION,
               .specialize = specializeForGPU,
               .specializer_data = &K};
  if (GPUArch)
    K.Descriptor.gpu = &K.GPUCode;
}

/// The processor that the JIT compiles for.
static StringRef getProcessor() {
  StringRef Name = std::getenv("WEFT_CPU");
  return Name.empty() ? "native" : Name;
}

CacheKey Executable::getKey(StringRef Purpose) const {
  return CacheKey(Purpose).add(Digest).add(getProcessor());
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

/// What a specializer returns and says for the outcome of \p Find. On failure,
/// errno tells the runtime whether memory was lacking.
template <typename Fn>
static auto answer(Fn Find, char *Message, size_t MessageSize) {
  typename decltype(Find())::value_type Result = nullptr;
  auto Run = [&] {
    if (Error Err = Find().moveInto(Result)) {
      int Cause = isOutOfMemory(Err) ? ENOMEM : EINVAL;
      std::snprintf(Message, MessageSize, "%s",
                    toString(std::move(Err)).c_str());
      errno = Cause;
    }
  };
  if (!runWithinMemory(Run)) {
    std::snprintf(Message, MessageSize, "out of memory");
    errno = ENOMEM;
  }
  return Result;
}

/// The code runs here, whatever machine the program's IR was made for.
static CPUOptions getHostOptions(const BuildOptions &Options) {
  CPUOptions Result = getCPUOptions(Options);
  Result.Triple = sys::getProcessTriple();
  Result.CPU = getProcessor();
  return Result;
}

Error Executable::loadVariables() {
  if (std::lock_guard Lock(Mutex); Variables || !VariableBytes)
    return Error::success();
  std::unique_ptr<LoadedObject> Loaded;
  Error Err = withObject(
      getKey("variables"),
      [&](LLVMContext &Context) -> Expected<std::string> {
        auto M = extractVariables(Bitcode, Context);
        if (!M)
          return M.takeError();
        // A variable may point to a function.
        if (Error Err = lowerForCPU(**M, getHostOptions(Options)))
          return Err;
        return emitCPUCode(**M, getHostOptions(Options), CodeKind::Object);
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

Expected<const weft_kernel *>
Executable::compileForCPU(const Kernel &K, const LaunchShape &Shape) {
  if (Error Err = loadVariables())
    return Err;

  CacheKey Key = getKey("cpu").add(K.Sig.Name).add(Shape.Facts.value_or(~0u));
  for (unsigned Extent : Shape.LocalSize.value_or(Size3{}))
    Key.add(Extent);
  std::list<std::unique_ptr<LoadedObject>> Loaded(1);
  const weft_kernel *Form = nullptr;
  Error Err = withObject(
      Key,
      [&](LLVMContext &Context) -> Expected<std::string> {
        auto M = extractKernel(Bitcode, K.Sig.Name, Context);
        if (!M)
          return M.takeError();
        CPUOptions Lowering = getHostOptions(Options);
        Lowering.LocalSize = Shape.LocalSize;
        Lowering.Facts = Shape.Facts;
        if (Error Err = lowerForCPU(**M, Lowering))
          return Err;
        return emitCPUCode(**M, Lowering, CodeKind::Object);
      },
      [&](const std::string &Object) -> Error {
        if (Error Err =
                LoadedObject::load(Object, Variables.get(), Options.Debug)
                    .moveInto(Loaded.front()))
          return Err;
        Form = static_cast<const weft_kernel *>(
            Loaded.front()->lookup(getDescriptorName(K.Sig.Name)));
        return Form ? Error::success()
                    : createStringError("the code has no descriptor");
      });
  if (Err)
    return Err;
  std::lock_guard Lock(Mutex);
  Code.splice(Code.end(), Loaded);
  return Form;
}

Expected<const weft_kernel *>
Executable::getForm(Kernel &K, const weft_geometry &Geometry, unsigned Arch) {
  if (Arch != GPUArch)
    return createStringError("the program was built for another device");
  // A GPU's code depends on the arguments too, so its back end asks later.
  if (GPUArch)
    return &K.Descriptor;
  auto Compile = [&](const LaunchShape &Shape) {
    return compileForCPU(K, Shape);
  };
  return Options.Optimize ? K.Forms.get(Geometry, Compile)
                          : K.Forms.getGeneric(Compile);
}

const weft_kernel *Executable::specialize(const weft_kernel *Descriptor,
                                          const weft_geometry *Geometry,
                                          uint32_t GPUArch, char *Message,
                                          size_t MessageSize) {
  auto &K = *static_cast<Kernel *>(Descriptor->specializer_data);
  return answer([&] { return K.Parent->getForm(K, *Geometry, GPUArch); },
                Message, MessageSize);
}

Expected<std::string> Executable::compileForGPU(const Kernel &K,
                                                const LaunchKnowledge &Launch,
                                                bool Task) {
  PTXOptions Lowering = getPTXOptions(Options);
  Lowering.Arch = GPUArch;
  Lowering.Task = Task;
  if (Options.Optimize)
    Lowering.Launch = Launch;
  std::string PTX;
  Error Err = withObject(
      getKey("ptx").add(K.Sig.Name).add(printPTXOptions(Lowering)),
      [&](LLVMContext &Context) -> Expected<std::string> {
        auto M = extractKernel(Bitcode, K.Sig.Name, Context);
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

const weft_gpu_code *
Executable::specializeForGPU(const weft_gpu_code *Code,
                             const weft_gpu_request *Request, char *Message,
                             size_t MessageSize) {
  auto &K = *static_cast<Kernel *>(Code->specializer_data);
  auto Compile = [&](const LaunchKnowledge &Launch, bool Task) {
    return K.Parent->compileForGPU(K, Launch, Task);
  };
  ForkDelay Delay;
  return answer([&] { return K.GPUForms.get(K.Sig, *Request, Compile); },
                Message, MessageSize);
}
