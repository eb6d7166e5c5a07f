//===- Explain.cpp - weft explain -----------------------------------------===//

#include "Candidates.h"
#include "Command.h"
#include "Devices.h"
#include "GPUOptions.h"
#include "ImageOptions.h"
#include "SourceOptions.h"
#include "TargetOptions.h"
#include "weft/Analysis/Summary.h"
#include "weft/Codegen/Backend.h"
#include "weft/Data/Arguments.h"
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

static cl::opt<bool> ListsCandidates("candidates",
                                     cl::desc("List the CPU's best plans"),
                                     cl::sub(ExplainCommand));
static cl::opt<std::string>
    GlobalSize("global",
               cl::desc("Measure the candidates on launches of this range"),
               cl::value_desc("X[,Y[,Z]]"), cl::sub(ExplainCommand));
static cl::list<std::string>
    Settings(cl::Positional, cl::desc("[<name=value>..., as for weft run]"),
             cl::sub(ExplainCommand));

/// Set if the kernel has been launched.
static std::optional<MeasuredKernel> Measured;
/// For each kernel that is explained.
static StringMap<CandidateList> CandidatesOf;

static bool isForGPU() { return Targets == CodeFor::PTX; }

static Expected<CPUOptions> getLowering(const BuildOptions &Options) {
  Expected<CPUOptions> Lowering = Machine.getCPUOptions(Options);
  if (!Lowering || !ListsCandidates)
    return Lowering;
  // Only code that is compiled at launch has candidates, and it knows its
  // facts.
  Lowering->KnowsFacts = true;
  Lowering->Launch.Facts = getUsefulFacts(DeviceKind::CPU);
  if (Measured) {
    Lowering->Launch = Measured->Assumed;
    for (const MeasuredPlan &Plan : drop_begin(Measured->Candidates.Plans))
      if (Plan.IsInUse)
        Lowering->Plan = Plan.Text;
  }
  return Lowering;
}

static Error lower(Module &M, const BuildOptions &Options) {
  if (!isForGPU()) {
    Expected<CPUOptions> Lowering = getLowering(Options);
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
  CandidatesOf[E.Kernel] =
      Measured ? Measured->Candidates : predictCandidates(*Copy);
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
  for (const Explanation &E : Kernels) {
    printExplanation(E, ReadSource, outs() << Gap);
    if (ListsCandidates)
      CandidatesOf[E.Kernel].print(outs());
  }
}

static void printJSON(ArrayRef<Explanation> Kernels) {
  json::Value Whole = toJSON(Kernels);
  if (ListsCandidates)
    for (auto [E, Object] :
         zip_equal(Kernels, *Whole.getAsObject()->getArray("kernels")))
      (*Object.getAsObject())["candidates"] = CandidatesOf[E.Kernel].toJSON();
  outs() << formatv("{0:2}\n", Whole);
}

static Error measure() {
  if (!ListsCandidates || GlobalSize.empty())
    return createStringError(
        "to launch a kernel, give --candidates and --global");
  if (Machine.namesProcessor())
    return createStringError(
        "candidates are measured on this machine, so "
        "--global excludes --triple, --cpu and --features");
  auto Sizes = parseSizes(GlobalSize);
  if (!Sizes)
    return createStringError("--global: " + toString(Sizes.takeError()));
  Expected<std::optional<Size3>> Local = Machine.getLocalSize();
  if (!Local)
    return Local.takeError();
  weft_range Range = {.dims = uint32_t(Sizes->size())};
  copy(*Sizes, Range.global);
  if (*Local) {
    if (any_of(drop_begin(**Local, Range.dims),
               [](unsigned N) { return N > 1; }))
      return createStringError(
          "--local: expected as many dimensions as --global has");
    std::copy_n((*Local)->begin(), Range.dims, Range.local);
  }
  if (Error Err = measureCandidates(Input, KernelName, Range,
                                    {Settings.begin(), Settings.end()})
                      .moveInto(Measured))
    return Err;
  KernelName = Measured->Name;
  return Error::success();
}

static Error explain() {
  if (!isForGPU() && GPU.isGiven())
    return createStringError("options for a GPU need --target ptx");
  if (isForGPU() && ListsCandidates)
    return createStringError("only code for the CPU has candidates");
  if (!GlobalSize.empty() || !Settings.empty())
    if (Error Err = measure())
      return Err;
  Expected<BuildOptions> Options = Input.getBuildOptions();
  if (!Options)
    return Options.takeError();
  return runIsolated([&]() -> Error {
    Expected<std::vector<Explanation>> Kernels = explainKernels(*Options);
    if (!Kernels)
      return Kernels.takeError();
    if (AsJSON)
      printJSON(*Kernels);
    else
      printText(*Kernels);
    return Error::success();
  });
}
