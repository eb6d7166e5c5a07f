// weft-fuzz-run ORACLE.so KERNELS.so
// weft-fuzz-run ORACLE.so KERNELS.cl BUILD-OPTIONS
//
// Reads one launch per line, runs it on the oracle and on Weft, and answers
// with a line that starts with "ok", "invalid" (the kernel is at fault),
// "refused" or "mismatch". It prints "+" between the two runs, so that a crash
// can be blamed on the right one.

#include "Memory.h"
#include "Oracle.h"
#include "weft/compiler.h"
#include "weft/weft.h"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <iostream>
#include <random>
#include <sstream>
#include <sys/time.h>

using namespace weft::fuzz;

namespace {

struct Request {
  std::string Kernel;
  Range TheRange;
  uint32_t N;
  int32_t M;
  bool Aliased;
};

/// The buffers that a kernel writes, in the order of its parameters.
struct Outputs {
  static constexpr const char *Names[] = {"a", "same", "b", "sums"};
  std::array<Buffer, 4> Buffers = {createBuffer(1 << 16, Contents::Floats, 1),
                                   createBuffer(1 << 16, Contents::Floats, 2),
                                   createBuffer(1 << 16, Contents::Floats, 3),
                                   createBuffer(1 << 16, Contents::Words, 4)};

  void assign(const Outputs &Other) {
    for (size_t I = 0; I < Buffers.size(); ++I)
      std::ranges::copy(Other.Buffers[I], Buffers[I].begin());
  }
};

} // namespace

static constexpr size_t ScratchBytes = 1024;
static const Buffer Input =
    makeReadOnly(createBuffer(1 << 21, Contents::Floats, 5));
static const Buffer Words =
    makeReadOnly(createBuffer(1 << 21, Contents::Words, 6));
static const Outputs Initial;

static std::istream &operator>>(std::istream &In, Request &R) {
  In >> R.Kernel >> R.TheRange.Dims;
  for (Size3 *Size :
       {&R.TheRange.Global, &R.TheRange.Local, &R.TheRange.Offset})
    In >> (*Size)[0] >> (*Size)[1] >> (*Size)[2];
  return In >> R.N >> R.M >> R.Aliased;
}

static std::array<Buffer, 6> getBuffers(const Request &R, Outputs &Out) {
  Out.assign(Initial);
  auto [A, Same, B, Sums] = Out.Buffers;
  return {A, R.Aliased ? A : Same, B, Sums, Input, Words};
}

/// Describes the first difference, or is empty.
static std::string compare(const Outputs &Expected, const Outputs &Actual) {
  for (size_t I = 0; I < Expected.Buffers.size(); ++I) {
    Buffer Want = Expected.Buffers[I], Have = Actual.Buffers[I];
    if (!std::memcmp(Want.data(), Have.data(), Want.size_bytes()))
      continue;
    auto [Wanted, Had] = std::ranges::mismatch(Want, Have);
    std::ostringstream Text;
    Text << "word " << Wanted - Want.begin() << " of " << Outputs::Names[I]
         << " is " << std::hex << std::showbase << *Had << ", not " << *Wanted;
    return Text.str();
  }
  return "";
}

static bool runOnOracle(void *Function, const Request &R, unsigned SubGroupSize,
                        bool Backwards, Outputs &Out) {
  using Pointer = uint32_t *;
  auto *Item =
      reinterpret_cast<void (*)(Pointer, Pointer, Pointer, Pointer, Pointer,
                                Pointer, Pointer, uint32_t, int32_t, uint32_t)>(
          Function);
  std::array<Buffer, 6> B = getBuffers(R, Out);
  uint32_t Scratch[ScratchBytes / 4] = {};
  return runOracle(
      [&] {
        Item(B[0].data(), B[1].data(), B[2].data(), B[3].data(), B[4].data(),
             B[5].data(), Scratch, R.N, R.M, 0);
      },
      R.TheRange, SubGroupSize, Backwards);
}

/// The runtime would run so small a launch as one range in a fresh arena. This
/// wrapper cuts it as many threads or a schedule might, and soils the arena.
namespace ragged {

static const weft_kernel *Generic, *Compiled;
static std::minstd_rand Random;

static void entry(const void *Args, const weft_geometry *Geometry,
                  const weft_group_range *Groups, void *Arena) {
  int Dim = Random() % 3;
  uint64_t Count = Groups->end[Dim] - Groups->begin[Dim];
  if (Count == 1 || Random() % 4 == 0) {
    std::memset(Arena, 0xa5, Compiled->arena_size(Geometry));
    return Compiled->entry(Args, Geometry, Groups, Arena);
  }
  weft_group_range Low = *Groups, High = *Groups;
  Low.end[Dim] = High.begin[Dim] += 1 + Random() % (Count - 1);
  entry(Args, Geometry, &Low, Arena);
  entry(Args, Geometry, &High, Arena);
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
  Wrapper.entry = entry;
  return &Wrapper;
}

/// Only one wrapped kernel can be in use at a time, on one thread.
static weft_kernel wrap(const weft_kernel &Kernel, unsigned Seed) {
  Generic = &Kernel;
  Random.seed(Seed);
  weft_kernel Wrapper = Kernel;
  Wrapper.entry = nullptr;
  Wrapper.specialize = specialize;
  return Wrapper;
}

} // namespace ragged

