//===- Executable.cpp - Kernels that are compiled at launch ---------------===//

#include "weft/JIT/Executable.h"
#include "CPUVariant.h"
#include "GPUVariant.h"
#include "KernelCompiler.h"
#include "LaunchObserver.h"
#include "weft/Analysis/Footprint.h"
#include "weft/Analysis/KernelEffects.h"
#include "weft/Analysis/Summary.h"
#include "weft/Codegen/Extraction.h"
#include "weft/JIT/Isolation.h"
#include "weft/JIT/Tuning.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace weft;

class Executable::Kernel {
public:
  Kernel(Function &F, std::shared_ptr<KernelCompiler> Shared);

  CompiledVariant *getNewestVariant() const { return Entries.getNewest(); }

  weft_kernel Descriptor;

private:
  static const weft_kernel *specialize(const weft_kernel *Descriptor,
                                       const weft_code_request *Request,
                                       char *Message, size_t MessageSize);
  Expected<CompiledVariant *> findVariant(const weft_code_request &Request);

  const std::shared_ptr<KernelCompiler> Compiler;
  const DeviceKind Device;
  /// Descriptor points into these three.
  const Signature Sig;
  std::vector<weft_param> Params;
  std::string Footprint;
  const LaunchObserver Observer;
  const bool HasAtomics;
  /// Only a GPU has tasks.
  VariantCache Entries, Tasks;
};

Executable::Kernel::Kernel(Function &F, std::shared_ptr<KernelCompiler> Shared)
    : Compiler(std::move(Shared)),
      Device(Compiler->GPUArch ? DeviceKind::GPU : DeviceKind::CPU),
      Sig(getSignature(F)), Observer(F, Device),
      HasAtomics(
          any_of(instructions(F), IsaPred<AtomicRMWInst, AtomicCmpXchgInst>)),
      Entries(Device, Sig.Params), Tasks(Device, Sig.Params) {
  for (const Parameter &P : Sig.Params)
    Params.push_back({P.Name.c_str(), P.TypeName.c_str(), P.Kind, P.Flags,
                      P.Scalar, P.Components, P.Offset, P.Size});

  KernelSummary Summary = summarize(F, Compiler->Options.Width);
  Size3 Required = Sig.RequiredLocalSize.value_or(Size3{});
  Descriptor = {
      .version = WEFT_KERNEL_VERSION,
      .flags = Summary.Flags,
      .name = Sig.Name.c_str(),
      .attributes = Sig.Attributes.c_str(),
      .params = Params.data(),
      .param_count = uint32_t(Params.size()),
      .args_size = Sig.ArgsSize,
      .required_local_size = {Required[0], Required[1], Required[2]},
      .sub_group_size = Compiler->GPUArch ? 32 : Summary.SubGroupSize,
      .local_bytes = Summary.LocalBytes,
      .private_bytes = Summary.PrivateBytes,
      .cost = Summary.Cost,
      .cpu_features = "",
      .specialize = specialize,
      .specializer_data = this,
  };
  // A CPU's variants bring their own.
  if (Device == DeviceKind::GPU) {
    Footprint = findEffects(F).findFootprint(F).encode();
    Descriptor.footprint =
        reinterpret_cast<const weft_footprint *>(Footprint.data());
  }
}

Expected<CompiledVariant *>
Executable::Kernel::findVariant(const weft_code_request &Request) {
  if (Request.gpu_arch != Compiler->GPUArch)
    return createStringError("the program was built for another device");
  bool Task = Request.flags & WEFT_GPU_TASK;
  auto Compile = [&](const LaunchKnowledge &Assumed)
      -> Expected<std::shared_ptr<CompiledVariant>> {
    if (Device == DeviceKind::CPU)
      return makeCPUVariant(Compiler, Sig.Name, Assumed, HasAtomics);
    return makeGPUVariant(Compiler, Descriptor, Assumed, Task);
  };
  LaunchKnowledge Seen;
  if (Compiler->Options.Optimize)
    Seen = Observer.observe(Descriptor, Request);
  uint64_t Items = countItems(*Request.geometry);
  // One item takes about as long as a vector of them.
  uint64_t ScalarCycles = Device == DeviceKind::CPU
                              ? SaturatingMultiply(Items, Descriptor.cost)
                              : 0;
  return (Task ? Tasks : Entries).get(Seen, Items, ScalarCycles, Compile);
}

/// On failure, errno tells the runtime whether memory was lacking.
const weft_kernel *
Executable::Kernel::specialize(const weft_kernel *Descriptor,
                               const weft_code_request *Request, char *Message,
                               size_t MessageSize) {
  auto &K = *static_cast<Kernel *>(Descriptor->specializer_data);
  CompiledVariant *Found = nullptr;
  auto Find = [&] {
    if (Error Err = K.findVariant(*Request).moveInto(Found)) {
      int Cause = isOutOfMemory(Err) ? ENOMEM : EINVAL;
      std::snprintf(Message, MessageSize, "%s",
                    toString(std::move(Err)).c_str());
      errno = Cause;
    }
  };
  if (!runWithinMemory(Find)) {
    std::snprintf(Message, MessageSize, "out of memory");
    errno = ENOMEM;
  }
  return Found ? Found->getDescriptor() : nullptr;
}

Executable::Executable(Module &M, std::string Bitcode, BuildOptions Options,
                       unsigned GPUArch)
    : VariableBytes(weft::getVariableBytes(M)) {
  auto Compiler = std::make_shared<KernelCompiler>(
      std::move(Bitcode), std::move(Options), GPUArch, VariableBytes != 0);
  for (Function *F : getKernels(M))
    Kernels.push_back(std::make_unique<Kernel>(*F, Compiler));
}

Executable::~Executable() = default;

const weft_kernel &Executable::getKernel(size_t Index) const {
  return Kernels[Index]->Descriptor;
}

Tuning *Tuning::findNewest(const weft_kernel &Kernel) {
  assert(Kernel.specialize && "the kernel is not a Program's");
  CompiledVariant *Newest =
      static_cast<Executable::Kernel *>(Kernel.specializer_data)
          ->getNewestVariant();
  return Newest ? Newest->getTuning() : nullptr;
}
