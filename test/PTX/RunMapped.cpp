// Runs the GPU's work mappings without a GPU.
//
//   run-mapped OPTIONS FILE...
//
// Each file lists launches and the CRC-32 of their output, as those of
// test/Semantics/Inputs do. Its kernel is mapped with OPTIONS, compiled by the
// CPU pipeline, and run on the grids that the CUDA back end would choose for
// devices of several sizes. With `known` among the options, each launch gets
// code of its own, as it does from the JIT.

#include "../Semantics/KernelFile.h"
#include "cuda/Grid.h"
#include "weft/Codegen/Backend.h"
#include "weft/Driver/Program.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/GPU/Map/Launcher.h"
#include "weft/weft.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace weft;
using namespace weft::rt::cuda;

static ExitOnError Check("run-mapped: ");

namespace {

struct MappedKernel {
  Launcher Launch;
  Program Code;
};

} // namespace

static void check(weft_result Result) {
  if (Result != WEFT_SUCCESS)
    Check(createStringError(Twine(weft_last_error())));
}

static weft_geometry getGeometry(const weft_range &Range) {
  weft_geometry G = {Range.dims};
  G.facts = WEFT_FACT_WHOLE_GROUPS | WEFT_FACT_ZERO_OFFSET |
            WEFT_FACT_SMALL_IDS | WEFT_FACT_DISJOINT_BUFFERS;
  for (unsigned D : seq(3)) {
    G.global_size[D] = std::max<uint64_t>(Range.global[D], 1);
    G.local_size[D] = std::max<uint64_t>(Range.local[D], 1);
    G.global_offset[D] = Range.offset[D];
    G.num_groups[D] = divideCeil(G.global_size[D], G.local_size[D]);
    if (G.global_size[D] % G.local_size[D])
      G.facts &= ~WEFT_FACT_WHOLE_GROUPS;
    if (G.global_offset[D])
      G.facts &= ~WEFT_FACT_ZERO_OFFSET;
    if (G.global_offset[D] + G.global_size[D] > INT32_MAX - UINT16_MAX)
      G.facts &= ~WEFT_FACT_SMALL_IDS;
  }
  return G;
}

static LaunchKnowledge know(const TestLaunch &L) {
  weft_geometry Geometry = getGeometry(L.Range);
  LaunchKnowledge Known;
  Known.Facts = Geometry.facts | WEFT_GPU_FACT_WHOLE_RANGE;
  Known.Facts |= WEFT_GPU_FACT_ALIGNED_BUFFERS;
  Known.LocalSize.emplace();
  for (unsigned D : seq(3)) {
    (*Known.LocalSize)[D] = Geometry.local_size[D];
    Known.GlobalSize[D] = {Geometry.global_size[D], /*Exact=*/true};
  }
  Known.Args = {{}, {}, {L.N, /*Exact=*/true}};
  return Known;
}

static MappedKernel map(const KernelFile &File, const PTXOptions &Options) {
  BuildOptions Build =
      Check(parseBuildOptions(splitBuildOptions(File.Options)));
  LLVMContext Context;
  logDiagnostics(Context, errs());
  std::unique_ptr<Module> M =
      Check(compileOpenCL({File.Path, File.Text}, {}, Build,
                          *vfs::getRealFileSystem(), Context, errs()));
  Check(prepareKernels(*M, Build, /*ForGPU=*/false));
  Check(mapWork(*M, Options));
  // The test is of the mapping, and the CPU pipeline is quickest like this.
  MappedKernel Mapped = {
      *getLauncher(*M->getFunction("test")),
      Program::loadIR({File.Path, writeBitcode(*M)}, {"-cl-opt-disable"}, 0)};
  if (Mapped.Code.getStatus() != WEFT_PROGRAM_OK)
    Check(createStringError(Mapped.Code.getLog()));
  return Mapped;
}

/// Returns the CRC of the output. Each of \p Ranges is a launch of its own.
static uint32_t run(const MappedKernel &Mapped, const TestLaunch &L,
                    ArrayRef<weft_group_range> Ranges, uint32_t Units) {
  alignas(WEFT_BUFFER_ALIGNMENT) static uint32_t Out[TestLaunch::Words],
      In[TestLaunch::Words];
  TestLaunch::fill(Out, In);
  weft_geometry Geometry = getGeometry(L.Range);
  weft_queue *Queue;
  check(weft_queue_create(weft_cpu_device(), 0, &Queue));
  weft_gpu_code Code = Mapped.Launch.describe("", 0);
  for (const weft_group_range &Groups : Ranges) {
    std::vector Args = L.bind(weft_pointer_arg(Out), weft_pointer_arg(In));
    Args.push_back(weft_value_arg(&Geometry, sizeof(Geometry)));
    Args.push_back(weft_value_arg(&Groups, sizeof(Groups)));
    weft_launch Launch = {
        Mapped.Code.findKernel("test"), Args.data(), Args.size(), {3}};
    Shape Block = chooseBlock(Code, Geometry, Groups, Units);
    Shape Grid = chooseGrid(Code, Geometry, Groups, Block, Units);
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
  weft_geometry Geometry = getGeometry(L.Range);
  const uint64_t *Groups = Geometry.num_groups;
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
  for (const char *Path : ArrayRef(Argv + 2, Argv + Argc)) {
    KernelFile File(Path);
    if (File.Launches.empty())
      Check(createStringError("%s: nothing to launch", Path));
    std::optional<MappedKernel> Mapped;
    for (const TestLaunch &L : File.Launches) {
      if (Known)
        Options.Launch = know(L);
      if (Known || !Mapped)
        Mapped = map(File, Options);
      ++Launches;
      if (!passes(*Mapped, L)) {
        ++Failures;
        outs() << "FAILED: " << Path << ": " << L.Line << '\n';
      }
    }
  }
  outs() << Launches << " launches, " << Failures << " failed\n";
  return Failures != 0 || Launches == 0;
}
