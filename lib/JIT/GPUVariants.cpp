//===- GPUVariants.cpp - The forms of one kernel on a GPU -----------------===//

#include "weft/JIT/GPUVariants.h"

using namespace llvm;
using namespace weft;

/// After this many forms, a new one assumes no values, and then no local size.
static constexpr unsigned FormsWithValues = 8, FormsWithLocalSize = 16;
/// No access is wider.
static constexpr uint64_t UsefulAlignment = 16;

/// Launches that differ a little in size should share their code.
static uint64_t roundItems(uint64_t Items) {
  constexpr uint64_t Few = 1 << 18, Many = 1 << 22;
  // The power of four that is no greater.
  return Items < Few ? 0
                     : uint64_t(1) << (Log2_64(std::min(Items, Many)) & ~1u);
}

static LaunchKnowledge observe(const Signature &Sig,
                               const weft_gpu_request &Request) {
  const weft_geometry &Geometry = *Request.geometry;
  LaunchKnowledge Seen;
  Seen.Facts = Request.facts & ~(WEFT_FACT_SMALL_BUFFERS | WEFT_FACT_NARROW);
  Seen.LocalSize.emplace();
  Seen.Items = 1;
  for (unsigned Dim : seq(3)) {
    (*Seen.LocalSize)[Dim] = Geometry.local_size[Dim];
    Seen.GlobalSize[Dim] = {Geometry.global_size[Dim], /*Exact=*/true};
    Seen.Items = SaturatingMultiply(Seen.Items, Geometry.global_size[Dim]);
  }
  Seen.Items = roundItems(Seen.Items);
  Seen.Args.resize(Sig.Params.size());
  for (auto [Param, Known] : zip(Sig.Params, Seen.Args)) {
    if (Param.Kind != WEFT_PARAM_VALUE || Param.Components != 1 ||
        Param.Scalar < WEFT_SCALAR_I8 || Param.Scalar > WEFT_SCALAR_U64)
      continue;
    Known = {0, /*Exact=*/true};
    std::memcpy(&Known.Value,
                static_cast<const char *>(Request.args) + Param.Offset,
                std::min<size_t>(Param.Size, sizeof(Known.Value)));
  }
  return Seen;
}

static bool admits(const KnownInteger &Assumed, const KnownInteger &Seen) {
  return Assumed.Exact ? Assumed == Seen : Seen.isMultipleOf(Assumed.Value);
}

static bool hasShape(const LaunchKnowledge &Assumed,
                     const LaunchKnowledge &Seen) {
  return Assumed.Facts == Seen.Facts && Assumed.Items == Seen.Items &&
         (!Assumed.LocalSize || Assumed.LocalSize == Seen.LocalSize);
}

static bool admits(const LaunchKnowledge &Assumed,
                   const LaunchKnowledge &Seen) {
  auto Admits = [](const KnownInteger &A, const KnownInteger &S) {
    return admits(A, S);
  };
  return hasShape(Assumed, Seen) &&
         std::ranges::equal(Assumed.GlobalSize, Seen.GlobalSize, Admits) &&
         std::ranges::equal(Assumed.Args, Seen.Args, Admits);
}

/// Weakens \p Seen so that it admits what \p Before did too.
static void widen(KnownInteger &Seen, const KnownInteger &Before) {
  if (admits(Before, Seen))
    Seen = Before;
  else if (Before.Exact)
    Seen = {MinAlign(Before.Value | UsefulAlignment, Seen.Value)};
  else
    Seen = {};
}

GPUVariants::Variant::Variant(LaunchKnowledge Assumed, std::string Text,
                              Launcher How, unsigned Arch)
    : Assumed(std::move(Assumed)), PTX(std::move(Text)), Launch(std::move(How)),
      Code(Launch.describe(PTX.c_str(), Arch)) {
  Code.flags |= WEFT_GPU_RELEASABLE;
  Code.specializer_data = this;
  Code.at_release = atRelease;
}

GPUVariants::Variant::~Variant() {
  for (auto [Data, Callback] : Holders)
    Callback(&Code, Data);
}

void GPUVariants::Variant::atRelease(const weft_gpu_code *Code,
                                     weft_gpu_release_callback Callback,
                                     void *Data) {
  auto &V = *static_cast<Variant *>(Code->specializer_data);
  std::lock_guard Lock(V.HoldersMutex);
  V.Holders[Data] = Callback;
}

LaunchKnowledge GPUVariants::generalize(LaunchKnowledge Seen, bool Task) const {
  if (Made.size() >= FormsWithValues) {
    fill(Seen.Args, KnownInteger());
    // A range of few dimensions seldom gains any.
    for (KnownInteger &Size : Seen.GlobalSize)
      if (Size.Value != 1 || Made.size() >= FormsWithLocalSize)
        Size = {};
    if (Made.size() >= FormsWithLocalSize)
      Seen.LocalSize.reset();
    return Seen;
  }
  for (const Variant &V : reverse(Made)) {
    if (V.Launch.Task != Task || !hasShape(V.Assumed, Seen))
      continue;
    for (auto [Now, Before] : zip(Seen.GlobalSize, V.Assumed.GlobalSize))
      widen(Now, Before);
    for (auto [Now, Before] : zip(Seen.Args, V.Assumed.Args))
      widen(Now, Before);
    break;
  }
  return Seen;
}

Expected<const weft_gpu_code *>
GPUVariants::get(const Signature &Sig, const weft_gpu_request &Request,
                 Compiler Compile) {
  LaunchKnowledge Seen = observe(Sig, Request);
  bool Task = Request.flags & WEFT_GPU_TASK;
  std::lock_guard Lock(Mutex);
  for (const Variant &V : Made)
    if (V.Launch.Task == Task && admits(V.Assumed, Seen))
      return &V.Code;

  LaunchKnowledge Assumed = generalize(std::move(Seen), Task);
  Expected<std::string> PTX = Compile(Assumed, Task);
  if (!PTX)
    return PTX.takeError();
  SmallVector<Launcher, 0> Launchers = findLauncherComments(*PTX);
  if (Launchers.size() != 1)
    return createStringError("the PTX does not say how to launch it");
  Variant &V = Made.emplace_back(std::move(Assumed), std::move(*PTX),
                                 std::move(Launchers.front()), Request.arch);
  return &V.Code;
}
