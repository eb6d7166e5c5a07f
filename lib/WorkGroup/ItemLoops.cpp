//===- ItemLoops.cpp - Regions inside loops over their items --------------===//
//
// Whole tiles run without a mask. What they leave at the edges runs one masked
// vector at a time.
//
//===----------------------------------------------------------------------===//

#include "Bounds.h"
#include "Building.h"
#include "CleanUp.h"
#include "PrivateMemory.h"
#include "Remarks.h"
#include "weft/Analysis/Waiting.h"
#include "weft/Vectorize/Vectorize.h"
#include "weft/WorkGroup/Simplify.h"
#include "weft/WorkGroup/Stages.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// More private memory than this is never put on the stack.
static constexpr uint64_t MaxStackBytes = 16 << 10;

namespace {
using Indices = std::array<Value *, 3>;

class ItemLoops {
public:
  ItemLoops(IRBuilderBase &B, Function &Region, const Schedule &Plan,
            ArrayRef<Value *> Args, std::array<ItemRange, 3> Ranges)
      : B(B), Region(Region), T(Plan.Step), Loops(Plan.Loops), Args(Args),
        Ranges(Ranges), Assumed(getVariant(Region)) {
    for (unsigned Dim : seq(3))
      At[Dim] = Ranges[Dim].Begin;
  }
  void emit();

private:
  void emitLoop(unsigned Dim, Value *Begin, Value *End, unsigned Step,
                function_ref<void()> Body);
  void emitStep(const Tile &Of, Value *Mask);
  bool isMultiple(unsigned Dim, unsigned Of) const;
  void emitEdge(Value *RowsEnd);
  void emitRows();

  IRBuilderBase &B;
  Function &Region;
  const Tile &T;
  std::array<bool, 3> Loops;
  ArrayRef<Value *> Args;
  std::array<ItemRange, 3> Ranges;
  Variant Assumed;
  /// The first item of the step being emitted.
  Indices At;
};
} // namespace

/// Makes \p Step, a function for the items from \p At on, part of the kernel.
static void insertStep(IRBuilderBase &B, Function &Step, ArrayRef<Value *> Args,
                       const Indices &At) {
  Variant Assumed = getVariant(Step);
  replaceMarkers(
      Step, [&](IRBuilderBase &Here, Marker Kind, CallInst &Call) -> Value * {
        if (Kind == Marker::Slot)
          return Here.getInt32(0);
        if (!isItemId(Kind))
          return nullptr;
        unsigned Dim = getDimension(Call);
        if (Kind == Marker::LocalId)
          return At[Dim];
        Type *Ty = Call.getType();
        bool IsSmall = Ty->isIntegerTy(32);
        return Here.CreateAdd(Here.CreateTrunc(createOrigin(Here, Assumed, Dim),
                                               Ty, "", IsSmall, IsSmall),
                              Here.CreateZExt(At[Dim], Ty), "global_id",
                              IsSmall, IsSmall);
      });
  moveBody(B, Step, Args);
}

void ItemLoops::emitStep(const Tile &Of, Value *Mask) {
  SmallVector<Value *> StepArgs(Args);
  if (Mask)
    StepArgs.push_back(Mask);
  bool IsScalar = Of.getItems() == 1 && !needsLockStep(Region);
  insertStep(B, IsScalar ? *copyFunction(Region) : *vectorize(Region, Of, Mask),
             StepArgs, At);
}

void ItemLoops::emitLoop(unsigned Dim, Value *Begin, Value *End, unsigned Step,
                         function_ref<void()> Body) {
  if (!Loops[Dim])
    return Body();
  Value *Outside = At[Dim];
  weft::emitLoop(B, Begin, End, B.getInt32(Step),
                 StringRef("xyz").substr(Dim, 1), [&](Value *Index) {
                   At[Dim] = Index;
                   Body();
                 });
  At[Dim] = Outside;
}

bool ItemLoops::isMultiple(unsigned Dim, unsigned Of) const {
  return Of == 1 ||
         all_of(ArrayRef<Value *>{Ranges[Dim].Begin, Ranges[Dim].End},
                [&](Value *V) {
                  auto *Known = dyn_cast<ConstantInt>(V);
                  return Known && Known->getZExtValue() % Of == 0;
                });
}

