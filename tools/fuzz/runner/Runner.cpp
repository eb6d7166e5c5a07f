// weft-fuzz-run|weft-fuzz-gpu ORACLE.so MODE KERNELS OPTION...
//
// Reads one launch per line, runs it on the oracle and on Weft, and answers
// with a line that starts with "ok", "invalid" (the kernel is at fault),
// "refused" or "mismatch". It prints "+" between the two runs, so that a crash
// can be blamed on the right one.

#include "Images.h"
#include "Memory.h"
#include "Oracle.h"
#include "Subject.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <dlfcn.h>
#include <iostream>
#include <sstream>
#include <sys/time.h>

using namespace weft::fuzz;

namespace {

/// The buffers that a kernel writes, in the order of its parameters.
struct Outputs {
  static constexpr const char *Names[] = {"a", "same", "b", "sums", "canvas"};
  std::array<Buffer, 5> Buffers = {createBuffer(1 << 16, Contents::Floats, 1),
                                   createBuffer(1 << 16, Contents::Floats, 2),
                                   createBuffer(1 << 16, Contents::Floats, 3),
                                   createBuffer(1 << 17, Contents::Words, 4),
                                   createBuffer(1 << 15, Contents::Words, 8)};

  /// The second half of `sums` has the mailboxes, which start empty.
  Outputs() { std::ranges::fill(Buffers[3].last(Buffers[3].size() / 2), 0); }

  void assign(const Outputs &Other) {
    for (size_t I = 0; I < Buffers.size(); ++I)
      std::ranges::copy(Other.Buffers[I], Buffers[I].begin());
  }
};

/// The function that does the work of one item on the oracle.
struct Reference {
  void *Function;
  /// Then `scratch` is dynamic shared memory, and not a parameter.
  bool IsCUDA;
};

} // namespace

void weft::fuzz::fail(const std::string &Message) {
  std::cerr << Message << "\n";
  std::exit(2);
}

static constexpr int CompileSeconds = 30;
static constexpr size_t ScratchBytes = 1024;
static const Buffer Input =
    makeReadOnly(createBuffer(1 << 21, Contents::Floats, 5));
static const Buffer Words =
    makeReadOnly(createBuffer(1 << 21, Contents::Words, 6));
static const Outputs Initial;

static std::istream &operator>>(std::istream &In, Request &R) {
  In >> R.Kernel >> R.Range.dims;
  for (uint64_t *Size : {R.Range.global, R.Range.local, R.Range.offset})
    In >> Size[0] >> Size[1] >> Size[2];
  return In >> R.N >> R.M >> R.Aliased;
}

static std::array<Buffer, 6> getBuffers(const Request &R, Outputs &Out) {
  Out.assign(Initial);
  auto [A, Same, B, Sums, Canvas] = Out.Buffers;
  return {A, R.Aliased ? A : Same, B, Sums, Input, Words};
}

/// Such a kernel has more parameters.
static bool hasImages(const Request &R) {
  return R.Kernel.ends_with("_images");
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
         << std::hex << " is 0x" << *Had << ", not 0x" << *Wanted;
    return Text.str();
  }
  return "";
}

static bool runOnOracle(Reference Item, const Request &R, unsigned SubGroupSize,
                        bool Backwards, Outputs &Out) {
  std::array<Buffer, 6> B = getBuffers(R, Out);
  uint32_t Scratch[ScratchBytes / 4] = {};
  auto Call = [&](auto... Args) {
    reinterpret_cast<void (*)(decltype(Args)...)>(Item.Function)(Args...);
  };
  std::array Images = getImages(R, Words, Out.Buffers.back());
  auto CallWith = [&](auto... Local) {
    Call(B[0].data(), B[1].data(), B[2].data(), B[3].data(), B[4].data(),
         B[5].data(), Local..., R.N, R.M, 0u, &Images[0], &Images[1],
         &Images[2], &Images[3], getSampler(R));
  };
  return runOracle([&] { Item.IsCUDA ? CallWith() : CallWith(Scratch); },
                   R.Range, SubGroupSize, Backwards);
}

