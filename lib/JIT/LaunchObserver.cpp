//===- LaunchObserver.cpp - What is worth knowing of a launch -------------===//

#include "LaunchObserver.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace weft;

/// Fewer items than this are not worth the time to compile vector code.
static constexpr uint64_t FewItems = 16;
/// A launch of fewer cycles is over at once, whatever its code.
static constexpr uint64_t BriefCycles = 100'000;

uint64_t weft::countItems(const weft_geometry &Geometry) {
  const uint64_t *Size = Geometry.global_size;
  return SaturatingMultiply(SaturatingMultiply(Size[0], Size[1]), Size[2]);
}

LaunchObserver::LaunchObserver(Function &Kernel, DeviceKind Device)
    : Device(Device) {
  // A GPU's compiler also gains from guards that fold, and from alignment.
  Watched = Device == DeviceKind::CPU
                ? findDeciders(Kernel)
                : Deciders{SmallBitVector(Kernel.arg_size(), true),
                           {true, true, true}};
  Signature Sig = getSignature(Kernel);
  for (auto [Index, Param] : enumerate(Sig.Params))
    if (Param.Flags & WEFT_PARAM_SELECTOR)
      Watched.Args.set(Index);
    else if (Param.Kind != WEFT_PARAM_VALUE || Param.Components != 1 ||
             Param.Scalar < WEFT_SCALAR_I8 || Param.Scalar > WEFT_SCALAR_U64)
      Watched.Args.reset(Index);
}

/// Launches that differ a little in size should share their code.
static LaunchHints getGPUHints(const weft_geometry &Geometry) {
  constexpr uint64_t Few = 1 << 18, Many = 1 << 22;
  uint64_t Items = countItems(Geometry);
  // The power of four that is no greater.
  return {Items < Few ? 0
                      : uint64_t(1) << (Log2_64(std::min(Items, Many)) & ~1u)};
}

/// Halves the longest side of the range until each thread has a part.
static std::array<uint64_t, 3> findShare(const weft_geometry &Geometry,
                                         unsigned Threads) {
  std::array<uint64_t, 3> Share;
  copy(Geometry.global_size, Share.begin());
  for (uint64_t Parts = 1; Parts < Threads; Parts *= 2) {
    uint64_t *Longest = nullptr;
    for (auto [Side, Group] : zip(Share, Geometry.local_size))
      if (Side >= 2 * Group && (!Longest || Side >= *Longest))
        Longest = &Side;
    if (Longest)
      *Longest /= 2;
  }
  return Share;
}

static LaunchHints getCPUHints(const weft_kernel &Kernel,
                               const weft_code_request &Request) {
  const weft_geometry &Geometry = *Request.geometry;
  LaunchHints Hints;
  if (!Request.threads)
    return Hints;
  uint64_t Items = countItems(Geometry);
  if (Items < FewItems)
    Hints.Items = 1;
  // Otherwise a box is one group.
  if (!(Kernel.flags & WEFT_KERNEL_FREE_ITEMS))
    return Hints;

  // No tile is longer than this, and none has more rows than a usual share.
  // Lanes may still lie along rows that are ample.
  constexpr unsigned Ample = 256;
  bool IsBrief = Kernel.cost && Items / 16 < BriefCycles / Kernel.cost;
  bool IsNarrow = true;
  for (auto [Hint, Share, Whole] :
       zip(Hints.Share, findShare(Geometry, Request.threads),
           Geometry.global_size)) {
    if (IsBrief && Whole > 1)
      Share = Ample;
    // A short side is mostly the same in every launch, as channels are.
    bool IsShort = Share == Whole && Whole <= 16;
    if (Share < (IsNarrow ? Ample : Hint))
      Hint = IsShort ? Share : bit_floor(Share);
    else if (Share >= Ample)
      Hint = std::max(Hint, Ample);
    IsNarrow &= Hint <= 8;
  }
  return Hints;
}

LaunchKnowledge
LaunchObserver::observe(const weft_kernel &Descriptor,
                        const weft_code_request &Request) const {
  const weft_geometry &Geometry = *Request.geometry;
  LaunchKnowledge Seen;
  Seen.Facts = Request.facts & getUsefulFacts(Device);
  Seen.LocalSize.emplace();
  for (unsigned Dim : seq(3)) {
    (*Seen.LocalSize)[Dim] = Geometry.local_size[Dim];
    if (Watched.GlobalSize[Dim])
      Seen.GlobalSize[Dim] = {Geometry.global_size[Dim], /*Exact=*/true};
  }
  Seen.Hints = Device == DeviceKind::GPU ? getGPUHints(Geometry)
                                         : getCPUHints(Descriptor, Request);
  if (!Request.args)
    return Seen;
  Seen.Args.resize(Watched.Args.find_last() + 1);
  for (unsigned Index : Watched.Args.set_bits()) {
    const weft_param &Param = Descriptor.params[Index];
    KnownInteger &Known = Seen.Args[Index] = {0, /*Exact=*/true};
    std::memcpy(&Known.Value,
                static_cast<const char *>(Request.args) + Param.offset,
                std::min<size_t>(Param.size, sizeof(Known.Value)));
  }
  return Seen;
}
