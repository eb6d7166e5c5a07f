//===- GPUVariant.cpp - A variant's PTX -----------------------------------===//

#include "GPUVariant.h"
#include "Background.h"
#include "FusedChains.h"
#include "GPUCode.h"
#include "MappingSearch.h"
#include "weft/JIT/Isolation.h"
#include "weft/weft.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Debug.h"

using namespace llvm;
using namespace weft;

#define DEBUG_TYPE "weft-gpu-tuner"

namespace {
class GPUVariant final : public CompiledVariant,
                         public BackgroundTask,
                         public std::enable_shared_from_this<GPUVariant>,
                         weft_gpu_tuner,
                         LaunchTuner {
public:
  GPUVariant(std::shared_ptr<KernelCompiler> Compiler,
             const weft_kernel &Source, const LaunchKnowledge &Assumed,
             bool Task);
  /// The lock shows ThreadSanitizer that the background's work came before.
  ~GPUVariant() override { std::lock_guard Lock(Preparing); }

  Error compileFirst();
  const weft_kernel *getDescriptor() const override { return &Descriptor; }

private:
  uint64_t now() override { return getNanoseconds(); }
  void requestPreparation() override { tryInBackground(shared_from_this()); }
  void runInBackground() override;
  std::optional<Candidate> compileNext() override;
  void record(const Outcome &Result) override;

  bool isForSpeed() const;
  bool mayFuse() const;
  const GPUCode *compile(const MappingChoice &Choice);
  const GPUCode &resumeSearch(const GPUCode &First);
  CacheKey getTuningKey() const;

  const VariantSource From;
  const PTXOptions Options;
  weft_kernel Descriptor;
  std::atomic<weft_gpu_assembler *> Assembler = nullptr;
  FusedChains Chains;

  /// Guards all that follows.
  std::mutex Preparing;
  /// Kept to the end, since a launch may still have a loser.
  std::vector<std::unique_ptr<GPUCode>> Codes;
  /// Those that were compiled, by their options.
  StringMap<const GPUCode *> Compiled;
  std::optional<MappingSearch> Search;
  /// The outcomes so far as the disk cache has them: ratios, negative for wins.
  std::vector<std::string> Outcomes;
};
} // namespace

static std::atomic<uint64_t> NextId;

GPUVariant::GPUVariant(std::shared_ptr<KernelCompiler> Compiler,
                       const weft_kernel &Source,
                       const LaunchKnowledge &Assumed, bool Task)
    : weft_gpu_tuner(), From{std::move(Compiler), Source.name, Assumed,
                             Source.param_count, ++NextId},
      Options(From.Compiler->getGPUOptions(Assumed, Task)), Descriptor(Source) {
  Descriptor.specialize = nullptr;
  id = From.Id;
  weft_gpu_tuner::choose = [](weft_gpu_tuner *Self, weft_gpu_assembler *Device,
                              uint64_t *Trial) {
    auto &V = *static_cast<GPUVariant *>(Self);
    V.Assembler.store(Device, std::memory_order_relaxed);
    return V.LaunchTuner::choose(*Trial);
  };
  weft_gpu_tuner::report = [](weft_gpu_tuner *Self, uint64_t Trial, uint64_t Ns,
                              uint64_t Items) {
    static_cast<GPUVariant *>(Self)->LaunchTuner::report(Trial, Ns, Items);
  };
  if (!mayFuse())
    return;
  fuse = [](weft_gpu_tuner *const *Steps, uint32_t Count,
            const uint32_t *SameAs, weft_gpu_assembler *Device) {
    const weft_gpu_code *Code = nullptr;
    runWithinMemory([&] {
      auto Sources = map_to_vector(ArrayRef(Steps, Count), [](auto *Step) {
        return &static_cast<const GPUVariant *>(Step)->From;
      });
      Code = static_cast<GPUVariant *>(Steps[Count - 1])
                 ->Chains.get(Sources, SameAs, Device);
    });
    return Code;
  };
}

/// Whether it is an entry that Weft may make as fast as it can.
bool GPUVariant::isForSpeed() const {
  const BuildOptions &Build = From.Compiler->Options;
  return !Options.Task && Build.Optimize && !Build.Debug &&
         (Build.Mapping.empty() || Build.Mapping == "auto") &&
         From.Assumed.has(WEFT_GPU_FACT_WHOLE_RANGE) &&
         !(Descriptor.flags & WEFT_KERNEL_ORDERED_GROUPS);
}

bool GPUVariant::mayFuse() const {
  return isForSpeed() && Descriptor.flags & WEFT_KERNEL_FREE_ITEMS &&
         none_of(ArrayRef(Descriptor.params, Descriptor.param_count),
                 [](const weft_param &Param) {
                   return Param.kind == WEFT_PARAM_LOCAL ||
                          weft_image_type_of_flags(Param.flags);
                 });
}

