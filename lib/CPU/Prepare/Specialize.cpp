//===- Specialize.cpp - Kernels for what holds at launch ------------------===//

#include "weft/Analysis/Summary.h"
#include "weft/Analysis/Waiting.h"
#include "weft/CPU/Prepare/Variants.h"
#include "weft/Transforms/AssumeLaunch.h"
#include "weft/Transforms/Building.h"
#include "weft/Transforms/GlobalIds.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// Smaller groups would not fill a vector.
static constexpr unsigned MinSeparateGroup = 8;

std::array<bool, 3> weft::findMergeableDimensions(Function &Kernel,
                                                  const Variant &V) {
  std::array<bool, 3> Wanted = {}, Tied = {};
  if (!hasFreeItems(Kernel) || needsLockStep(Kernel) ||
      mayWaitForOtherItems(Kernel))
    return Wanted;
  for (Instruction &I : instructions(Kernel)) {
    std::optional<Marker> Kind = getCalledMarker(&I);
    if (Kind == Marker::LocalLinearId || Kind == Marker::Geometry)
      return {};
    if (!Kind || !hasDimension(*Kind) || I.use_empty())
      continue;
    unsigned Dim = getDimension(cast<CallInst>(I));
    // In such groups, the other ids are worked out from the global one.
    bool IsSingle = V.getMaxExtent(Dim) == 1;
    bool IsTiny = V.LocalSize && getVolume(*V.LocalSize) < MinSeparateGroup;
    if (Kind == Marker::GlobalId ||
        (Kind == Marker::GroupId && (IsSingle || IsTiny)))
      Wanted[Dim] = true;
    else if (Kind == Marker::LocalId || Kind == Marker::GroupId)
      Tied[Dim] |= !IsSingle && !IsTiny;
    else if (Kind == Marker::LocalSize && !V.has(WEFT_FACT_WHOLE_GROUPS))
      Tied[Dim] |= !IsSingle;
  }
  for (unsigned Dim : seq(3))
    Wanted[Dim] &= !Tied[Dim];
  return Wanted;
}

namespace {
/// Expresses the source's ids, as i64, through those of the box.
struct IdLowering {
  IRBuilderBase &B;
  const Variant &V;

  Value *widen(Value *Narrow) {
    return B.CreateZExt(Narrow, B.getInt64Ty(), "", /*IsNonNeg=*/true);
  }
  /// A marker whose value is below \p End, if ids are small.
  Value *bounded(Marker Kind, unsigned Dim, unsigned End) {
    if (!V.has(WEFT_FACT_SMALL_IDS))
      return createMarker(B, Kind, Dim);
    CallInst *Call = createNarrowMarker(B, Kind, Dim);
    bool IsSize = Kind == Marker::GlobalSize || Kind == Marker::NumGroups;
    Call->addRangeRetAttr(ConstantRange(APInt(32, IsSize), APInt(32, End + 1)));
    return widen(Call);
  }
  Value *offset(unsigned Dim) {
    return V.has(WEFT_FACT_ZERO_OFFSET)
               ? B.getInt64(0)
               : bounded(Marker::GlobalOffset, Dim, SmallIdLimit);
  }
  /// The global id without its offset.
  Value *place(unsigned Dim) { return B.CreateSub(globalId(Dim), offset(Dim)); }
  Value *localId(unsigned Dim) {
    if (V.LocalSize && (*V.LocalSize)[Dim] == 1)
      return B.getInt64(0);
    if (V.Merged[Dim])
      return B.CreateURem(place(Dim), createEnqueuedSize(B, V, Dim));
    if (!V.Linear)
      return widen(createItemIndex(B, V, Dim));
    Value *Id = createItemIndex(B, V, 0);
    auto Size = [&](unsigned Of) {
      return B.CreateTrunc(createGroupSize(B, V, Of), B.getInt32Ty());
    };
    for (unsigned Lower : seq(Dim))
      Id = B.CreateUDiv(Id, Size(Lower));
    return widen(Dim < 2 ? B.CreateURem(Id, Size(Dim)) : Id);
  }
  Value *globalId(unsigned Dim) {
    if (V.Linear)
      return B.CreateAdd(createOrigin(B, V, Dim), localId(Dim));
    return bounded(Marker::GlobalId, Dim, SmallIdLimit);
  }
  Value *lower(Marker Kind, CallInst &Call);
};
} // namespace

