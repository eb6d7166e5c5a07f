// A mapped kernel is still in the kernel form, so the CPU pipeline can run it
// on the grid that the CUDA back end would choose for a small device.

#include "CPUSubject.h"
#include "cuda/Grid.h"
#include "weft/Codegen/Backend.h"
#include "weft/Driver/Program.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/GPU/Map/Launcher.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace weft;
using namespace weft::fuzz;

/// The positions of the parameters `n` and `m`.
constexpr unsigned NParam = 7, MParam = 8;

static LaunchKnowledge describe(const Request &R, const weft_geometry &G) {
  LaunchKnowledge Known;
  Known.Facts = G.facts | WEFT_GPU_FACT_WHOLE_RANGE |
                WEFT_GPU_FACT_ALIGNED_BUFFERS |
                (R.Aliased ? 0 : WEFT_FACT_DISJOINT_BUFFERS);
  if (G.local_size[0] % WEFT_GPU_GROUP_ALIGNMENT == 0)
    Known.Facts |= WEFT_GPU_FACT_ALIGNED_GROUPS;
  Known.LocalSize = {unsigned(G.local_size[0]), unsigned(G.local_size[1]),
                     unsigned(G.local_size[2])};
  for (auto [Size, Actual] : zip(Known.GlobalSize, G.global_size))
    Size = {Actual, /*Exact=*/true};
  Known.Args.resize(MParam + 1);
  Known.Args[NParam] = {R.N, /*Exact=*/true};
  // A multiple is all that the JIT knows of an argument that keeps changing.
  Known.Args[MParam] = {MinAlign(uint32_t(R.M), 16)};
  return Known;
}

namespace {
struct MappedSubject : Subject {
  unsigned getSubGroupSize(const Request &) override {
    return WEFT_GPU_WARP_SIZE;
  }
  std::string run(const Request &R, weft_launch Launch) override;
  std::unique_ptr<Module> copyKernel(StringRef Name) const;

  LLVMContext Context;
  std::unique_ptr<Module> Kernels;
  PTXOptions Options;
  bool Known = false;
};
} // namespace

std::unique_ptr<Module> MappedSubject::copyKernel(StringRef Name) const {
  ValueToValueMapTy Map;
  return CloneModule(*Kernels, Map, [&](const GlobalValue *GV) {
    const auto *F = dyn_cast<Function>(GV);
    return !F || !isKernel(*F) || F->getName() == Name;
  });
}

std::string MappedSubject::run(const Request &R, weft_launch Launch) {
  weft_kernel AnyKernel = {WEFT_KERNEL_VERSION, 0, R.Kernel.c_str()};
  weft_geometry Geometry;
  if (weft_get_geometry(weft_cpu_device(), &AnyKernel, &R.Range, &Geometry))
    return weft_last_error();
  if (Known)
    Options.Launch = describe(R, Geometry);

  std::unique_ptr<Module> M = copyKernel(R.Kernel);
  if (Error Err = mapWork(*M, Options))
    return toString(std::move(Err));
  Launcher Mapped = *getLauncher(*M->getFunction(R.Kernel));
  Program Built =
      Program::loadIR({R.Kernel, writeBitcode(*M)}, {"-cl-opt-disable"}, 0);
  if (Built.getStatus() != WEFT_PROGRAM_OK)
    return Built.getLog();

  weft_group_range Groups = {};
  copy(Geometry.num_groups, Groups.end);
  weft_gpu_code Code = Mapped.describe("", 0);
  uint32_t Units = 1 + R.N % 5;
  rt::cuda::Shape Block = rt::cuda::chooseBlock(Code, Geometry, Groups, Units);
  rt::cuda::Shape Grid =
      rt::cuda::chooseGrid(Code, Geometry, Groups, Block, Units);
  weft_range Physical = {3};
  copy(Block, Physical.local);
  for (auto [Size, Blocks, Threads] : zip(Physical.global, Grid, Block))
    Size = uint64_t(Blocks) * Threads;

  SmallVector<weft_arg, 12> All(ArrayRef(Launch.args, Launch.arg_count));
  All.append({weft_value_arg(&Geometry, sizeof Geometry),
              weft_value_arg(&Groups, sizeof Groups)});
  return launchOnCPU(
      {Built.findKernel(R.Kernel), All.data(), All.size(), Physical});
}

Expected<std::unique_ptr<Subject>>
fuzz::mapSubject(const Source &File, StringRef Params, bool Known) {
  auto Result = std::make_unique<MappedSubject>();
  Result->Known = Known;
  logDiagnostics(Result->Context, errs());
  BuildOptions Build = cantFail(parseBuildOptions({"-cl-std=CL3.0", "-w"}));
  if (Error Err = parsePTXOptions(Params).moveInto(Result->Options))
    return Err;
  if (Error Err = compileOpenCL(File, {}, Build, *vfs::getRealFileSystem(),
                                Result->Context, errs())
                      .moveInto(Result->Kernels))
    return Err;
  if (Error Err = prepareKernels(*Result->Kernels, Build, /*ForGPU=*/false))
    return Err;
  return Result;
}
