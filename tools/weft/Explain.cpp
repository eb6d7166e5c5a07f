//===- Explain.cpp - weft explain -----------------------------------------===//

#include "Command.h"
#include "Devices.h"
#include "GPUOptions.h"
#include "ImageOptions.h"
#include "SourceOptions.h"
#include "TargetOptions.h"
#include "weft/Analysis/Summary.h"
#include "weft/Codegen/Backend.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/JIT/Isolation.h"
#include "weft/Report/Explanation.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;

static Error explain();
Command weft::ExplainCommand("explain",
                             "Show what the compiler did, by source line",
                             explain);

namespace {
enum class CodeFor { CPU, PTX };
} // namespace

static SourceOptions Input(ExplainCommand);
static cl::opt<CodeFor>
    Targets("target", cl::desc("What the kernels are to run on"),
            cl::values(clEnumValN(CodeFor::CPU, "cpu", "The CPU (default)"),
                       clEnumValN(CodeFor::PTX, "ptx", "An NVIDIA GPU")),
            cl::sub(ExplainCommand));
static GPUOptions GPU(ExplainCommand);
static ImageOptions Images(ExplainCommand);
static TargetOptions Machine(ExplainCommand);
static cl::opt<std::string> KernelName("kernel",
                                       cl::desc("Explain only this kernel"),
                                       cl::value_desc("name"),
                                       cl::sub(ExplainCommand));
static cl::opt<bool> AsJSON("json", cl::desc("Print JSON"),
                            cl::sub(ExplainCommand));

static bool isForGPU() { return Targets == CodeFor::PTX; }

static Error lower(Module &M, const BuildOptions &Options) {
  if (!isForGPU()) {
    Expected<CPUOptions> Lowering = Machine.getCPUOptions(Options);
    return Lowering ? lowerForCPU(M, *Lowering) : Lowering.takeError();
  }
  Expected<PTXOptions> Lowering = GPU.get(Options, Machine);
  return Lowering ? lowerForGPU(M, *Lowering) : Lowering.takeError();
}

/// Lowers a copy of \p Kernel by itself, so that every remark is about it.
static Expected<Explanation> explainKernel(Function &Kernel,
                                           const BuildOptions &Options) {
  Explanation E{.Kernel = getSignature(Kernel).Name,
                .Place = SourcePlace(Kernel.getSubprogram()),
                .ForGPU = isForGPU(),
                .LocalBytes = summarize(Kernel, Options.Width).LocalBytes};
  std::unique_ptr<Module> Copy = CloneModule(*Kernel.getParent());
  for (Function *Other : getKernels(*Copy))
    if (Other->getName() != Kernel.getName())
      Other->eraseFromParent();

  logDiagnostics(Kernel.getContext(), errs(),
                 [&](const auto &Remark) { E.add(Remark); });
  Error Err = lower(*Copy, Options);
  logDiagnostics(Kernel.getContext(), errs());
  if (Err)
    return Err;
  for (const Function &F : *Copy)
    if (F.hasFnAttribute("target-cpu"))
      E.Target = F.getFnAttribute("target-cpu").getValueAsString();
  return E;
}

/// Registers are assigned by the driver, so this asks the first GPU, if there
/// is one, about a large launch.
static Error addRegisters(MutableArrayRef<Explanation> Kernels) {
  weft_device *Device;
  if (weft_device_get(1, &Device) != WEFT_SUCCESS)
    return Error::success();
  Expected<Program> Built =
      Input.buildProgram(weft_device_get_info(Device)->gpu_arch);
  if (!Built)
    return Built.takeError();
  std::optional<Size3> Given = cantFail(Machine.getLocalSize());
  for (Explanation &E : Kernels) {
    const weft_kernel *Kernel = Built->findKernel(E.Kernel);
    Size3 Local = Given.value_or(Size3{256, 1, 1});
    if (Kernel->required_local_size[0])
      copy(Kernel->required_local_size, Local.begin());
    weft_range Range{.dims = 3};
    for (auto [Dim, Extent] : enumerate(Local)) {
      Range.local[Dim] = Extent;
      Range.global[Dim] = Extent * (Dim ? 1 : 1 << 16);
    }
    weft_kernel_usage Usage;
    if (Error Err =
            toError(weft_get_kernel_usage(Device, Kernel, &Range, &Usage)))
      return Err;
    E.Registers = Usage.registers_per_item;
  }
  return Error::success();
}

static Expected<std::vector<Explanation>> explainKernels(BuildOptions Options) {
  // Remarks take their lines, and the names of variables, from this.
  Options.Debug = true;
  LLVMContext Context;
  logDiagnostics(Context, errs());
  Expected<std::unique_ptr<Module>> M = Input.readModule(Options, Context);
  if (!M)
    return M.takeError();
  if (Error Err = prepareKernels(**M, Options, isForGPU()))
    return Err;
  if (Error Err = Images.assume(getKernels(**M)))
    return Err;

  std::vector<Explanation> Kernels;
  for (Function *Kernel : getKernels(**M))
    if (KernelName.empty() || getSignature(*Kernel).Name == KernelName)
      if (Error Err =
              explainKernel(*Kernel, Options).moveInto(Kernels.emplace_back()))
        return Err;
  if (Kernels.empty())
    return createStringError(
        "'" + Input.getPath() + "' has no kernel" +
        (KernelName.empty() ? "" : " named '" + KernelName + "'"));
  if (isForGPU())
    if (Error Err = addRegisters(Kernels))
      return Err;
  return Kernels;
}

static void printText(ArrayRef<Explanation> Kernels) {
  std::unique_ptr<MemoryBuffer> Latest;
  auto ReadSource = [&](StringRef Path) {
    Latest = Input.getText(Path);
    return Latest ? Latest->getBuffer() : "";
  };
  ListSeparator Gap("\n\n");
  for (const Explanation &E : Kernels)
    printExplanation(E, ReadSource, outs() << Gap);
}

static Error explain() {
  if (!isForGPU() && GPU.isGiven())
    return createStringError("options for a GPU need --target ptx");
  Expected<BuildOptions> Options = Input.getBuildOptions();
  if (!Options)
    return Options.takeError();
  return runIsolated([&]() -> Error {
    Expected<std::vector<Explanation>> Kernels = explainKernels(*Options);
    if (!Kernels)
      return Kernels.takeError();
    if (AsJSON)
      outs() << formatv("{0:2}\n", toJSON(*Kernels));
    else
      printText(*Kernels);
    return Error::success();
  });
}
