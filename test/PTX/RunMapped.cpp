// Runs the GPU's work mappings without a GPU.
//
//   run-mapped OPTIONS FILE...
//
// Each file lists launches and the CRC-32 of their output, as those of
// test/Semantics/Inputs do. Its kernel is mapped with OPTIONS, compiled by the
// CPU pipeline, and run on the grids that the CUDA back end would choose for
// devices of several sizes. With `known` among the options, each launch gets
// code of its own, as it does from the JIT.

#include "cuda/Grid.h"
#include "weft/Driver/Backend.h"
#include "weft/Driver/Diagnostics.h"
#include "weft/Driver/Program.h"
#include "weft/PTX/Launcher.h"
#include "weft/weft.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace weft;
using namespace weft::rt::cuda;

static ExitOnError Check("run-mapped: ");
static constexpr size_t Words = 1 << 14;

namespace {

struct TestLaunch {
  StringRef Line;
  weft_geometry Geometry = {};
  uint32_t N = 0, CRC = 0;
  size_t Scratch = 0;
};

struct MappedKernel {
  Launcher Launch;
  Program Code;
};

} // namespace

static void check(weft_result Result) {
  if (Result != WEFT_SUCCESS)
    Check(createStringError(Twine(weft_last_error())));
}

static SmallVector<StringRef> findLines(StringRef Text, StringRef Prefix) {
  SmallVector<StringRef> Found;
  for (StringRef Line : split(Text, '\n'))
    if (Line.consume_front(Prefix))
      Found.push_back(Line);
  return Found;
}

static TestLaunch parseLaunch(StringRef Line) {
  TestLaunch L{Line};
  weft_geometry &G = L.Geometry;
  fill(G.global_size, 1);
  fill(G.local_size, 1);
  for (StringRef Field : split(Line, ' ')) {
    auto [Key, Value] = Field.split('=');
    auto Parts = to_vector(split(Value, ','));
    auto ParseInto = [&](uint64_t (&Sizes)[3]) {
      for (auto [Part, Size] : zip(Parts, Sizes))
        to_integer(Part, Size);
    };
    if (Key == "global") {
      G.work_dim = Parts.size();
      ParseInto(G.global_size);
    } else if (Key == "local" || Key == "offset") {
      ParseInto(Key == "local" ? G.local_size : G.global_offset);
    } else if (Key == "scratch") {
      to_integer(Value, L.Scratch);
    } else {
      to_integer(Value, Key == "n" ? L.N : L.CRC, Key == "n" ? 10 : 16);
    }
  }
  G.facts = WEFT_FACT_WHOLE_GROUPS | WEFT_FACT_ZERO_OFFSET |
            WEFT_FACT_SMALL_IDS | WEFT_FACT_DISJOINT_BUFFERS;
  for (unsigned D : seq(3)) {
    G.num_groups[D] = divideCeil(G.global_size[D], G.local_size[D]);
    if (G.global_size[D] % G.local_size[D])
      G.facts &= ~WEFT_FACT_WHOLE_GROUPS;
    if (G.global_offset[D])
      G.facts &= ~WEFT_FACT_ZERO_OFFSET;
    if (G.global_offset[D] + G.global_size[D] > INT32_MAX - UINT16_MAX)
      G.facts &= ~WEFT_FACT_SMALL_IDS;
  }
  return L;
}

static LaunchKnowledge know(const TestLaunch &L) {
  LaunchKnowledge Known;
  Known.Facts = L.Geometry.facts | WEFT_GPU_FACT_WHOLE_RANGE;
  Known.Facts |= WEFT_GPU_FACT_ALIGNED_BUFFERS;
  Known.LocalSize.emplace();
  for (unsigned D : seq(3)) {
    (*Known.LocalSize)[D] = L.Geometry.local_size[D];
    Known.GlobalSize[D] = {L.Geometry.global_size[D], /*Exact=*/true};
  }
  Known.Args = {{}, {}, {L.N, /*Exact=*/true}};
  return Known;
}

