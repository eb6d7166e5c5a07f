//===- CPUVariant.cpp - A variant's code in this process ------------------===//

#include "CPUVariant.h"
#include "Background.h"
#include "KernelCompiler.h"
#include "RangeTuner.h"
#include "weft/JIT/Tuning.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace weft;

namespace {

/// What a variant is compiled from, and the candidates that have been.
struct Candidates {
  Expected<const weft_kernel *> load(unsigned Index);
  uint64_t getArenaBytes(const weft_kernel &Code) const;
  Standings loadStandings() const;
  void saveStandings(const Standings &Table) const;

  std::shared_ptr<KernelCompiler> Compiler;
  std::string Kernel;
  LaunchKnowledge Assumed;
  /// What the cost model chose. It lists the others.
  LoadedKernel First;
  /// Kept to the end, since a thread may still be in a loser.
  std::vector<LoadedKernel> Others;
};

class FixedVariant final : public CompiledVariant, public Tuning {
public:
  FixedVariant(Candidates From, StringRef Reason)
      : From(std::move(From)), Reason(Reason) {}

  const weft_kernel *getDescriptor() const override {
    return From.First.Descriptor;
  }
  Tuning *getTuning() override { return this; }
  bool advance() override { return false; }
  void stop() override {}
  const LaunchKnowledge &getAssumed() const override { return From.Assumed; }
  std::vector<MeasuredPlan> getPlans() override;
  StringRef getReasonNotToMeasure() const override { return Reason; }

private:
  const Candidates From;
  const StringRef Reason;
};

class TunedVariant final : public CompiledVariant,
                           public Tuning,
                           public BackgroundTask,
                           public std::enable_shared_from_this<TunedVariant>,
                           RangeTuner {
public:
  TunedVariant(Candidates Given, Standings SoFar, const weft_kernel &BestCode,
               bool MayContend);
  /// The lock shows ThreadSanitizer that the background's work came before.
  ~TunedVariant() override { std::lock_guard Lock(Preparing); }

  const weft_kernel *getDescriptor() const override {
    return isOver() ? &getBestCode() : &WhileTuning;
  }
  Tuning *getTuning() override { return this; }
  bool advance() override;
  void stop() override { RangeTuner::stop(); }
  const LaunchKnowledge &getAssumed() const override { return From.Assumed; }
  std::vector<MeasuredPlan> getPlans() override;
  StringRef getReasonNotToMeasure() const override { return ""; }

private:
  uint64_t now() override { return getNanoseconds(); }
  void requestPreparation() override { tryInBackground(shared_from_this()); }
  void runInBackground() override;
  double predictCompileNs(unsigned Candidate) const override;
  const weft_kernel *compile(unsigned Candidate) override;
  void save(const Standings &Table) override { From.saveStandings(Table); }

  Candidates From;
  weft_kernel WhileTuning;
  /// Keeps advance() out of a prepare() that began in the background.
  std::mutex Preparing;
};

} // namespace

Expected<const weft_kernel *> Candidates::load(unsigned Index) {
  Expected<LoadedKernel> Code = Compiler->compileForCPU(
      Kernel, Assumed, Index ? First.Choices[Index].Text : "");
  if (!Code)
    return Code.takeError();
  LoadedKernel &Place = Index ? Others.emplace_back() : First;
  Place = std::move(*Code);
  return Place.Descriptor;
}

uint64_t Candidates::getArenaBytes(const weft_kernel &Code) const {
  weft_geometry Geometry = {};
  copy(*Assumed.LocalSize, Geometry.local_size);
  return Code.arena_size(&Geometry);
}

/// The entry holds the index of the best, and then each time.
Standings Candidates::loadStandings() const {
  auto Fields = Compiler->Cache.load(Compiler->getTuningKey(Kernel, Assumed));
  Standings Table;
  if (!Fields || Fields->size() < 2 ||
      Fields->size() > 1 + First.Choices.size() ||
      !to_integer(Fields->front(), Table.Best) ||
      Table.Best >= Fields->size() - 1)
    return {};
  Table.Times.resize(Fields->size() - 1);
  for (auto [Time, Text] : zip_equal(Table.Times, drop_begin(*Fields)))
    Time = decodeRatio(Text);
  return Table;
}

void Candidates::saveStandings(const Standings &Table) const {
  std::vector<std::string> Fields = {utostr(Table.Best)};
  append_range(Fields, map_range(Table.Times, encodeRatio));
  Compiler->Cache.store(Compiler->getTuningKey(Kernel, Assumed),
                        to_vector_of<StringRef>(Fields));
}

