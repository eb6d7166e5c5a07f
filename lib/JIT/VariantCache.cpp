//===- VariantCache.cpp - The variants of one kernel ----------------------===//

#include "VariantCache.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace weft;

namespace {
struct Policy {
  /// After so many variants, a new one assumes no values.
  unsigned WithValues;
  /// After so many, only a busy shape gets one.
  unsigned Eager;
  /// The largest alignment of an integer that the code gains from.
  uint64_t UsefulAlignment;
};
} // namespace

static constexpr unsigned MaxSpecialVariants = 32;
static constexpr uint64_t ItemsPerCompilation = uint64_t(1) << 26;
static constexpr uint64_t CyclesPerCompilation = 100'000'000;
/// A launch of no more cycles is tiny. The first few variants are made even for
/// those, since most kernels never need more.
static constexpr uint64_t TinyCycles = 200'000;
static constexpr unsigned VariantsBeforeScalarCode = 2;

static Policy getPolicy(DeviceKind Device) {
  // A GPU's widest access has 16 bytes, and must be aligned.
  return Device == DeviceKind::GPU ? Policy{8, 16, 16} : Policy{4, 12, 1};
}

static bool hasShape(const LaunchKnowledge &Assumed,
                     const LaunchKnowledge &Seen) {
  return Assumed.Facts == Seen.Facts && Assumed.LocalSize == Seen.LocalSize &&
         Assumed.Hints == Seen.Hints;
}

VariantCache::~VariantCache() {
  for (const Entry *E = Newest; E;)
    delete std::exchange(E, E->Older);
}

unsigned VariantCache::size() const {
  const Entry *E = Newest;
  return E ? E->Count : 0;
}

CompiledVariant *VariantCache::getNewest() const {
  const Entry *E = Newest;
  return E ? E->Code.get() : nullptr;
}

/// An older variant assumes more than those that were widened from it.
const VariantCache::Entry *VariantCache::findOldest(
    function_ref<bool(const LaunchKnowledge &)> Suits) const {
  const Entry *Found = nullptr;
  for (const Entry *E = Newest; E; E = E->Older)
    if (Suits(E->Assumed))
      Found = E;
  return Found;
}

/// Weakens the values of \p Seen so that they admit those of the last variant
/// of its shape too.
LaunchKnowledge VariantCache::widen(LaunchKnowledge Seen) const {
  const Policy Rules = getPolicy(Device);
  const Entry *Last = Newest;
  while (Last && !hasShape(Last->Assumed, Seen))
    Last = Last->Older;
  bool Forgets = size() >= Rules.WithValues;
  if (!Last && !Forgets)
    return Seen;

  const LaunchKnowledge Nothing;
  const LaunchKnowledge &Earlier = Forgets ? Nothing : Last->Assumed;
  auto Widen = [&](KnownInteger &Now, const KnownInteger &Before) {
    if (Before.admits(Now))
      Now = Before;
    else if (Before.Exact)
      Now = {MinAlign(Before.Value | Rules.UsefulAlignment, Now.Value)};
    else
      Now = {};
  };
  // A range of few dimensions seldom gains any.
  for (auto [Now, Before] : zip(Seen.GlobalSize, Earlier.GlobalSize))
    if (!Forgets || Now.Value != 1)
      Widen(Now, Before);
  for (auto [Index, Now] : enumerate(Seen.Args))
    if (!(Params[Index].Flags & WEFT_PARAM_SELECTOR))
      Widen(Now,
            Index < Earlier.Args.size() ? Earlier.Args[Index] : KnownInteger());
  return Seen;
}

/// What the code of last resort assumes. The CPU's tests the facts itself.
LaunchKnowledge VariantCache::generalize(const LaunchKnowledge &Seen) const {
  if (Device == DeviceKind::CPU)
    return {};
  return {.Facts = Seen.Facts, .Hints = Seen.Hints};
}

/// What the code for tiny launches assumes. With the formats of its images it
/// is short, and so quick to compile.
LaunchKnowledge
VariantCache::keepOnlySelectors(const LaunchKnowledge &Seen) const {
  LaunchKnowledge Result = {.Args = Seen.Args, .Hints = {.Items = 1}};
  for (auto [Known, Param] : zip(Result.Args, Params))
    if (!(Param.Flags & WEFT_PARAM_SELECTOR))
      Known = {};
  return Result;
}

/// Whether a launch should run that code, which it does until such launches
/// have taken as long as a compilation.
bool VariantCache::chargeToScalarCode(uint64_t Cycles) {
  return Cycles && Cycles <= TinyCycles && size() >= VariantsBeforeScalarCode &&
         size() < getPolicy(Device).Eager &&
         (CyclesInScalarCode += Cycles) < CyclesPerCompilation;
}

const VariantCache::Entry *
VariantCache::findStandIn(const LaunchKnowledge &Seen) const {
  // Code for a larger range wastes little on a small one.
  const Entry *Larger = findOldest([&](const LaunchKnowledge &Assumed) {
    return Assumed.LocalSize && Assumed.Facts == Seen.Facts &&
           Assumed.admits(Seen) && Assumed.Hints.Items >= Seen.Hints.Items &&
           std::ranges::equal(Assumed.Hints.Share, Seen.Hints.Share,
                              std::greater_equal());
  });
  if (Larger)
    return Larger;
  LaunchKnowledge General = generalize(Seen);
  return findOldest([&](auto &Assumed) { return Assumed == General; });
}

Expected<CompiledVariant *> VariantCache::get(const LaunchKnowledge &Seen,
                                              uint64_t Items,
                                              uint64_t ScalarCycles,
                                              Compiler Compile) {
  auto IsOwn = [&](const LaunchKnowledge &Assumed) {
    return hasShape(Assumed, Seen) && Assumed.admits(Seen);
  };
  if (const Entry *Own = findOldest(IsOwn))
    return Own->Code.get();
  std::optional<LaunchKnowledge> Scalar;
  if (chargeToScalarCode(ScalarCycles))
    Scalar = keepOnlySelectors(Seen);
  // The launch that passes the mark is most likely of the busiest shape.
  bool Deserves = size() < getPolicy(Device).Eager ||
                  (ItemsWithoutOwnCode += Items) >= ItemsPerCompilation;
  auto FindCode = [&] {
    if (Scalar)
      return findOldest([&](auto &Assumed) { return Assumed == Scalar; });
    Deserves &= size() < MaxSpecialVariants;
    return Deserves ? findOldest(IsOwn) : findStandIn(Seen);
  };
  if (const Entry *Found = FindCode())
    return Found->Code.get();

  std::lock_guard Lock(Mutex);
  if (const Entry *Found = FindCode())
    return Found->Code.get();
  LaunchKnowledge Assumed = Scalar     ? *Scalar
                            : Deserves ? widen(Seen)
                                       : generalize(Seen);
  assert(Assumed.admits(Seen) && "the code would be wrong for this launch");
  Expected<std::shared_ptr<CompiledVariant>> Code = Compile(Assumed);
  if (!Code)
    return Code.takeError();
  Newest = new Entry{std::move(Assumed), *Code, Newest, size() + 1};
  ItemsWithoutOwnCode = 0;
  if (!Scalar)
    CyclesInScalarCode = 0;
  return Code->get();
}