/// Emits one vector of each row that the tile would have covered.
void ItemLoops::emitEdge(Value *RowsEnd) {
  auto [Begin, End] = Ranges[T.LaneDim];
  Value *Mask = nullptr;
  if (!isMultiple(T.LaneDim, T.Width)) {
    auto Splat = [&](Value *V) { return B.CreateVectorSplat(T.Width, V); };
    Value *Lanes = B.CreateAdd(
        Splat(B.CreateSub(At[T.LaneDim], Begin)),
        B.CreateStepVector(FixedVectorType::get(B.getInt32Ty(), T.Width)));
    Mask = B.CreateICmpULT(Lanes, Splat(B.CreateSub(End, Begin)), "in.range");
  }
  if (T.Rows == 1)
    return emitStep(T.getSingle(), Mask);
  emitLoop(T.RowDim, At[T.RowDim], RowsEnd, 1,
           [&] { emitStep(T.getSingle(), Mask); });
}

/// Emits the loop along the lanes, for one tile's worth of rows.
void ItemLoops::emitRows() {
  unsigned Dim = T.LaneDim, Span = T.Width * T.Vectors;
  auto [Begin, End] = Ranges[Dim];
  if (isMultiple(Dim, Span) && isMultiple(T.RowDim, T.Rows))
    return emitLoop(Dim, Begin, End, Span, [&] { emitStep(T, nullptr); });

  Value *Start = B.CreateAnd(Begin, -T.Width);
  Value *TileEnd = B.CreateAdd(At[T.RowDim], B.getInt32(T.Rows));
  Value *RowsEnd =
      B.CreateBinaryIntrinsic(Intrinsic::umin, TileEnd, Ranges[T.RowDim].End);
  if (Assumed.getMaxExtent(Dim) < Span)
    return emitLoop(Dim, Start, End, T.Width, [&] { emitEdge(RowsEnd); });

  // Each round takes as many whole tiles as fit, and then one edge vector.
  LLVMContext &Context = B.getContext();
  Function *Kernel = B.GetInsertBlock()->getParent();
  BasicBlock *Before = B.GetInsertBlock();
  BasicBlock *Done =
      BasicBlock::Create(Context, "row.done", Kernel, Before->getNextNode());
  BasicBlock *Round = BasicBlock::Create(Context, "row", Kernel, Done);
  B.CreateBr(Round);
  B.SetInsertPoint(Round);
  PHINode *First = B.CreatePHI(B.getInt32Ty(), 2, "first");
  First->addIncoming(Start, Before);
  Value *Fits = B.CreateAnd(B.CreateICmpUGE(First, Begin),
                            B.CreateICmpEQ(RowsEnd, TileEnd));
  Value *Tiles = B.CreateUDiv(B.CreateSub(End, First), B.getInt32(Span));
  Value *Reached = B.CreateAdd(
      First, B.CreateSelect(Fits, B.CreateMul(Tiles, B.getInt32(Span)),
                            B.getInt32(0)));
  emitIf(B, B.CreateICmpNE(Reached, First), [&] {
    emitLoop(Dim, First, Reached, Span, [&] { emitStep(T, nullptr); });
  });
  emitIf(B, B.CreateICmpULT(Reached, End), [&] {
    At[Dim] = Reached;
    emitEdge(RowsEnd);
  });
  Value *Next = B.CreateAdd(Reached, B.getInt32(T.Width));
  First->addIncoming(Next, B.GetInsertBlock());
  B.CreateCondBr(B.CreateICmpULT(Next, End), Round, Done);
  B.SetInsertPoint(Done);
}

void ItemLoops::emit() {
  unsigned Outer = 3 - T.LaneDim - T.RowDim;
  emitLoop(Outer, Ranges[Outer].Begin, Ranges[Outer].End, 1, [&] {
    emitLoop(T.RowDim, Ranges[T.RowDim].Begin, Ranges[T.RowDim].End, T.Rows,
             [&] { emitRows(); });
  });
}

/// Readies \p Region for analysis, after each change to it.
static void tidy(Function &Region, const Lowering &With) {
  if (With.Options.Optimize)
    With.Passes.run(Region, "instsimplify,simplifycfg,adce");
  canonicalize(Region, With.Passes);
}

