//===- AssumeLaunch.cpp - Write what is known of the launch into the IR ---===//

#include "weft/Transforms/AssumeLaunch.h"
#include "weft/Analysis/KernelEffects.h"
#include "weft/Analysis/Objects.h"
#include "weft/Analysis/Summary.h"
#include "weft/IR/Markers.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

PTXOptions weft::getOptionsForKernel(const Function &Kernel,
                                     PTXOptions Options) {
  Options.Launch.addPromises(getSignature(Kernel));
  KnownInteger &Width = Options.Launch.GlobalSize[0];
  if (Options.Launch.has(WEFT_FACT_WHOLE_GROUPS) && !Width.Exact)
    Width.Value = std::max<uint64_t>(
        Width.Value, MinAlign(Options.Launch.getLocalSizeFactor(0), 0));
  return Options;
}

static void assumeValue(Argument &Arg, const KnownInteger &Known) {
  auto *Ty = dyn_cast<IntegerType>(Arg.getType());
  if (!Ty || Known == KnownInteger())
    return;
  APInt Value = APInt(64, Known.Value).zextOrTrunc(Ty->getBitWidth());
  if (Known.Exact)
    return Arg.replaceAllUsesWith(ConstantInt::get(Ty, Value));
  auto *Masked = BinaryOperator::CreateAnd(
      &Arg, ConstantInt::get(Ty, -Value), Arg.getName() + ".aligned",
      Arg.getParent()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Arg.replaceUsesWithIf(Masked, [&](Use &U) { return U.getUser() != Masked; });
}

/// An exclusive bound on what an id marker returns.
static uint64_t getIdBound(Marker Kind, unsigned Dim,
                           const LaunchKnowledge &Launch) {
  uint64_t Local =
      Launch.LocalSize ? (*Launch.LocalSize)[Dim] : WEFT_GPU_MAX_BLOCK_THREADS;
  uint64_t Any = Launch.has(WEFT_FACT_SMALL_IDS) ? SmallIdLimit : INT64_MAX;
  const KnownInteger &Global = Launch.GlobalSize[Dim];
  if (Kind == Marker::LocalId)
    return Local;
  if (!Global.Exact)
    return Any;
  if (Kind == Marker::GroupId)
    return divideCeil(Global.Value, Launch.LocalSize ? Local : 1);
  return Launch.has(WEFT_FACT_ZERO_OFFSET) ? Global.Value : Any;
}

/// Answering these now lets loops unroll and guards fold before a mapping or a
/// plan is chosen.
static std::optional<uint64_t> getKnownSize(Marker Kind, unsigned Dim,
                                            const LaunchKnowledge &Launch) {
  const KnownInteger &Global = Launch.GlobalSize[Dim];
  if (Kind == Marker::GlobalOffset && Launch.has(WEFT_FACT_ZERO_OFFSET))
    return 0;
  if (Kind == Marker::GlobalSize && Global.Exact)
    return Global.Value;
  if (!Launch.LocalSize)
    return std::nullopt;
  if (Kind == Marker::EnqueuedLocalSize ||
      (Kind == Marker::LocalSize && Launch.has(WEFT_FACT_WHOLE_GROUPS)))
    return (*Launch.LocalSize)[Dim];
  if (Kind == Marker::NumGroups && Global.Exact)
    return divideCeil(Global.Value, (*Launch.LocalSize)[Dim]);
  return std::nullopt;
}

void weft::assumeLaunch(Function &Kernel, const LaunchKnowledge &Launch) {
  assert(isKernel(Kernel));
  for (auto [Arg, Known] : zip(Kernel.args(), Launch.Args))
    assumeValue(Arg, Known);
  replaceMarkers(
      Kernel, [&](IRBuilderBase &B, Marker Kind, CallInst &Call) -> Value * {
        if (!hasDimension(Kind))
          return nullptr;
        unsigned Dim = getDimension(Call);
        if (std::optional<uint64_t> Size = getKnownSize(Kind, Dim, Launch))
          return ConstantInt::get(Call.getType(), *Size);
        if (Kind != Marker::GlobalSize || Launch.GlobalSize[Dim].Value == 1)
          return nullptr;
        return B.CreateAnd(createMarker(B, Kind, Dim),
                           -Launch.GlobalSize[Dim].Value);
      });
}

/// On the CPU, ids get their bounds when they become those of a box.
static void boundIds(Function &Kernel, const LaunchKnowledge &Launch) {
  unsigned SubGroupSize =
      getSubGroupSize(getSignature(Kernel), WEFT_GPU_WARP_SIZE);
  replaceMarkers(
      Kernel, [&](IRBuilderBase &B, Marker Kind, CallInst &Call) -> Value * {
        if (Kind == Marker::SubGroupSize)
          return B.getInt32(SubGroupSize);
        if (!hasDimension(Kind) || Kind > Marker::GroupId)
          return nullptr;
        uint64_t Bound = getIdBound(Kind, getDimension(Call), Launch);
        if (Bound == 1)
          return B.getInt64(0);
        // From a 64-bit id, the optimizer would widen the source's 32-bit
        // arithmetic and forget that it does not wrap.
        CallInst *Id = Launch.has(WEFT_FACT_SMALL_IDS)
                           ? createNarrowMarker(B, Kind, getDimension(Call))
                           : createMarker(B, Kind, getDimension(Call));
        unsigned Bits = Id->getType()->getIntegerBitWidth();
        Id->addRangeRetAttr({APInt(Bits, 0), APInt(Bits, Bound)});
        return B.CreateZExt(Id, Call.getType());
      });
}

static bool isBuffer(const Argument &Arg) {
  return is_contained({WEFT_PARAM_GLOBAL, WEFT_PARAM_CONSTANT},
                      getParamKind(Arg));
}

static void assumeAlignment(Function &Kernel) {
  for (Argument &Arg : make_filter_range(Kernel.args(), isBuffer))
    Arg.addAttr(Attribute::getWithAlignment(
        Arg.getContext(),
        std::max(Arg.getParamAlign().valueOrOne(), Align(16))));
}

void weft::assumeDisjointBuffers(Module &M, const PTXOptions &Options) {
  if (!Options.Launch.has(WEFT_FACT_DISJOINT_BUFFERS))
    return;
  for (Function *Kernel : getKernels(M)) {
    // A barrier or a fence does not clobber `noalias` memory.
    KernelEffects Effects = findEffects(*Kernel);
    if (Effects.Synchronizes || !Effects.usesOnlyParameters())
      continue;
    for (Argument &Arg : make_filter_range(Kernel->args(), isBuffer))
      Arg.addAttr(Attribute::NoAlias);
  }
}

void weft::markReadOnlyBuffers(Function &Kernel, const PTXOptions &Options) {
  if (!Options.Launch.has(WEFT_FACT_DISJOINT_BUFFERS))
    return;
  // The host or another kernel may write a buffer and then raise a flag.
  KernelEffects Effects = findEffects(Kernel);
  if (Effects.PollsOutside && Effects.OrdersAccesses)
    return;
  SmallPtrSet<const Value *, 8> ReadOnly;
  for (Argument &Arg : make_filter_range(Kernel.args(), isBuffer)) {
    if (!Effects.isNeverWritten(Arg))
      continue;
    ReadOnly.insert(&Arg);
    // The code generator would take even the polling loads to be invariant.
    if (!Effects.PollsOutside)
      Arg.addAttr(Attribute::NoAlias);
  }
  // An invariant load bypasses coherence, and an earlier task of the same
  // schedule may have written the buffer.
  if (Options.Task)
    return;
  for (Instruction &I : instructions(Kernel))
    if (auto *Load = dyn_cast<LoadInst>(&I))
      if (Load->isSimple() &&
          ReadOnly.contains(getObject(Load->getPointerOperand())))
        Load->setMetadata(LLVMContext::MD_invariant_load,
                          MDNode::get(I.getContext(), {}));
}

void weft::assumeLaunch(Module &M, const PTXOptions &Options) {
  for (Function *Kernel : getKernels(M)) {
    PTXOptions Own = getOptionsForKernel(*Kernel, Options);
    if (Own.Launch.LocalSize &&
        getVolume(*Own.Launch.LocalSize) > WEFT_GPU_MAX_BLOCK_THREADS) {
      reportError(*Kernel, "a group on a GPU has at most 1024 items");
      continue;
    }
    assumeLaunch(*Kernel, Own.Launch);
    boundIds(*Kernel, Own.Launch);
    if (Own.Launch.has(WEFT_GPU_FACT_ALIGNED_BUFFERS))
      assumeAlignment(*Kernel);
  }
}