static std::string runOnWeft(Subject &Program, const Request &R, bool IsCUDA,
                             Outputs &Out) {
  std::vector<weft_buffer *> Wrapped;
  std::vector<weft_arg> Args;
  auto Wrap = [&](Buffer B) {
    if (weft_buffer_wrap(weft_cpu_device(), B.data(), B.size_bytes(),
                         &Wrapped.emplace_back()))
      fail(weft_last_error());
    return Wrapped.back();
  };
  for (Buffer B : getBuffers(R, Out))
    Args.push_back(weft_buffer_arg(Wrap(B)));
  if (!IsCUDA)
    Args.push_back(weft_local_arg(ScratchBytes));
  uint32_t Zero = 0;
  Args.insert(Args.end(), {weft_value_arg(&R.N, 4), weft_value_arg(&R.M, 4),
                           weft_value_arg(&Zero, 4)});
  std::array Images = getImages(R, Words, Out.Buffers.back());
  uint32_t Sampler = getSampler(R);
  if (hasImages(R)) {
    for (auto &[Pixels, Layout] : Images) {
      Layout.buffer = Wrap(Pixels);
      Args.push_back(weft_image_arg(&Layout));
    }
    Args.push_back(weft_value_arg(&Sampler, 4));
  }
  std::string Failure = Program.run(R, {nullptr, Args.data(), Args.size(),
                                        R.Range, IsCUDA ? ScratchBytes : 0});
  std::ranges::for_each(Wrapped, weft_buffer_release);
  return Failure;
}

static std::string judge(Reference Item, Subject &Program, const Request &R) {
  static Outputs Expected, Actual;
  unsigned SubGroupSize = Item.IsCUDA ? 32 : Program.getSubGroupSize(R);
  if (!runOnOracle(Item, R, SubGroupSize, /*Backwards=*/false, Expected))
    return "invalid: a divergent barrier";
  std::cout << "+" << std::flush;
  if (std::string Failure = runOnWeft(Program, R, Item.IsCUDA, Actual);
      !Failure.empty())
    return "refused: " + Failure;
  std::string Difference = compare(Expected, Actual);
  if (Difference.empty())
    return "ok";
  runOnOracle(Item, R, SubGroupSize, /*Backwards=*/true, Actual);
  if (!compare(Expected, Actual).empty())
    return "invalid: a race";
  return "mismatch: " + Difference;
}

static Reference findReference(void *Oracle, const std::string &Kernel) {
  // Clang gives each OpenCL kernel a twin with C's calling convention.
  if (void *Twin = dlsym(Oracle, ("__clang_ocl_kern_imp_" + Kernel).c_str()))
    return {Twin, /*IsCUDA=*/false};
  void *Function = dlsym(Oracle, Kernel.c_str());
  if (!Function)
    fail(dlerror());
  return {Function, /*IsCUDA=*/true};
}

void weft::fuzz::limitTime(int Seconds) {
  itimerval Limit = {{0, 0}, {Seconds, 0}};
  setitimer(ITIMER_PROF, &Limit, nullptr);
}

int main(int Argc, char **Argv) {
  if (Argc < 4)
    fail("this program is for fuzz.py to call");
  setenv("WEFT_THREADS", "1", /*replace=*/1);
  limitTime(CompileSeconds);
  void *Oracle = dlopen(Argv[1], RTLD_NOW);
  if (!Oracle)
    fail(dlerror());
  std::unique_ptr<Subject> Program =
      createSubject(Argv[2], Argv[3], {Argv + 4, Argv + Argc});

  for (Request R; std::cin >> R;) {
    limitTime(CompileSeconds);
    std::string Verdict = judge(findReference(Oracle, R.Kernel), *Program, R);
    std::ranges::replace(Verdict, '\n', ' ');
    std::cout << Verdict << std::endl;
  }
}