static std::vector<MeasuredPlan> listPlans(ArrayRef<PlanChoice> Choices,
                                           const Standings &Table) {
  std::vector<MeasuredPlan> Plans;
  for (auto [Index, Choice] : enumerate(Choices)) {
    MeasuredPlan &Plan = Plans.emplace_back(MeasuredPlan{Choice});
    Plan.IsInUse = Index == Table.Best;
    if (Index < Table.Times.size() && Table.Times[Index] > 0)
      Plan.Measured = Table.Times[Index];
  }
  return Plans;
}

std::vector<MeasuredPlan> FixedVariant::getPlans() {
  return listPlans(From.First.Choices, {.Times = {}});
}

TunedVariant::TunedVariant(Candidates Given, Standings SoFar,
                           const weft_kernel &BestCode, bool MayContend)
    : RangeTuner(Given.First.Choices.size(), std::move(SoFar), BestCode,
                 MayContend),
      From(std::move(Given)), WhileTuning(BestCode) {
  WhileTuning.tuner = this;
  // Launches that are queued already should gain from a winner too, so they
  // leave room for the private arrays of a larger tile.
  constexpr uint64_t SpareBytes = 256 << 10;
  arena_bytes = From.getArenaBytes(BestCode) + SpareBytes;
}

double TunedVariant::predictCompileNs(unsigned Candidate) const {
  // Code of twice the size can take four times as long, and the passes before
  // the plan take the same time for all.
  constexpr double Allowance = 2, LeastSize = 0.5;
  const LoadedKernel &First = From.First;
  return Allowance * double(First.CompileNs) *
         std::max(First.Choices[Candidate].Size, LeastSize);
}

const weft_kernel *TunedVariant::compile(unsigned Candidate) {
  const weft_kernel *Code =
      expectedToOptional(From.load(Candidate)).value_or(nullptr);
  if (!Code || From.getArenaBytes(*Code) > arena_bytes)
    return nullptr;
  assert(Code->sub_group_size == WhileTuning.sub_group_size);
  return Code;
}

void TunedVariant::runInBackground() {
  std::lock_guard Lock(Preparing);
  prepare();
}

bool TunedVariant::advance() {
  hurry();
  runInBackground();
  return !hasAnswer();
}

std::vector<MeasuredPlan> TunedVariant::getPlans() {
  std::lock_guard Lock(Preparing);
  return listPlans(From.First.Choices, getStandings());
}

static StringRef findReasonNotToMeasure(const Candidates &From,
                                        bool HasAtomics) {
  const BuildOptions &Options = From.Compiler->Options;
  const LoadedKernel &First = From.First;
  unsigned Flags = First.Descriptor->flags;
  if (!From.Compiler->MayTune)
    return "WEFT_TUNE is 0";
  if (Options.Width || !Options.Plan.empty())
    return "the width or the plan was forced";
  if (!Options.Optimize || (Flags & WEFT_KERNEL_CHECKED))
    return "the code is not made for speed";
  if (!From.Assumed.LocalSize)
    return "the code is for any launch";
  if (Flags & WEFT_KERNEL_PRINTS)
    return "the order of the output would change";
  if (Flags & WEFT_KERNEL_ORDERED_GROUPS)
    return "groups may wait for each other";
  if (First.Choices.empty() || (First.Choices.size() == 1 && !HasAtomics))
    return "no other plan comes near";
  return "";
}

Expected<std::shared_ptr<CompiledVariant>>
weft::makeCPUVariant(std::shared_ptr<KernelCompiler> Compiler, StringRef Kernel,
                     const LaunchKnowledge &Assumed, bool HasAtomics) {
  Candidates From = {std::move(Compiler), Kernel.str(), Assumed};
  Expected<const weft_kernel *> Code = From.load(0);
  if (!Code)
    return Code.takeError();
  if (StringRef Reason = findReasonNotToMeasure(From, HasAtomics);
      !Reason.empty())
    return std::make_shared<FixedVariant>(std::move(From), Reason);

  Standings SoFar = From.loadStandings();
  // If the winner of an earlier process cannot be had, the first plan will do.
  if (SoFar.Best && errorToBool(From.load(SoFar.Best).moveInto(*Code)))
    SoFar = {};
  return std::make_shared<TunedVariant>(std::move(From), std::move(SoFar),
                                        **Code, HasAtomics);
}