Value *IdLowering::lower(Marker Kind, CallInst &Call) {
  if (Kind == Marker::SubGroupSize)
    return B.getInt32(V.SubGroupSize);
  if (Kind == Marker::LocalLinearId)
    return widen(createLinearIndex(B, V));
  if (!hasDimension(Kind))
    return nullptr;
  unsigned Dim = getDimension(Call);
  unsigned MaxGroups = SmallIdLimit / (V.LocalSize ? (*V.LocalSize)[Dim] : 1);
  switch (Kind) {
  case Marker::LocalId:
    return localId(Dim);
  case Marker::GlobalId:
    return globalId(Dim);
  case Marker::GroupId:
    if (V.Merged[Dim])
      return B.CreateUDiv(place(Dim), createEnqueuedSize(B, V, Dim));
    return bounded(Kind, Dim, MaxGroups);
  case Marker::LocalSize:
    return createGroupSize(B, V, Dim);
  case Marker::EnqueuedLocalSize:
    return createEnqueuedSize(B, V, Dim);
  case Marker::GlobalOffset:
    return offset(Dim);
  case Marker::NumGroups:
    return bounded(Kind, Dim, MaxGroups + 1);
  default:
    return bounded(Kind, Dim, SmallIdLimit);
  }
}

static void specialize(Function &Kernel, Variant V, bool MayAssume,
                       bool Optimize) {
  if (needsLockStep(Kernel)) {
    // Vectors along x are sub-groups only if no sub-group spans two rows.
    bool IsRow = V.getMaxExtent(1) == 1 && V.getMaxExtent(2) == 1;
    V.WholeSubGroups = MayAssume && !V.LocalSize;
    V.Linear = !IsRow && !V.WholeSubGroups &&
               V.getExtent(0).value_or(1) % V.SubGroupSize;
  }
  if (Optimize) {
    foldGlobalIds(Kernel, V.has(WEFT_FACT_WHOLE_GROUPS), V.LocalSize);
    assumeLaunch(Kernel, V);
    V.Merged = findMergeableDimensions(Kernel, V);
  }
  setVariant(Kernel, V);
  replaceMarkers(Kernel, [&](IRBuilderBase &B, Marker Kind, CallInst &Call) {
    return IdLowering{B, V}.lower(Kind, Call);
  });
}

void weft::specializeKernels(Module &M, const Lowering &With) {
  const CPUOptions &Options = With.Options;
  for (Function *Kernel : getKernels(M)) {
    Signature Sig = getSignature(*Kernel);
    Variant V = {Options.Launch};
    V.addPromises(Sig);
    if (Options.Launch.LocalSize && Options.Launch.LocalSize != V.LocalSize)
      return reportError(*Kernel, "the local size differs from the one that "
                                  "the kernel requires");
    if (auto [X, Y, Z] = V.LocalSize.value_or(Size3{1, 1, 1});
        SaturatingMultiply(SaturatingMultiply(X, Y), Z) > WEFT_MAX_GROUP_ITEMS)
      return reportError(*Kernel, "a work-group may have at most " +
                                      Twine(WEFT_MAX_GROUP_ITEMS) + " items");
    bool IsChosen = Kernel->hasFnAttribute(HasChosenVariant);
    if (IsChosen) {
      V = getVariant(*Kernel);
      V.Args = Options.Launch.Args;
    }
    V.SubGroupSize = getSubGroupSize(Sig, Options.Width);
    recordSummary(*Kernel, summarize(*Kernel, Options.Width));

    bool Tests = testsLaunch(*Kernel, Options);
    if (Tests && !IsChosen) {
      Variant Fallback = V;
      Fallback.Fallback = true;
      specialize(copyForVariant(*Kernel), Fallback, false, Options.Optimize);
      V.Facts = getUsefulFacts(DeviceKind::CPU);
    }
    // Only the variant for any launch does without small ids.
    specialize(*Kernel, V, Tests && V.has(WEFT_FACT_SMALL_IDS),
               Options.Optimize);
  }
}
