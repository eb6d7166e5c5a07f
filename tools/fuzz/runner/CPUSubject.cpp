// The subjects of weft-fuzz-run. Its modes are:
//
//   load KERNELS.so
//   build KERNELS.cl|KERNELS.cu BUILD-OPTION...
//   switch KERNELS.cl|KERNELS.cu BUILD-OPTION...
//   map|map-known KERNELS.cl PARAMETERS
//
// The runtime would run so small a launch as one range of groups, in a fresh
// arena. So the kernel is wrapped in one that cuts the range as many threads or
// a schedule might, and soils the arena. `switch` builds the program with two
// random plans, and gives each piece to either, as the tuner would.

#include "CPUSubject.h"
#include "weft/Codegen/Backend.h"
#include "weft/Driver/Program.h"
#include "weft/Frontend/CUDAFrontend.h"

#include <dlfcn.h>
#include <random>

using namespace llvm;
using namespace weft;
using namespace weft::fuzz;

/// A launch takes some milliseconds.
static constexpr int RunSeconds = 3;

using Builds = SmallVector<const weft_kernel *, 2>;

/// The running launch's kernel, before and after specialization.
static Builds Generic, Compiled;
static std::minstd_rand Random;

static uint64_t getArenaSize(const weft_geometry *Geometry) {
  uint64_t Bytes = 0;
  for (const weft_kernel *Code : Compiled)
    Bytes = std::max(Bytes, Code->arena_size(Geometry));
  return Bytes;
}

static void runInPieces(const void *Args, const weft_geometry *Geometry,
                        const weft_group_range *Groups, void *Arena) {
  int Dim = Random() % 3;
  uint64_t Count = Groups->end[Dim] - Groups->begin[Dim];
  if (Count == 1 || Random() % 4 == 0) {
    std::memset(Arena, 0xa5, getArenaSize(Geometry));
    return Compiled[Random() % Compiled.size()]->entry(Args, Geometry, Groups,
                                                       Arena);
  }
  weft_group_range Low = *Groups, High = *Groups;
  Low.end[Dim] = High.begin[Dim] += 1 + Random() % (Count - 1);
  runInPieces(Args, Geometry, &Low, Arena);
  runInPieces(Args, Geometry, &High, Arena);
}

static const weft_kernel *specialize(const weft_kernel *,
                                     const weft_code_request *Given,
                                     char *Message, size_t Size) {
  static weft_kernel Wrapper;
  // Code that knew how small these launches are would have few vectors.
  weft_code_request Asked = *Given;
  Asked.threads = Random() % 4 == 0 ? 1 : 0;
  if (Random() % 2)
    Asked.args = nullptr;
  Compiled = Generic;
  for (const weft_kernel *&Code : Compiled) {
    if (Code->specialize)
      Code = Code->specialize(Code, &Asked, Message, Size);
    if (!Code)
      return nullptr;
    if (Code->sub_group_size != Generic.front()->sub_group_size)
      fail("the sub-group size has changed");
  }
  limitTime(RunSeconds);
  Wrapper = *Compiled.front();
  Wrapper.arena_size = getArenaSize;
  Wrapper.entry = runInPieces;
  Wrapper.tuner = nullptr;
  return &Wrapper;
}

std::string fuzz::launchOnCPU(const weft_launch &Launch) {
  weft_queue *Queue = nullptr;
  bool Failed = weft_queue_create(weft_cpu_device(), 0, &Queue) ||
                weft_enqueue_launch(Queue, &Launch, nullptr, nullptr) ||
                weft_queue_finish(Queue);
  weft_queue_release(Queue);
  return Failed ? weft_last_error() : "";
}

namespace {
class CPUSubject : public Subject {
public:
  using Finder = std::function<Builds(const std::string &)>;
  explicit CPUSubject(Finder Find) : Find(std::move(Find)) {}

  unsigned getSubGroupSize(const Request &R) override {
    const weft_kernel *Kernel = Find(R.Kernel).front();
    return Kernel ? Kernel->sub_group_size : 1;
  }

  std::string run(const Request &R, weft_launch Launch) override {
    if (Generic = Find(R.Kernel); !Generic.front())
      return "the kernel has no descriptor";
    Random.seed(R.N + 1);
    // The first numbers of a small seed are alike.
    Random.discard(2);
    weft_kernel Wrapper = *Generic.front();
    Wrapper.entry = nullptr;
    Wrapper.specialize = specialize;
    Launch.kernel = &Wrapper;
    return launchOnCPU(Launch);
  }

private:
  Finder Find;
};
} // namespace

template <typename T> static T require(Expected<T> Result) {
  if (!Result)
    fail(toString(Result.takeError()));
  return std::move(*Result);
}

static std::unique_ptr<Subject> loadSubject(const std::string &Path) {
  void *Library = dlopen(Path.c_str(), RTLD_NOW);
  if (!Library)
    fail(dlerror());
  return std::make_unique<CPUSubject>([=](const std::string &Name) {
    return Builds{static_cast<const weft_kernel *>(
        dlsym(Library, ("weft_kernel_" + Name).c_str()))};
  });
}

static Program buildCUDA(StringRef Path, Program::Arguments Args) {
  LLVMContext Context;
  std::unique_ptr<Module> Kernels = require(
      compileCUDA(Path, require(parseBuildOptions(Args)), Context, errs()));
  return Program::loadIR({Path, writeBitcode(*Kernels)}, Args, 0);
}

static std::unique_ptr<Subject> buildSubject(const Source &File,
                                             Program::Arguments Common,
                                             ArrayRef<StringRef> Plans) {
  std::vector<Program> Programs;
  for (StringRef Plan : Plans) {
    std::vector<std::string> Args = Common;
    if (!Plan.empty())
      Args.push_back(("-weft-plan=" + Plan).str());
    Program &Built = Programs.emplace_back(File.Name.ends_with(".cu")
                                               ? buildCUDA(File.Name, Args)
                                               : Program::build(File, Args, 0));
    if (Built.getStatus() != WEFT_PROGRAM_OK)
      fail(Built.getLog());
  }
  return std::make_unique<CPUSubject>([=](const std::string &Name) {
    Builds Kernels;
    for (const Program &Built : Programs)
      Kernels.push_back(Built.findKernel(Name));
    return Kernels;
  });
}

std::unique_ptr<Subject>
fuzz::createSubject(const std::string &Mode, const std::string &Path,
                    const std::vector<std::string> &Options) {
  if (Mode == "load")
    return loadSubject(Path);
  auto File = require(errorOrToExpected(MemoryBuffer::getFile(Path)));
  Source Text = {Path, File->getBuffer()};
  if (Mode == "build")
    return buildSubject(Text, Options, {""});
  if (Mode == "switch")
    return buildSubject(Text, Options, {"random:1", "own+random:2"});
  if (Mode != "map" && Mode != "map-known")
    fail("there is no mode '" + Mode + "'");
  return require(mapSubject(Text, Options.at(0), Mode == "map-known"));
}
