//===- FusedChains.cpp - Code for chains of a GPU's launches --------------===//

#include "FusedChains.h"
#include "Background.h"
#include "GPUCode.h"

using namespace llvm;
using namespace weft;

static constexpr size_t MaxChains = 32;

class FusedChains::Chain final : public BackgroundTask {
public:
  Chain(ArrayRef<const VariantSource *> Given, ArrayRef<uint32_t> SameAs,
        weft_gpu_assembler *Assembler)
      : SameAs(SameAs), Assembler(Assembler) {
    append_range(Steps, make_pointee_range(Given));
  }

  void runInBackground() override;

  std::atomic<bool> HasBegun = false;
  std::atomic<const weft_gpu_code *> Ready = nullptr;

private:
  std::vector<VariantSource> Steps;
  const SmallVector<uint32_t> SameAs;
  weft_gpu_assembler *const Assembler;
  std::unique_ptr<GPUCode> Code;
};

/// What holds for a launch of all \p Steps at once.
static LaunchKnowledge joinKnowledge(ArrayRef<VariantSource> Steps) {
  LaunchKnowledge Joined = Steps.front().Assumed;
  Joined.Args.clear();
  for (const VariantSource &Step : Steps) {
    Joined.Facts &= Step.Assumed.Facts;
    size_t End = Joined.Args.size() + Step.ParamCount;
    append_range(Joined.Args, Step.Assumed.Args);
    Joined.Args.resize(End);
  }
  Joined.Facts |= WEFT_FACT_DISJOINT_BUFFERS;
  return Joined;
}

void FusedChains::Chain::runInBackground() {
  if (HasBegun.exchange(true))
    return;
  // The other programs need not stay for as long as this code.
  std::vector<VariantSource> From = std::move(Steps);
  SmallVector<std::pair<const KernelCompiler *, StringRef>> Kernels;
  for (const VariantSource &Step : From)
    Kernels.emplace_back(Step.Compiler.get(), Step.Kernel);
  KernelCompiler &Compiler = *From.back().Compiler;
  PTXOptions Options =
      Compiler.getGPUOptions(joinKnowledge(From), /*Task=*/false);
  if (errorToBool(
          GPUCode::create(Compiler.compileFused(Kernels, SameAs, Options),
                          Options, /*Tuner=*/nullptr)
              .moveInto(Code)))
    return;
  if (Assembler)
    Assembler->assemble(Assembler, &Code->get());
  Ready = &Code->get();
}

const weft_gpu_code *FusedChains::get(ArrayRef<const VariantSource *> Steps,
                                      const uint32_t *SameAs,
                                      weft_gpu_assembler *Assembler) {
  std::vector<uint64_t> Key = {Steps.size()};
  size_t Params = 0;
  for (const VariantSource *Step : Steps) {
    Key.push_back(Step->Id);
    Params += Step->ParamCount;
  }
  Key.insert(Key.end(), SameAs, SameAs + Params);

  std::lock_guard Lock(Mutex);
  if (Chains.size() == MaxChains && !Chains.contains(Key))
    return nullptr;
  std::shared_ptr<Chain> &Found = Chains[Key];
  if (!Found)
    Found = std::make_shared<Chain>(Steps, ArrayRef(SameAs, Params), Assembler);
  if (!Found->HasBegun)
    tryInBackground(Found);
  return Found->Ready;
}
