// The runtime would run so small a launch as one range of groups, in a fresh
// arena. So the kernel is wrapped in one that cuts the range as many threads or
// a schedule might, and soils the arena.

#include "Subject.h"
#include "weft/Driver/BuildOptions.h"
#include "weft/Driver/Program.h"

#include <dlfcn.h>
#include <random>

using namespace llvm;
using namespace weft;
using namespace weft::fuzz;

/// The running launch's kernel, before and after specialization.
static const weft_kernel *Generic, *Compiled;
static std::minstd_rand Random;

static void runInPieces(const void *Args, const weft_geometry *Geometry,
                        const weft_group_range *Groups, void *Arena) {
  int Dim = Random() % 3;
  uint64_t Count = Groups->end[Dim] - Groups->begin[Dim];
  if (Count == 1 || Random() % 4 == 0) {
    std::memset(Arena, 0xa5, Compiled->arena_size(Geometry));
    return Compiled->entry(Args, Geometry, Groups, Arena);
  }
  weft_group_range Low = *Groups, High = *Groups;
  Low.end[Dim] = High.begin[Dim] += 1 + Random() % (Count - 1);
  runInPieces(Args, Geometry, &Low, Arena);
  runInPieces(Args, Geometry, &High, Arena);
}

static const weft_kernel *specialize(const weft_kernel *,
                                     const weft_geometry *Geometry,
                                     uint32_t Arch, char *Message,
                                     size_t Size) {
  static weft_kernel Wrapper;
  Compiled = Generic->specialize
                 ? Generic->specialize(Generic, Geometry, Arch, Message, Size)
                 : Generic;
  if (!Compiled)
    return nullptr;
  Wrapper = *Compiled;
  Wrapper.entry = runInPieces;
  return &Wrapper;
}

Error fuzz::launch(const weft_kernel &Kernel, const weft_range &Range,
                   ArrayRef<weft_arg> Args) {
  weft_launch Launch = {&Kernel, Args.data(), Args.size(), Range};
  weft_queue *Queue = nullptr;
  bool Failed = weft_queue_create(weft_cpu_device(), 0, &Queue) ||
                weft_enqueue_launch(Queue, &Launch, nullptr, nullptr) ||
                weft_queue_finish(Queue);
  weft_queue_release(Queue);
  return Failed ? createStringError(Twine(weft_last_error()))
                : Error::success();
}

namespace {
class CPUSubject : public Subject {
public:
  using Finder = std::function<const weft_kernel *(const std::string &)>;
  explicit CPUSubject(Finder Find) : Find(std::move(Find)) {}

  unsigned getSubGroupSize(const Request &R) override {
    const weft_kernel *Kernel = Find(R.Kernel);
    return Kernel ? Kernel->sub_group_size : 1;
  }

  Error run(const Request &R, ArrayRef<weft_arg> Args) override {
    if (Generic = Find(R.Kernel); !Generic)
      return createStringError("the kernel has no descriptor");
    Random.seed(R.N + 1);
    weft_kernel Wrapper = *Generic;
    Wrapper.entry = nullptr;
    Wrapper.specialize = specialize;
    return launch(Wrapper, R.Range, Args);
  }

private:
  Finder Find;
};
} // namespace

std::unique_ptr<Subject> fuzz::loadSubject(void *Library) {
  return std::make_unique<CPUSubject>([=](const std::string &Name) {
    return static_cast<const weft_kernel *>(
        dlsym(Library, ("weft_kernel_" + Name).c_str()));
  });
}

SubjectOrError fuzz::buildSubject(const Source &File, StringRef BuildOptions) {
  Program Built = Program::build(File, splitBuildOptions(BuildOptions), 0);
  if (Built.getStatus() != WEFT_PROGRAM_OK)
    return createStringError(Built.getLog());
  return std::make_unique<CPUSubject>(
      [=](const std::string &Name) { return Built.findKernel(Name); });
}
