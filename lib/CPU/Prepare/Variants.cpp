//===- Variants.cpp - Code for launches that are not known ----------------===//
//
// Ahead of time a kernel has several variants, and its entry picks one. Each
// assumes only the facts that it gains from, so that a false one costs little
// more than it bought.
//
//===----------------------------------------------------------------------===//

#include "weft/CPU/Prepare/Variants.h"
#include "weft/Analysis/Addresses.h"
#include "weft/Analysis/LocalSizes.h"
#include "weft/Analysis/Objects.h"
#include "weft/Analysis/Waiting.h"
#include "weft/CPU/Plan/Remarks.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Debug.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;

#define DEBUG_TYPE "weft-add-variants"

/// The instructions that the variants after the second may have together. Each
/// takes about as long to compile as the first.
static constexpr unsigned Budget = 1500;
/// In a module with more kernels, they share the budgets of this many.
static constexpr unsigned MaxBudgets = 8;
/// An instruction in lock step takes so many times as long to compile.
static constexpr unsigned LockStepWeight = 4;
/// A smaller kernel in lock step compiles as fast as its state machine.
static constexpr unsigned MinSizeForMachine = 100;
static constexpr unsigned BufferFacts =
    WEFT_FACT_DISJOINT_BUFFERS | WEFT_FACT_SMALL_BUFFERS;

static constexpr StringLiteral SizesAttr = "weft-likely-sizes",
                               AllSizesAttr = "weft-no-other-sizes";

void weft::setLikelySizes(Function &Kernel, const LikelySizes &Likely) {
  Kernel.addFnAttr(SizesAttr, join(map_range(Likely.Sizes, printShape), ","));
  if (Likely.AreAll)
    Kernel.addFnAttr(AllSizesAttr);
}

static LikelySizes getLikelySizes(const Function &Kernel) {
  LikelySizes Likely;
  for (StringRef Text :
       split(Kernel.getFnAttribute(SizesAttr).getValueAsString(), ','))
    if (auto Size = expectedToOptional(parseShape(Text, WEFT_MAX_GROUP_ITEMS)))
      Likely.Sizes.push_back(*Size);
  Likely.AreAll = !Likely.Sizes.empty() && Kernel.hasFnAttribute(AllSizesAttr);
  return Likely;
}

Function &weft::copyForVariant(Function &Kernel) {
  Kernel.addFnAttr("weft-kernel", getSignature(Kernel).Name);
  ValueToValueMapTy Map;
  Function &Copy = *CloneFunction(&Kernel, Map);
  Copy.addFnAttr(Unexplained);
  return Copy;
}

bool weft::testsLaunch(const Function &Kernel, const CPUOptions &Options) {
  return !Options.KnowsFacts && Options.Optimize &&
         !getSignature(Kernel).Checked;
}

static const Argument *getBuffer(Instruction &I) {
  Value *Address = isa<AtomicRMWInst, AtomicCmpXchgInst>(I)
                       ? I.getOperand(0)
                       : getLoadStorePointerOperand(&I);
  if (!Address || pointsIntoGroup(Address))
    return nullptr;
  return dyn_cast_or_null<Argument>(getObject(Address));
}

/// Whether it helps to know that buffers are disjoint: updates could then be
/// privatized, or a load could move past a store to another buffer.
static bool gainsFromDisjointBuffers(Function &Kernel) {
  MapVector<const Argument *, SmallVector<Instruction *>> Stores;
  for (Instruction &I : instructions(Kernel))
    if (const Argument *Buffer = getBuffer(I)) {
      if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
        return true;
      if (isa<StoreInst>(I))
        Stores[Buffer].push_back(&I);
    }
  for (auto &[Written, ToIt] : Stores) {
    auto ReadsAnother = [&](Instruction &I) {
      return isa<LoadInst>(I) && getBuffer(I) && getBuffer(I) != Written;
    };
    df_iterator_default_set<BasicBlock *> Seen;
    for (Instruction *Store : ToIt) {
      BasicBlock *Own = Store->getParent();
      if (std::any_of(Store->getIterator(), Own->end(), ReadsAnother))
        return true;
      for (BasicBlock *Next : successors(Own))
        for (BasicBlock *Later : depth_first_ext(Next, Seen))
          if (any_of(*Later, ReadsAnother))
            return true;
    }
  }
  return false;
}