CacheKey GPUVariant::getTuningKey() const {
  return From.Compiler->getTuningKey(From.Kernel, From.Assumed)
      .add(Options.Arch);
}

/// Null if the kernel cannot be mapped so.
const GPUCode *GPUVariant::compile(const MappingChoice &Choice) {
  PTXOptions Own = Choice.applyTo(Options);
  const GPUCode *&Code = Compiled[printPTXOptions(Own)];
  if (!Code) {
    auto Made = GPUCode::create(From.Compiler->compileForGPU(From.Kernel, Own),
                                Own, this);
    if (errorToBool(Made.takeError()))
      return nullptr;
    Code = Codes.emplace_back(std::move(*Made)).get();
  }
  if (!Choice.Block || Code->getLauncher().Block)
    return Code;
  return Codes.emplace_back(std::make_unique<GPUCode>(*Code, *Choice.Block))
      .get();
}

/// Returns the winner of the duels that earlier processes have held.
const GPUCode &GPUVariant::resumeSearch(const GPUCode &First) {
  const Launcher &L = First.getLauncher();
  StringRef PTX = First.get().ptx;
  // Dynamic shared memory may take any room that arrays would.
  bool MayMoveArrays =
      PTX.contains("__local_depot") && !PTX.contains("weft_arena");
  Search.emplace(L, From.Assumed, MayMoveArrays);
  if (L.FreeItems && !L.Block)
    Compiled[printPTXOptions(
        MappingChoice{L.Mapping, L.Tile}.applyTo(Options))] = &First;

  Outcomes = From.Compiler->Cache.load(getTuningKey()).value_or(Outcomes);
  for (StringRef Text : Outcomes)
    if (double Ratio = decodeRatio(Text); Search->next())
      Search->record({Ratio < 0, std::abs(Ratio)});
  const GPUCode *Winner =
      Search->getWinner() ? compile(*Search->getWinner()) : &First;
  if (Winner)
    return *Winner;
  Outcomes.clear();
  Search.emplace(L, From.Assumed, MayMoveArrays);
  return First;
}

Error GPUVariant::compileFirst() {
  auto Made =
      GPUCode::create(From.Compiler->compileForGPU(From.Kernel, Options),
                      Options, isForSpeed() ? this : nullptr);
  if (!Made)
    return Made.takeError();
  const GPUCode *Code = Codes.emplace_back(std::move(*Made)).get();
  // The order of the output would change.
  bool Prints = StringRef(Code->get().ptx).contains("vprintf");
  bool Measures = isForSpeed() && From.Compiler->MayTune &&
                  From.Assumed.LocalSize && !Prints;
  if (Measures)
    Code = &resumeSearch(*Code);
  Descriptor.gpu = &Code->get();
  begin(Code->get(), Measures);
  return Error::success();
}

void GPUVariant::runInBackground() {
  std::lock_guard Lock(Preparing);
  prepare();
}

std::optional<LaunchTuner::Candidate> GPUVariant::compileNext() {
  std::optional<MappingChoice> Choice = Search->next();
  if (!Choice)
    return std::nullopt;
  const GPUCode *Made = compile(*Choice);
  LLVM_DEBUG(dbgs() << From.Kernel << ": trying "
                    << StringRef(printPTXOptions(Choice->applyTo({}))) << " in "
                    << printShape(Choice->Block.value_or(Size3{})) << '\n');
  const weft_gpu_code &Leader = getBestCode();
  // The kernel may not have taken to the change.
  if (!Made || (equal(Made->get().ptx_hash, Leader.ptx_hash) &&
                equal(Made->get().block, Leader.block)))
    return Candidate{};
  if (weft_gpu_assembler *Device = Assembler)
    Device->assemble(Device, &Made->get());
  return Candidate{&Made->get(), Search->getRisk()};
}

void GPUVariant::record(const Outcome &Result) {
  LLVM_DEBUG(dbgs() << From.Kernel << (Result.Won ? ": won, " : ": lost, ")
                    << Result.Ratio << '\n');
  Search->record(Result);
  Outcomes.push_back(encodeRatio(Result.Won ? -Result.Ratio : Result.Ratio));
  From.Compiler->Cache.store(getTuningKey(), to_vector_of<StringRef>(Outcomes));
}

Expected<std::shared_ptr<CompiledVariant>>
weft::makeGPUVariant(std::shared_ptr<KernelCompiler> Compiler,
                     const weft_kernel &Source, const LaunchKnowledge &Assumed,
                     bool Task) {
  auto Variant =
      std::make_shared<GPUVariant>(std::move(Compiler), Source, Assumed, Task);
  if (Error Err = Variant->compileFirst())
    return Err;
  return Variant;
}
