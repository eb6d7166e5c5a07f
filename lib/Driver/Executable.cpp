//===- Executable.cpp - Kernels that are compiled at launch ---------------===//

#include "Executable.h"
#include "DiskCache.h"
#include "Extraction.h"
#include "weft/Analysis/Summary.h"
#include "weft/Driver/Backend.h"
#include "weft/Driver/Diagnostics.h"
#include "weft/Driver/Isolation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace weft;

Executable::Executable(Module &M, std::string Bitcode, BuildOptions Options,
                       unsigned GPUArch)
    : Bitcode(std::move(Bitcode)), Options(std::move(Options)),
      GPUArch(GPUArch), VariableBytes(weft::getVariableBytes(M)) {
  CacheKey Key("executable");
  for (const std::string &Arg : this->Options.LoweringArgs)
    Key.add(Arg);
  Digest = Key.add(this->Bitcode).str();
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

CacheKey Executable::getKey(StringRef Purpose) const {
  return CacheKey(Purpose).add(Digest).add(describeHost());
}

/// The object that the cache has for \p Key, or else that \p Generate makes.
static Expected<std::string>
getObject(const CacheKey &Key,
          function_ref<Expected<std::string>(LLVMContext &)> Generate) {
  if (auto Entry = loadFromCache(Key); Entry && Entry->size() == 1)
    return std::move(Entry->front());

  std::string Object, Messages;
  raw_string_ostream Log(Messages);
  Error Err = runIsolated([&]() -> Error {
    LLVMContext Context;
    logDiagnostics(Context, Log);
    if (Error Err = Generate(Context).moveInto(Object))
      return Err;
    storeInCache(Key, {Object});
    return Error::success();
  });
  if (!Err)
    return Object;
  logError(std::move(Err), Log);
  return createStringError(StringRef(Messages).rtrim());
}

/// The code runs here, whatever machine the program's IR was made for.
static CPUOptions getHostOptions(const BuildOptions &Options) {
  CPUOptions Result = getCPUOptions(Options);
  Result.Triple = sys::getProcessTriple();
  Result.CPU = "native";
  return Result;
}

Error Executable::loadVariables() {
  std::lock_guard Lock(Mutex);
  if (Variables || !VariableBytes)
    return Error::success();
  Expected<std::string> Object = getObject(
      getKey("variables"), [&](LLVMContext &Context) -> Expected<std::string> {
        auto M = extractVariables(Bitcode, Context);
        if (!M)
          return M.takeError();
        return emitCPUCode(**M, getHostOptions(Options), CodeKind::Object);
      });
  if (!Object)
    return Object.takeError();
  return LoadedObject::load(*Object, nullptr, Options.Debug)
      .moveInto(Variables);
}

Expected<const weft_kernel *>
Executable::compileForCPU(const Kernel &K, const LaunchShape &Shape) {
  if (Error Err = loadVariables())
    return Err;

  CacheKey Key = getKey("cpu").add(K.Sig.Name).add(Shape.Facts.value_or(~0u));
  for (unsigned Extent : Shape.LocalSize.value_or(Size3{}))
    Key.add(Extent);
  Expected<std::string> Object =
      getObject(Key, [&](LLVMContext &Context) -> Expected<std::string> {
        auto M = extractKernel(Bitcode, K.Sig.Name, Context);
        if (!M)
          return M.takeError();
        CPUOptions Lowering = getHostOptions(Options);
        Lowering.LocalSize = Shape.LocalSize;
        Lowering.Facts = Shape.Facts;
        if (Error Err = lowerForCPU(**M, Lowering))
          return Err;
        return emitCPUCode(**M, Lowering, CodeKind::Object);
      });
  if (!Object)
    return Object.takeError();

  auto Loaded = LoadedObject::load(*Object, Variables.get(), Options.Debug);
  if (!Loaded)
    return Loaded.takeError();
  Expected<void *> Address = (*Loaded)->lookup(getDescriptorName(K.Sig.Name));
  if (!Address)
    return Address.takeError();
  std::lock_guard Lock(Mutex);
  Code.push_back(std::move(*Loaded));
  return static_cast<const weft_kernel *>(*Address);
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
  Expected<const weft_kernel *> Form = K.Parent->getForm(K, *Geometry, GPUArch);
  if (Form)
    return *Form;
  std::snprintf(Message, MessageSize, "%s", toString(Form.takeError()).c_str());
  return nullptr;
}

Expected<std::string> Executable::compileForGPU(const Kernel &K,
                                                const LaunchKnowledge &Launch,
                                                bool Task) {
  PTXOptions Lowering = getPTXOptions(Options);
  Lowering.Arch = GPUArch;
  Lowering.Task = Task;
  if (Options.Optimize)
    Lowering.Launch = Launch;
  return getObject(getKey("ptx").add(K.Sig.Name).add(printPTXOptions(Lowering)),
                   [&](LLVMContext &Context) -> Expected<std::string> {
                     auto M = extractKernel(Bitcode, K.Sig.Name, Context);
                     if (!M)
                       return M.takeError();
                     return compileToPTX(**M, Lowering);
                   });
}

const weft_gpu_code *
Executable::specializeForGPU(const weft_gpu_code *Code,
                             const weft_gpu_request *Request, char *Message,
                             size_t MessageSize) {
  auto &K = *static_cast<Kernel *>(Code->specializer_data);
  Expected<const weft_gpu_code *> Form = K.GPUForms.get(
      K.Sig, *Request, [&](const LaunchKnowledge &Launch, bool Task) {
        return K.Parent->compileForGPU(K, Launch, Task);
      });
  if (Form)
    return *Form;
  std::snprintf(Message, MessageSize, "%s", toString(Form.takeError()).c_str());
  return nullptr;
}