/// The facts that would leave the code of \p Kernel much as it is.
static unsigned findIdleFacts(Function &Kernel, bool KnowsLocalSize) {
  auto Asks = [&](Marker Kind) {
    return !findMarkerCalls(Kernel, Kind).empty();
  };
  unsigned Idle =
      gainsFromDisjointBuffers(Kernel) ? 0 : WEFT_FACT_DISJOINT_BUFFERS;
  // With a local size, these two give each box a fixed and aligned extent.
  if (KnowsLocalSize)
    return Idle;
  if (!Asks(Marker::GlobalOffset))
    Idle |= WEFT_FACT_ZERO_OFFSET;
  if (!Asks(Marker::LocalSize) && !needsLockStep(Kernel))
    Idle |= WEFT_FACT_WHOLE_GROUPS;
  return Idle;
}

static Value *stripCasts(Value *V) {
  while (isa<ZExtInst, SExtInst, TruncInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  return V;
}

static bool isOnlyFactor(const Value &V) {
  return all_of(V.users(), [](const User *U) {
    return isa<ZExtInst, SExtInst, TruncInst>(U) ? isOnlyFactor(*U)
                                                 : isa<MulOperator>(U);
  });
}

/// The parameters that are like BLAS's `incx` in `x[offset + i * incx]`. They
/// are mostly 1, and the accesses then contiguous.
static SmallVector<KnownInteger, 0> findUnitStrides(Function &Kernel) {
  SmallVector<KnownInteger, 0> Args;
  for (Instruction &I : instructions(Kernel)) {
    Value *Address = getLoadStorePointerOperand(&I);
    if (!Address)
      continue;
    Sum Parts = decompose(Address, 32);
    auto Varying = filter_to_vector(make_first_range(Parts.Terms),
                                    [](Value *V) { return !isa<Argument>(V); });
    if (Varying.size() != 1 || !isa<MulOperator>(Varying.front()))
      continue;
    for (Value *Factor : cast<User>(Varying.front())->operand_values())
      if (auto *Stride = dyn_cast<Argument>(stripCasts(Factor));
          Stride && isOnlyFactor(*Stride) &&
          isPowerOf2_32(Stride->getType()->getIntegerBitWidth() / 8)) {
        Args.resize(Kernel.arg_size());
        Args[Stride->getArgNo()] = {1, /*Exact=*/true};
      }
  }
  return Args;
}

static bool hasLoops(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  FindFunctionBackedges(F, Edges);
  return !Edges.empty();
}

/// The first is for the usual launch, and the second for any. The rest are in
/// the order of their worth.
static SmallVector<Variant, 0> chooseVariants(Function &Kernel, Variant Any) {
  // A dimension in which no item has an id of its own has one to a group, and
  // its groups are no place for lanes if another dimension has items.
  std::array<bool, 3> HasItems;
  for (unsigned Dim : seq(3))
    HasItems[Dim] = usesItemId(Kernel, Dim);
  for (unsigned Dim : {1, 2})
    if (!HasItems[Dim] && is_contained(HasItems, true))
      Any.Hints.Share[Dim] = 1;

  auto WithFacts = [&](Variant V) {
    V.Facts |= getUsefulFacts(DeviceKind::CPU) &
               ~findIdleFacts(Kernel, V.LocalSize.has_value());
    return V;
  };
  Variant Usual = WithFacts(Any);
  SmallVector<Variant, 0> Variants = {Usual, Any};
  if (Variant Sized = Any;
      !Any.LocalSize && (Sized.LocalSize = suggestLocalSize(Kernel)))
    Variants.push_back(WithFacts(Sized));

  if (Variant Dense = Usual;
      Any.Args.empty() && !(Dense.Args = findUnitStrides(Kernel)).empty())
    Variants.push_back(Dense);

  std::array<bool, 3> Merged = findMergeableDimensions(Kernel, Usual);
  if (Merged[0] && Usual.getMaxExtent(0) > 1 &&
      (hasLoops(Kernel) || Merged[1] || Merged[2])) {
    Variant &Narrow = Variants.emplace_back(Usual);
    Narrow.Hints = {/*Items=*/1, /*Share=*/{1, 1, 1}};
  }
  if (Usual.has(WEFT_FACT_DISJOINT_BUFFERS))
    Variants.emplace_back(Usual).Facts &= ~WEFT_FACT_DISJOINT_BUFFERS;
  return Variants;
}

namespace {
struct Choice {
  /// The second is for any launch, and is made whatever it costs. So are all
  /// before Needed. The rest are in the order of their worth.
  SmallVector<Variant, 0> Variants;
  size_t Needed = 2;
  bool IsAnyRare = false;
};
} // namespace

/// Whether hardly any launch has sub-groups that span rows, or ids so large
/// that only the variant for any launch takes them.
static bool needsNoFastFallback(Function &Kernel, const LikelySizes &Likely) {
  // Only CUDA has no offsets and no smaller edge groups.
  if (!getSignature(Kernel).IsCUDA || !needsLockStep(Kernel) ||
      Kernel.getInstructionCount() < MinSizeForMachine)
    return false;
  // A kernel that reads all three ids mostly makes one rank of them, as
  // cooperative groups do. One that reads two has short rows quite often.
  std::array<bool, 3> Reads = {};
  for (Instruction &I : instructions(Kernel))
    if (std::optional<Marker> Kind = getCalledMarker(&I);
        Kind && isItemId(*Kind) && !I.use_empty())
      Reads[getDimension(cast<CallInst>(I))] = true;
  return Likely.AreAll || !Reads[1] || Reads[2];
}

static Choice chooseForProgram(Function &Kernel, const Variant &Any) {
  LikelySizes Likely = Any.LocalSize ? LikelySizes() : getLikelySizes(Kernel);
  SmallVector<Variant, 0> General = chooseVariants(Kernel, Any);
  SmallVector<Variant, 0> Needed, Optional;
  for (const Size3 &Size : Likely.Sizes) {
    Variant Sized = Any;
    Sized.LocalSize = Size;
    SmallVector<Variant, 0> OfSize = chooseVariants(Kernel, Sized);
    Needed.push_back(OfSize[0]);
    append_range(Optional, drop_begin(OfSize));
  }
  (Likely.AreAll ? Optional : Needed).push_back(General[0]);
  if (Likely.Sizes.empty())
    append_range(Optional, drop_begin(General, 2));

  Choice Chosen = {.Needed = Needed.size() + 1,
                   .IsAnyRare = needsNoFastFallback(Kernel, Likely)};
  // Large and overlapping buffers are not rare enough.
  if (Chosen.IsAnyRare) {
    erase_if(Optional,
             [](const Variant &V) { return !V.has(WEFT_FACT_SMALL_IDS); });
    Optional.insert(Optional.begin(), Needed.begin(), Needed.end());
    for (Variant &V : Needed)
      V.Facts &= ~BufferFacts;
  }
  Chosen.Variants = to_vector<0>(concat<Variant>(Needed, Optional));
  Chosen.Variants.insert(Chosen.Variants.begin() + 1, General[1]);
  return Chosen;
}

void weft::addVariants(Module &M, const Lowering &With) {
  SmallVector<Function *> Kernels = getKernels(M);
  size_t Sharing = With.Options.ProgramKernels.value_or(Kernels.size());
  for (Function *Kernel : Kernels) {
    Variant Any = {With.Options.Launch};
    Any.addPromises(getSignature(*Kernel));
    // Specializing reports a local size that is not the required one.
    if (!testsLaunch(*Kernel, With.Options) ||
        (With.Options.Launch.LocalSize &&
         With.Options.Launch.LocalSize != Any.LocalSize))
      continue;
    auto [Variants, Needed, IsAnyRare] = chooseForProgram(*Kernel, Any);
    size_t Size = size_t(Kernel->getInstructionCount()) *
                  (needsLockStep(*Kernel) ? LockStepWeight : 1);
    size_t Own = Budget * MaxBudgets / std::max<size_t>(MaxBudgets, Sharing);
    // The budget goes last to tuning the variant for any launch.
    size_t Affordable = Needed + Own / Size;
    bool HasOtherSize = Variants[0].LocalSize != Any.LocalSize;
    Variants[1].Fallback =
        IsAnyRare || HasOtherSize || Affordable <= Variants.size();
    Variants.truncate(std::min(Affordable, Variants.size()));
    // The descriptor requires the local size of the first.
    if (HasOtherSize)
      std::swap(Variants[0], Variants[1]);
    Kernel->addFnAttr(HasChosenVariant);
    for (const Variant &V : drop_begin(Variants)) {
      LLVM_DEBUG(dbgs() << Kernel->getName() << ": " << V.str() << "\n");
      Function &Copy = copyForVariant(*Kernel);
      setVariant(Copy, V);
      if (IsAnyRare && V.Fallback)
        Copy.addFnAttr(IsForRareLaunches);
      if (V.Args == Any.Args)
        continue;
      for (auto [Param, Known] : zip_equal(Copy.args(), V.Args))
        if (Known.Exact) {
          Param.replaceAllUsesWith(ConstantInt::get(Param.getType(), 1));
          Param.addAttr(Attribute::get(M.getContext(), IsUnitStride));
        }
    }
    setVariant(*Kernel, Variants.front());
    if (IsAnyRare && Variants.front().Fallback)
      Kernel->addFnAttr(IsForRareLaunches);
  }
}