static MappedKernel map(const Source &File, const PTXOptions &Options) {
  BuildOptions Build = Check(parseBuildOptions(
      splitBuildOptions(join(findLines(File.Text, "// options: "), " "))));
  LLVMContext Context;
  logDiagnostics(Context, errs());
  std::unique_ptr<Module> M = Check(compileOpenCL(
      File, {}, Build, *vfs::getRealFileSystem(), Context, errs()));
  Check(prepareKernels(*M, Build, /*ForGPU=*/false));
  Check(mapWork(*M, Options));
  // The test is of the mapping, and the CPU pipeline is quickest like this.
  MappedKernel Mapped = {
      *getLauncher(*M->getFunction("test")),
      Program::loadIR({File.Name, writeBitcode(*M)}, {"-cl-opt-disable"}, 0)};
  if (Mapped.Code.getStatus() != WEFT_PROGRAM_OK)
    Check(createStringError(Mapped.Code.getLog()));
  return Mapped;
}

/// Returns the CRC of the output. Each of \p Ranges is a launch of its own.
static uint32_t run(const MappedKernel &Mapped, const TestLaunch &L,
                    ArrayRef<weft_group_range> Ranges, uint32_t Units) {
  alignas(WEFT_BUFFER_ALIGNMENT) static uint32_t Out[Words], In[Words];
  for (uint32_t I : seq(Words)) {
    uint32_t X = (I + 1) * 2654435761u;
    In[I] = X ^ (X >> 15);
    Out[I] = 0;
  }
  weft_queue *Queue;
  check(weft_queue_create(weft_cpu_device(), 0, &Queue));
  weft_gpu_code Code = Mapped.Launch.describe("", 0);
  for (const weft_group_range &Groups : Ranges) {
    SmallVector<weft_arg> Args = {weft_pointer_arg(Out), weft_pointer_arg(In),
                                  weft_value_arg(&L.N, sizeof(L.N))};
    if (L.Scratch)
      Args.push_back(weft_local_arg(L.Scratch));
    Args.push_back(weft_value_arg(&L.Geometry, sizeof(L.Geometry)));
    Args.push_back(weft_value_arg(&Groups, sizeof(Groups)));
    weft_launch Launch = {
        Mapped.Code.findKernel("test"), Args.data(), Args.size(), {3}};
    Shape Block = chooseBlock(Code, L.Geometry, Groups, Units);
    Shape Grid = chooseGrid(Code, L.Geometry, Groups, Block, Units);
    for (unsigned D : seq(3)) {
      Launch.range.local[D] = Block[D];
      Launch.range.global[D] = uint64_t(Grid[D]) * Block[D];
    }
    check(weft_enqueue_launch(Queue, &Launch, nullptr, nullptr));
  }
  check(weft_queue_finish(Queue));
  weft_queue_release(Queue);
  return crc32({reinterpret_cast<const uint8_t *>(Out), sizeof(Out)});
}

static bool passes(const MappedKernel &Mapped, const TestLaunch &L) {
  const uint64_t *Groups = L.Geometry.num_groups;
  weft_group_range All = {{0, 0, 0}, {Groups[0], Groups[1], Groups[2]}};
  for (uint32_t Units : {1, 2, 7})
    if (run(Mapped, L, All, Units) != L.CRC)
      return false;
  if (Mapped.Launch.Facts & WEFT_GPU_FACT_WHOLE_RANGE || Groups[0] == 1)
    return true;
  weft_group_range Head = All, Tail = All;
  Head.end[0] = Tail.begin[0] = 1;
  return run(Mapped, L, {Head, Tail}, 1) == L.CRC;
}

int main(int Argc, char **Argv) {
  if (Argc < 3)
    Check(createStringError("usage: run-mapped OPTIONS[;known] FILE..."));
  StringRef Params = Argv[1];
  bool Known = Params.consume_back(";known");
  PTXOptions Options = Check(parsePTXOptions(Params));
  unsigned Launches = 0, Failures = 0;
  for (StringRef Path : ArrayRef(Argv + 2, Argv + Argc)) {
    auto Text = Check(errorOrToExpected(MemoryBuffer::getFile(Path)));
    std::optional<MappedKernel> Mapped;
    for (StringRef Line : findLines(Text->getBuffer(), "// launch: ")) {
      TestLaunch L = parseLaunch(Line);
      if (Known)
        Options.Launch = know(L);
      if (Known || !Mapped)
        Mapped = map({Path, Text->getBuffer()}, Options);
      ++Launches;
      if (!passes(*Mapped, L)) {
        ++Failures;
        outs() << "FAILED: " << Path << ": " << Line << '\n';
      }
    }
  }
  outs() << Launches << " launches, " << Failures << " failed\n";
  return Failures != 0 || Launches == 0;
}
