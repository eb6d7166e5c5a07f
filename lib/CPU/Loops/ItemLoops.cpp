//===- ItemLoops.cpp - Regions inside loops over their items --------------===//
//
// Whole tiles run without a mask. What they leave at the edges runs one masked
// vector at a time.
//
//===----------------------------------------------------------------------===//

#include "ItemLoops.h"
#include "Yielding.h"
#include "weft/Analysis/Waiting.h"
#include "weft/CPU/Vectorize/Vectorize.h"
#include "weft/Transforms/Building.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace weft;

namespace {
class ItemLoops {
public:
  ItemLoops(IRBuilderBase &B, Function &Region, const RegionPlan &Plan,
            ArrayRef<Value *> Args, ItemRanges Ranges,
            const YieldingSteps *Rounds)
      : B(B), Region(Region), Plan(Plan), T(Plan.Step), Loops(Plan.Loops),
        Args(Args), Ranges(Ranges), Rounds(Rounds),
        Assumed(getVariant(Region)) {
    for (unsigned Dim : seq(3))
      At[Dim] = Ranges[Dim].Begin;
  }
  void emit();

private:
  void emitLoop(unsigned Dim, Value *Begin, Value *End, unsigned Step,
                function_ref<void()> Body);
  void emitStep(const RegionPlan &Of, Value *Mask);
  bool isMultiple(unsigned Dim, unsigned Of) const;
  void emitEdge(Value *RowsEnd);
  void emitRows();

  IRBuilderBase &B;
  Function &Region;
  const RegionPlan &Plan;
  const Tile &T;
  std::array<bool, 3> Loops;
  ArrayRef<Value *> Args;
  ItemRanges Ranges;
  const YieldingSteps *Rounds;
  Variant Assumed;
  /// The first item of the step being emitted.
  ItemIndex At;
};
} // namespace

void weft::insertStep(IRBuilderBase &B, Function &Step, ArrayRef<Value *> Args,
                      const ItemIndex &At) {
  Variant Assumed = getVariant(Step);
  replaceMarkers(
      Step, [&](IRBuilderBase &Here, Marker Kind, CallInst &Call) -> Value * {
        if (Kind == Marker::Slot)
          return Here.getInt32(0);
        if (!isItemId(Kind))
          return nullptr;
        return createItemId(Here, Assumed, Call, At[getDimension(Call)]);
      });
  moveBody(B, Step, Args);
}

void ItemLoops::emitStep(const RegionPlan &Of, Value *Mask) {
  SmallVector<Value *> StepArgs(Args);
  if (Mask)
    StepArgs.push_back(Mask);
  bool IsScalar = Of.Step.getItems() == 1 && !needsLockStep(Region);
  Function *Step =
      IsScalar ? copyFunction(Region) : vectorize(Region, Of, Mask);
  if (Rounds)
    Rounds->makeResumable(*Step);
  insertStep(B, *Step, StepArgs, At);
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
                  if (!Dim && isMarkerCall(V, Marker::LocalSize))
                    return Assumed.WholeSubGroups &&
                           Assumed.has(WEFT_FACT_WHOLE_GROUPS) &&
                           Assumed.SubGroupSize % Of == 0;
                  return computeKnownBits(V, Region.getDataLayout())
                             .countMinTrailingZeros() >= Log2_32(Of);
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
    return emitStep(Plan.getSingle(), Mask);
  emitLoop(T.RowDim, At[T.RowDim], RowsEnd, 1,
           [&] { emitStep(Plan.getSingle(), Mask); });
}

/// Emits the loop along the lanes, for one tile's worth of rows.
void ItemLoops::emitRows() {
  unsigned Dim = T.LaneDim, Span = T.Width * T.Vectors;
  auto [Begin, End] = Ranges[Dim];
  if (isMultiple(Dim, Span) && isMultiple(T.RowDim, T.Rows))
    return emitLoop(Dim, Begin, End, Span, [&] { emitStep(Plan, nullptr); });

  Value *Start = B.CreateAnd(Begin, -T.Width);
  Value *TileEnd = B.CreateAdd(At[T.RowDim], B.getInt32(T.Rows));
  Value *RowsEnd =
      B.CreateBinaryIntrinsic(Intrinsic::umin, TileEnd, Ranges[T.RowDim].End);
  // Code for whole sub-groups too would double a fallback that is large anyway.
  if (Assumed.getMaxExtent(Dim) < Span ||
      (Assumed.Fallback && needsLockStep(Region)))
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
    emitLoop(Dim, First, Reached, Span, [&] { emitStep(Plan, nullptr); });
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

void weft::emitItemLoops(IRBuilderBase &B, Function &Region,
                         const RegionPlan &Plan, ArrayRef<Value *> Args,
                         const ItemRanges &Ranges, bool TakeTurns) {
  if (!TakeTurns)
    return ItemLoops(B, Region, Plan, Args, Ranges, nullptr).emit();
  YieldingSteps Rounds;
  Rounds.emitRounds(
      B, [&] { ItemLoops(B, Region, Plan, Args, Ranges, &Rounds).emit(); });
}
