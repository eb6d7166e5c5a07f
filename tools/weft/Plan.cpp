//===- Plan.cpp - weft plan -----------------------------------------------===//

#include "weft/Report/Plan.h"
#include "Command.h"
#include "Devices.h"
#include "OutputFiles.h"
#include "RangeOptions.h"
#include "SourceOptions.h"
#include "weft/Data/Arguments.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace weft;

static Error plan();
Command weft::PlanCommand("plan", "Show how a range is distributed on a device",
                          plan);

template <typename T>
static cl::opt<T> option(StringRef Name, StringRef Value, StringRef Meaning) {
  return cl::opt<T>(Name, cl::value_desc(Value), cl::desc(Meaning),
                    cl::sub(PlanCommand));
}

static SourceOptions Input(PlanCommand, cl::Optional);
static RangeOptions Sizes(PlanCommand);
static auto KernelName = option<std::string>(
    "kernel", "name", "The kernel, if the file has several");
static auto DeviceName = option<std::string>(
    "device", "name", "cpu (the default), cuda, cuda:N, k40 or h100");
static auto Units = option<unsigned>(
    "units", "n", "Plan for an abstract device that holds one group per unit");
static auto Registers =
    option<unsigned>("registers", "n", "The registers that an item uses");
static auto LocalMemory = option<uint64_t>(
    "local-memory", "bytes",
    "A group's local memory, besides what the kernel declares");
static auto LocalSplit = option<unsigned>(
    "local-split", "KiB", "A unit's local memory: on the k40, 48, 32 or 16");
static auto LastFastest = option<bool>(
    "last-fastest", "", "Count with the last dimension fastest, as SYCL does");
static auto Lane =
    option<uint64_t>("lane", "n", "Say which item this lane runs");
static auto Unit = option<uint64_t>("unit", "n", "The unit of that lane");
static auto Batch = option<uint64_t>("batch", "n", "The batch of that lane");
static auto Item = option<std::string>("item", "X[,Y[,Z]]",
                                       "Say which lane runs this global id");
static auto AsJSON = option<bool>("json", "", "Print JSON");
static auto PicturePath = option<std::string>(
    "svg", "file", "Also draw the groups, coloured by unit and batch");

/// Returns the runtime's device, or null for one that is only a description.
static Expected<weft_device *> chooseDevice(PlanDevice &Device) {
  if (Units.getNumOccurrences()) {
    if (DeviceName.getNumOccurrences())
      return createStringError("give either --units or --device");
    Device = PlanDevice::abstract(Units);
    return nullptr;
  }
  if (std::optional<PlanDevice> BuiltIn = PlanDevice::builtIn(DeviceName)) {
    Device = *BuiltIn;
    return nullptr;
  }
  Expected<weft_device *> Present =
      findDevice(DeviceName.empty() ? "cpu" : StringRef(DeviceName));
  if (!Present)
    return createStringError(toString(Present.takeError()) +
                             "; k40 and h100 need no hardware");
  Device = PlanDevice::fromRuntime(*weft_device_get_info(*Present));
  return Present;
}

/// Sets the local size, unless nothing but the search can choose it.
static Error addLaunch(PlanRequest &Request, const weft_range &Range,
                       weft_device *Present, const weft_kernel &Kernel) {
  const uint32_t *Required = Kernel.required_local_size;
  Request.LocalIsRequired = Required[0];
  Request.LocalBytes = Kernel.local_bytes;
  Request.Local = {0, 1, 1};
  // The CPU checks a required size as well as any other device would.
  if (Present || Request.LocalIsRequired) {
    weft_geometry Geometry;
    if (Error Err = toError(weft_get_geometry(
            Present ? Present : weft_cpu_device(), &Kernel, &Range, &Geometry)))
      return Err;
    copy(Geometry.local_size, Request.Local.begin());
  } else {
    std::copy_n(Range.local, Range.local[0] ? Range.dims : 0,
                Request.Local.begin());
  }
  return Error::success();
}