/// Moves the region's private memory into the arena, unless one item at a time
/// will use it and it is small.
static SmallVector<GlobalVariable *> placeAllocas(Function &Region,
                                                  const Lowering &With) {
  SmallVector<AllocaInst *> Allocas;
  uint64_t Bytes = 0;
  for (Instruction &I : Region.getEntryBlock())
    if (auto *Alloca = dyn_cast<AllocaInst>(&I)) {
      Allocas.push_back(Alloca);
      Bytes += *Alloca->getAllocationSize(Region.getDataLayout());
    }
  // IsPrivate knows private memory by its place in the arena.
  if (With.getForcedWidth() == 1 && Bytes <= MaxStackBytes &&
      !needsLockStep(Region) &&
      !Region.getParent()->getFunction("weft.is_private"))
    return {};
  return map_to_vector(Allocas, [](AllocaInst *A) { return placePerSlot(*A); });
}

static void wrap(IRBuilderBase &B, Function &Region, ArrayRef<Value *> Args,
                 const DebugLoc &Start, const Lowering &With) {
  Variant Assumed = getVariant(Region);
  SmallVector<GlobalVariable *> Private = placeAllocas(Region, With);
  tidy(Region, With);

  Guards Found;
  if (With.Options.Optimize)
    Found = findGuards(Region, Shapes(Region));
  explainGuards(Region, Found);
  std::array<ItemRange, 3> Ranges = emitRanges(B, Assumed, Found, Args);
  Value *HasItems = B.getTrue();
  for (unsigned Dim : seq(3))
    if (any_of(Found.Bounds, [&](const Bound &Limit) {
          return getDimension(*Limit.Id) == Dim;
        }))
      HasItems = B.CreateAnd(
          B.CreateICmpULT(Ranges[Dim].Begin, Ranges[Dim].End), HasItems);
  Size3 Expected = Found.estimateExtents();
  Function *Idle = nullptr;
  if (!Found.Decided.empty()) {
    if (HasItems != B.getTrue() && any_of(instructions(Region), isCommit))
      Idle = copyIdlePath(Region, Found);
    for (auto [Condition, Holds] : Found.Decided)
      Condition->replaceAllUsesWith(B.getInt1(Holds));
    tidy(Region, With);
  }

  Schedule Plan = chooseSchedule(Region, getVectorUnit(With.Machine),
                                 With.getForcedWidth(), Expected);
  if (Plan.VectorizeInside)
    offerLoopsToVectorizer(Region);
  explainSchedule(Region, Start, Plan);
  if (With.Options.Optimize && !Assumed.Fallback &&
      unrollRowWalks(Region, Plan.Step, With.Passes))
    tidy(Region, With);
  for (GlobalVariable *Copies : Private)
    setSlotCount(*Copies, Plan.Step.getItems());
  for (Function *F : {&Region, Idle})
    if (F)
      for (CallInst *Call : findMarkerCalls(*F, Marker::NumSlots)) {
        Call->replaceAllUsesWith(B.getInt32(Plan.Step.getItems()));
        Call->eraseFromParent();
      }

  emitIf(
      B, HasItems, [&] { ItemLoops(B, Region, Plan, Args, Ranges).emit(); },
      [&] {
        if (Idle)
          insertStep(B, *Idle, Args,
                     {B.getInt32(0), B.getInt32(0), B.getInt32(0)});
      });
}

void weft::wrapInItemLoops(Module &M, const Lowering &With) {
  for (Function *Kernel : getKernels(M)) {
    SmallVector<CallInst *> Calls;
    for (Instruction &I : instructions(Kernel))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && getRegionIndex(*Call->getCalledFunction()))
        Calls.push_back(Call);
    for (CallInst *Call : Calls) {
      Function &Region = *Call->getCalledFunction();
      BasicBlock *Before = Call->getParent();
      BasicBlock *After = Before->splitBasicBlock(Call, "barrier");
      Before->getTerminator()->eraseFromParent();
      IRBuilder<> B(Before);
      wrap(B, Region, SmallVector<Value *>(Call->args()), Call->getDebugLoc(),
           With);
      B.CreateBr(After);
      Call->eraseFromParent();
      Region.eraseFromParent();
    }
  }
}