static bool runOnWeft(const weft_kernel &Kernel, const Request &R,
                      Outputs &Out) {
  weft_device *Device = weft_cpu_device();
  std::vector<weft_buffer *> Wrapped;
  std::vector<weft_arg> Args;
  for (Buffer B : getBuffers(R, Out)) {
    if (weft_buffer_wrap(Device, B.data(), B.size_bytes(),
                         &Wrapped.emplace_back()))
      return false;
    Args.push_back(weft_buffer_arg(Wrapped.back()));
  }
  uint32_t Zero = 0;
  Args.insert(Args.end(),
              {weft_local_arg(ScratchBytes), weft_value_arg(&R.N, 4),
               weft_value_arg(&R.M, 4), weft_value_arg(&Zero, 4)});

  weft_kernel Ragged = ragged::wrap(Kernel, R.N + 1);
  weft_launch Launch = {&Ragged, Args.data(), Args.size(), {R.TheRange.Dims}};
  std::ranges::copy(R.TheRange.Global, Launch.range.global);
  std::ranges::copy(R.TheRange.Local, Launch.range.local);
  std::ranges::copy(R.TheRange.Offset, Launch.range.offset);

  weft_queue *Queue = nullptr;
  bool Failed = weft_queue_create(Device, 0, &Queue) ||
                weft_enqueue_launch(Queue, &Launch, nullptr, nullptr) ||
                weft_queue_finish(Queue);
  weft_queue_release(Queue);
  std::ranges::for_each(Wrapped, weft_buffer_release);
  return !Failed;
}

static std::string judge(void *Function, const weft_kernel &Kernel,
                         const Request &R) {
  static Outputs Expected, Actual;
  if (!runOnOracle(Function, R, Kernel.sub_group_size, false, Expected))
    return "invalid: a divergent barrier";
  std::cout << "+" << std::flush;
  if (!runOnWeft(Kernel, R, Actual))
    return std::string("refused: ") + weft_last_error();
  std::string Difference = compare(Expected, Actual);
  if (Difference.empty())
    return "ok";
  runOnOracle(Function, R, Kernel.sub_group_size, true, Actual);
  if (!compare(Expected, Actual).empty())
    return "invalid: a race";
  return "mismatch: " + Difference;
}

[[noreturn]] static void stop(const std::string &Message) {
  std::cerr << "weft-fuzz-run: " << Message << "\n";
  std::exit(2);
}

static void *openLibrary(const char *Path) {
  void *Library = dlopen(Path, RTLD_NOW);
  if (!Library)
    stop(dlerror());
  return Library;
}

static weft_program *buildProgram(const char *Path, const char *Options) {
  std::stringstream Stream;
  Stream << std::ifstream(Path).rdbuf();
  std::string Text = Stream.str();
  weft_source Source = {Path, Text.data(), Text.size()};
  weft_program *Program = weft_program_build(&Source, Options, 0);
  if (weft_program_get_status(Program) != WEFT_PROGRAM_OK)
    stop(weft_program_log(Program));
  return Program;
}

/// Counts processor time, so that a busy machine is not taken for a hang.
static void limitTime() {
  itimerval Limit = {{0, 0}, {60, 0}};
  setitimer(ITIMER_PROF, &Limit, nullptr);
}

int main(int Argc, char **Argv) {
  if (Argc != 3 && Argc != 4)
    stop("expected ORACLE.so, then KERNELS.so or KERNELS.cl and its options");
  setenv("WEFT_THREADS", "1", /*replace=*/1);
  limitTime();
  void *Oracle = openLibrary(Argv[1]);
  void *Object = Argc == 3 ? openLibrary(Argv[2]) : nullptr;
  weft_program *Program = Object ? nullptr : buildProgram(Argv[2], Argv[3]);

  for (Request R; std::cin >> R;) {
    limitTime();
    // Clang gives each kernel a twin with C's calling convention.
    void *Function =
        dlsym(Oracle, ("__clang_ocl_kern_imp_" + R.Kernel).c_str());
    const auto *Kernel =
        Object ? static_cast<const weft_kernel *>(
                     dlsym(Object, ("weft_kernel_" + R.Kernel).c_str()))
               : weft_program_find_kernel(Program, R.Kernel.c_str());
    if (!Function || !Kernel)
      stop("there is no kernel " + R.Kernel);
    std::string Verdict = judge(Function, *Kernel, R);
    std::ranges::replace(Verdict, '\n', ' ');
    std::cout << Verdict << std::endl;
  }
  weft_program_release(Program);
}