static Error addKernel(PlanRequest &Request, const weft_range &Range,
                       weft_device *Present) {
  unsigned Arch = Present ? weft_device_get_info(Present)->gpu_arch : 0;
  Expected<Program> Built = Input.buildProgram(Arch);
  if (!Built)
    return Built.takeError();
  Expected<const weft_kernel &> Kernel = Input.chooseKernel(*Built, KernelName);
  if (!Kernel)
    return Kernel.takeError();
  Request.Kernel = Kernel->name;
  if (Error Err = addLaunch(Request, Range, Present, *Kernel))
    return Err;
  if (!Arch)
    return Error::success();

  weft_kernel_usage Usage;
  if (Error Err =
          toError(weft_get_kernel_usage(Present, &*Kernel, &Range, &Usage)))
    return Err;
  Request.Registers = Usage.registers_per_item;
  Request.LocalBytes = Usage.local_bytes;
  return Error::success();
}

static Expected<Plan> makePlan() {
  Expected<weft_range> Range = Sizes.get();
  if (!Range)
    return Range.takeError();
  PlanRequest Request{.Dims = Range->dims, .LastFastest = LastFastest};
  std::copy_n(Range->global, Range->dims, Request.Global.begin());
  std::copy_n(Range->offset, Range->dims, Request.Offset.begin());

  Expected<weft_device *> Present = chooseDevice(Request.Device);
  if (!Present)
    return Present.takeError();
  if (LocalSplit.getNumOccurrences())
    if (Error Err = Request.Device.splitLocalMemory(LocalSplit))
      return Err;

  const weft_kernel Any = {WEFT_KERNEL_VERSION};
  if (Error Err = Input.getPath().empty()
                      ? addLaunch(Request, *Range, *Present, Any)
                      : addKernel(Request, *Range, *Present))
    return Err;
  if (Registers.getNumOccurrences())
    Request.Registers = Registers;
  Request.LocalBytes = SaturatingAdd<uint64_t>(Request.LocalBytes, LocalMemory);

  if (!Request.Local[0]) {
    std::optional<Plan> Best = findBestPlan(Request);
    Request.Local = Best ? Best->Local : Point{1, 1, 1};
  }
  return Plan::make(Request);
}

static Expected<std::optional<Placement>> answerQuestion(const Plan &P) {
  bool AsksForItem = Lane.getNumOccurrences() || Unit.getNumOccurrences() ||
                     Batch.getNumOccurrences();
  if (AsksForItem && Item.getNumOccurrences())
    return createStringError(
        "give either --item, or --lane, --unit and --batch");
  if (AsksForItem)
    return P.findItem({Unit, Batch, Lane});
  if (!Item.getNumOccurrences())
    return std::nullopt;
  auto Given = parseSizes(Item);
  if (!Given)
    return createStringError("--item: " + toString(Given.takeError()));
  if (Given->size() != P.Dims)
    return createStringError(
        "--item: expected as many dimensions as --global has");
  Point Id = {};
  copy(*Given, Id.begin());
  return P.findLane(Id);
}

static Error plan() {
  Expected<Plan> Chosen = makePlan();
  if (!Chosen)
    return Chosen.takeError();
  PlanReport Report{*Chosen, suggestPlan(*Chosen)};
  if (Error Err = answerQuestion(*Chosen).moveInto(Report.Answer))
    return Err;

  OutputFiles Files(Input);
  if (!PicturePath.empty())
    if (Error Err = Files.add(PicturePath,
                              [&](raw_ostream &OS) { drawPlan(*Chosen, OS); }))
      return Err;
  if (isStandardOutput(PicturePath))
    return Files.commit();
  if (AsJSON)
    outs() << formatv("{0:2}\n", Report.toJSON());
  else
    Report.print(outs());
  return Files.commit();
}
