//===- Run.cpp - weft run -------------------------------------------------===//

#include "Command.h"
#include "Devices.h"
#include "KernelRun.h"
#include "OutputFiles.h"
#include "RangeOptions.h"
#include "SourceOptions.h"
#include "weft/Data/Npy.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace weft;

static Error run();
Command weft::RunCommand("run", "Compile one kernel and launch it", run);

static SourceOptions Input(RunCommand);
static cl::list<std::string> Settings(
    cl::Positional,
    cl::desc("<name=NUMBER|FILE.npy|zeros:N|iota:N|random:N|local:BYTES>..."),
    cl::sub(RunCommand));
static cl::opt<std::string>
    KernelName("kernel", cl::desc("The kernel, if the file has several"),
               cl::value_desc("name"), cl::sub(RunCommand));
static RangeOptions Sizes(RunCommand);
static cl::opt<std::string> DeviceName("device", cl::init("cpu"),
                                       cl::desc("cpu, cuda or cuda:N"),
                                       cl::value_desc("name"),
                                       cl::sub(RunCommand));
static cl::list<std::string> Printed("print", cl::CommaSeparated,
                                     cl::desc("Print a buffer afterwards"),
                                     cl::value_desc("name"),
                                     cl::sub(RunCommand));
static cl::list<std::string> Summed("crc", cl::CommaSeparated,
                                    cl::desc("Print a buffer's CRC-32"),
                                    cl::value_desc("name"),
                                    cl::sub(RunCommand));
static cl::list<std::string> Saved("save", cl::desc("Save a buffer"),
                                   cl::value_desc("name=file.npy"),
                                   cl::sub(RunCommand));
static cl::opt<bool>
    Timed("time", cl::desc("Launch again, and print how long a launch takes"),
          cl::sub(RunCommand));
static cl::opt<unsigned> Repeats("repeat", cl::init(10),
                                 cl::desc("The launches that --time measures"),
                                 cl::value_desc("n"), cl::sub(RunCommand));
static cl::opt<uint64_t> Seed("seed", cl::desc("The seed of random:N"),
                              cl::value_desc("n"), cl::sub(RunCommand));

static Expected<unsigned> findBuffer(const weft_kernel &Kernel,
                                     StringRef Name) {
  Expected<unsigned> Index = findParameter(Kernel, Name);
  if (Index && !is_contained({WEFT_PARAM_GLOBAL, WEFT_PARAM_CONSTANT},
                             weft_param_kind(Kernel.params[*Index].kind)))
    return createStringError("'" + Name + "' is not a buffer");
  return Index;
}

static bool isTimed() { return Timed || Repeats.getNumOccurrences(); }

/// Finds a mistake in what is to be reported before a long launch, not after.
static Error checkReports(const weft_kernel &Kernel) {
  SmallVector<StringRef> Names(Printed.begin(), Printed.end());
  append_range(Names, Summed);
  bool PrintsText =
      !Names.empty() || isTimed() || (Kernel.flags & WEFT_KERNEL_PRINTS);
  for (StringRef Setting : Saved) {
    auto [Name, Path] = Setting.split('=');
    if (Path.empty())
      return createStringError("--save: expected NAME=FILE, not '" + Setting +
                               "'");
    if (PrintsText && isStandardOutput(Path))
      return createStringError("--save: '" + Path +
                               "' is standard output, where text is printed "
                               "too; save to a file");
    Names.push_back(Name);
  }
  for (StringRef Name : Names)
    if (Error Err = findBuffer(Kernel, Name).takeError())
      return Err;
  return Error::success();
}

static const Array &getData(const weft_kernel &Kernel,
                            ArrayRef<ArgumentValue> Values, StringRef Name) {
  return *Values[cantFail(findBuffer(Kernel, Name))].Data;
}

static void printBuffers(const weft_kernel &Kernel,
                         ArrayRef<ArgumentValue> Values) {
  for (StringRef Name : Printed) {
    const Array &Data = getData(Kernel, Values, Name);
    outs() << Name << (Data.getShape().size() > 1 ? ":\n" : ": ");
    Data.print(outs());
  }
  for (StringRef Name : Summed) {
    uint32_t CRC =
        crc32(arrayRefFromStringRef(getData(Kernel, Values, Name).getBytes()));
    outs() << Name << ": crc32 " << format_hex_no_prefix(CRC, 8) << '\n';
  }
  // Later launches print through another buffer, and may crash.
  outs().flush();
}

static Error saveBuffers(const weft_kernel &Kernel,
                         ArrayRef<ArgumentValue> Values) {
  OutputFiles Files(Input);
  for (StringRef Setting : Saved) {
    auto [Name, Path] = Setting.split('=');
    const Array &Data = getData(Kernel, Values, Name);
    if (Error Err =
            Files.add(Path, [&](raw_ostream &OS) { writeNpy(Data, OS); }))
      return Err;
  }
  return Files.commit();
}

static Error measure(KernelRun &Run) {
  if (Error Err = Run.tune())
    return Err;
  std::vector<double> Seconds;
  while (Seconds.size() < std::max(1u, Repeats.getValue()))
    if (Error Err = Run.launch().moveInto(Seconds.emplace_back()))
      return Err;
  sort(Seconds);
  outs() << format("time: %.4f ms fastest, %.4f ms median, of %zu launches\n",
                   Seconds.front() * 1e3, Seconds[Seconds.size() / 2] * 1e3,
                   Seconds.size());
  return Error::success();
}

static Error runKernel(weft_device *Device, const weft_kernel &Kernel,
                       const weft_range &Range) {
  std::vector<std::string> Arguments(Settings.begin(), Settings.end());
  uint64_t SharedBytes = Input.hasDynamicSharedMemory()
                             ? takeDynamicSharedBytes(Kernel, Arguments)
                             : 0;
  auto Values = parseArguments(Kernel, Arguments, Seed, Input.isSPIRV());
  if (!Values)
    return Values.takeError();
  if (Error Err = checkReports(Kernel))
    return Err;

  KernelRun Run(Kernel, Range, *Values, SharedBytes);
  if (Error Err = Run.upload(Device))
    return Err;
  explainCrashes();
  if (Error Err = Run.launch().takeError())
    return Err;
  // The results are those of one launch, however many are timed.
  if (Error Err = Run.download())
    return Err;
  // Last come the files, so that no crash can leave a temporary one behind.
  printBuffers(Kernel, *Values);
  if (isTimed())
    if (Error Err = measure(Run))
      return Err;
  return saveBuffers(Kernel, *Values);
}

static Error run() {
  Expected<weft_range> Range = Sizes.get();
  if (!Range)
    return Range.takeError();
  Expected<weft_device *> Device = findDevice(DeviceName);
  if (!Device)
    return Device.takeError();
  Expected<Program> Built =
      Input.buildProgram(weft_device_get_info(*Device)->gpu_arch);
  if (!Built)
    return Built.takeError();
  Expected<const weft_kernel &> Kernel = Input.chooseKernel(*Built, KernelName);
  if (!Kernel)
    return Kernel.takeError();
  return runKernel(*Device, *Kernel, *Range);
}
