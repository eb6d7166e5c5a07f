// weft-fuzz-run ORACLE.so load KERNELS.so
// weft-fuzz-run ORACLE.so build|cuda KERNELS.cl BUILD-OPTIONS
// weft-fuzz-run ORACLE.so map|map-known KERNELS.cl PARAMETERS
//
// Reads one launch per line, runs it on the oracle and on Weft, and answers
// with a line that starts with "ok", "invalid" (the kernel is at fault),
// "refused" or "mismatch". It prints "+" between the two runs, so that a crash
// can be blamed on the right one.

#include "Memory.h"
#include "Oracle.h"
#include "Subject.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <dlfcn.h>
#include <iostream>
#include <sys/time.h>

using namespace llvm;
using namespace weft::fuzz;

namespace {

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

static ExitOnError Check("weft-fuzz-run: ", 2);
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
    return formatv("word {0} of {1} is {2:x}, not {3:x}", Wanted - Want.begin(),
                   Outputs::Names[I], *Had, *Wanted);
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
      R.Range, SubGroupSize, Backwards);
}

static Error runOnWeft(Subject &Program, const Request &R, Outputs &Out) {
  std::array<weft_buffer *, 6> Wrapped;
  std::vector<weft_arg> Args;
  for (auto [B, Handle] : zip(getBuffers(R, Out), Wrapped)) {
    if (weft_buffer_wrap(weft_cpu_device(), B.data(), B.size_bytes(), &Handle))
      Check(createStringError(Twine(weft_last_error())));
    Args.push_back(weft_buffer_arg(Handle));
  }
  uint32_t Zero = 0;
  Args.insert(Args.end(),
              {weft_local_arg(ScratchBytes), weft_value_arg(&R.N, 4),
               weft_value_arg(&R.M, 4), weft_value_arg(&Zero, 4)});
  Error Result = Program.run(R, Args);
  for_each(Wrapped, weft_buffer_release);
  return Result;
}

static std::string judge(void *Function, Subject &Program, const Request &R) {
  static Outputs Expected, Actual;
  unsigned SubGroupSize = Program.getSubGroupSize(R);
  if (!runOnOracle(Function, R, SubGroupSize, /*Backwards=*/false, Expected))
    return "invalid: a divergent barrier";
  std::cout << "+" << std::flush;
  if (Error Err = runOnWeft(Program, R, Actual))
    return "refused: " + toString(std::move(Err));
  std::string Difference = compare(Expected, Actual);
  if (Difference.empty())
    return "ok";
  runOnOracle(Function, R, SubGroupSize, /*Backwards=*/true, Actual);
  if (!compare(Expected, Actual).empty())
    return "invalid: a race";
  return "mismatch: " + Difference;
}

static void *require(void *Found) {
  if (!Found)
    Check(createStringError(Twine(dlerror())));
  return Found;
}

/// Counts processor time, so that a busy machine is not taken for a hang.
static void limitTime() {
  itimerval Limit = {{0, 0}, {30, 0}};
  setitimer(ITIMER_PROF, &Limit, nullptr);
}

int main(int Argc, char **Argv) {
  StringRef Mode = Argc > 2 ? Argv[2] : "";
  if (!is_contained({"load", "build", "cuda", "map", "map-known"}, Mode) ||
      Argc != (Mode == "load" ? 4 : 5))
    Check(createStringError("this program is for fuzz.py to call"));
  setenv("WEFT_THREADS", "1", /*replace=*/1);
  limitTime();
  void *Oracle = require(dlopen(Argv[1], RTLD_NOW));
  auto File = Check(errorOrToExpected(MemoryBuffer::getFile(Argv[3])));
  weft::Source Text = {Argv[3], File->getBuffer()};
  std::unique_ptr<Subject> Program =
      Mode == "load"    ? loadSubject(require(dlopen(Argv[3], RTLD_NOW)))
      : Mode == "build" ? Check(buildSubject(Text, Argv[4]))
      : Mode == "cuda"  ? Check(buildGPUSubject(Text, Argv[4]))
                        : Check(mapSubject(Text, Argv[4], Mode == "map-known"));

  for (Request R; std::cin >> R;) {
    limitTime();
    // Clang gives each kernel a twin with C's calling convention.
    std::string Twin = "__clang_ocl_kern_imp_" + R.Kernel;
    std::string Verdict =
        judge(require(dlsym(Oracle, Twin.c_str())), *Program, R);
    std::ranges::replace(Verdict, '\n', ' ');
    std::cout << Verdict << std::endl;
  }
}
