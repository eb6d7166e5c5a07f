//===- VirtualRange.cpp - The NDRange as a kernel's parameters ------------===//

#include "VirtualRange.h"

using namespace llvm;
using namespace weft;

Value *weft::createCeilDiv(IRBuilderBase &B, Value *N, Value *D) {
  Value *Slack = B.CreateSub(D, ConstantInt::get(D->getType(), 1));
  return B.CreateUDiv(B.CreateNUWAdd(N, Slack), D);
}

Value *weft::createIndex(IRBuilderBase &B, Value *Row, Value *Width,
                         Value *Column) {
  return B.CreateAdd(B.CreateMul(Row, Width, "", true, true), Column, "", true,
                     true);
}

VirtualRange::VirtualRange(IRBuilderBase &B, Value *Geometry, Value *Groups,
                           const LaunchKnowledge &Launch)
    : IndexTy(B.getIntNTy(Launch.has(WEFT_FACT_SMALL_IDS) ? 32 : 64)),
      WholeGroups(Launch.has(WEFT_FACT_WHOLE_GROUPS)) {
  auto Field = [&](Value *Base, size_t Offset) {
    return B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Base, Offset);
  };
  auto Known = [&](uint64_t N) { return ConstantInt::get(IndexTy, N); };
  WorkDim = B.CreateLoad(B.getInt32Ty(),
                         Field(Geometry, offsetof(weft_geometry, work_dim)));
  WorksetData = Field(Geometry, offsetof(weft_geometry, workset_data));

  for (unsigned D : seq(3)) {
    auto Load = [&](Value *Base, size_t Offset, StringRef Name,
                    uint64_t Factor = 1) {
      Value *Wide = B.CreateLoad(B.getInt64Ty(),
                                 Field(Base, Offset + D * sizeof(uint64_t)));
      return B.CreateTrunc(B.CreateAnd(Wide, -Factor), IndexTy, Name, true,
                           true);
    };
    const KnownInteger &Global = Launch.GlobalSize[D];
    GlobalSize[D] = Global.Exact
                        ? Known(Global.Value)
                        : Load(Geometry, offsetof(weft_geometry, global_size),
                               "global_size", Global.Value);
    Offset[D] = Launch.has(WEFT_FACT_ZERO_OFFSET)
                    ? Known(0)
                    : Load(Geometry, offsetof(weft_geometry, global_offset),
                           "global_offset");
    LocalSize[D] = Launch.LocalSize
                       ? Known((*Launch.LocalSize)[D])
                       : Load(Geometry, offsetof(weft_geometry, local_size),
                              "local_size", Launch.getLocalSizeFactor(D));
    NumGroups[D] =
        Global.Exact && (Launch.LocalSize || Global.Value == 1)
            ? createCeilDiv(B, GlobalSize[D],
                            Global.Value == 1 ? Known(1) : LocalSize[D])
            : Load(Geometry, offsetof(weft_geometry, num_groups), "num_groups");

    if (Launch.has(WEFT_GPU_FACT_WHOLE_RANGE) || NumGroups[D] == Known(1)) {
      FirstGroup[D] = FirstItem[D] = Known(0);
      GroupCount[D] = NumGroups[D];
      ItemCount[D] = GlobalSize[D];
      continue;
    }
    FirstGroup[D] = Load(Groups, offsetof(weft_group_range, begin), "begin");
    Value *End = Load(Groups, offsetof(weft_group_range, end), "end");
    GroupCount[D] = B.CreateNUWSub(End, FirstGroup[D]);
    FirstItem[D] = B.CreateNUWMul(FirstGroup[D], LocalSize[D]);
    ItemCount[D] = B.CreateNUWMul(GroupCount[D], LocalSize[D]);
    if (!WholeGroups)
      ItemCount[D] =
          B.CreateBinaryIntrinsic(Intrinsic::umin, ItemCount[D],
                                  B.CreateNUWSub(GlobalSize[D], FirstItem[D]));
  }
}

Value *VirtualRange::getGroupSize(IRBuilderBase &B, unsigned Dim,
                                  Value *Group) const {
  if (WholeGroups)
    return LocalSize[Dim];
  Value *Left =
      B.CreateSub(GlobalSize[Dim], B.CreateMul(Group, LocalSize[Dim]));
  return B.CreateBinaryIntrinsic(Intrinsic::umin, LocalSize[Dim], Left);
}

VirtualItem weft::getItemAt(IRBuilderBase &B, const VirtualRange &Range,
                            const Value3 &Position) {
  VirtualItem Item;
  Item.Position = Position;
  Item.LinearId = ConstantInt::get(Range.IndexTy, 0);
  for (unsigned D : reverse(seq(3))) {
    Item.Group[D] = B.CreateUDiv(Position[D], Range.LocalSize[D], "group_id");
    Item.LocalId[D] = B.CreateURem(Position[D], Range.LocalSize[D], "local_id");
    Item.GroupSize[D] = Range.getGroupSize(B, D, Item.Group[D]);
    Item.LinearId =
        createIndex(B, Item.LinearId, Item.GroupSize[D], Item.LocalId[D]);
  }
  return Item;
}

VirtualItem weft::getItemInGroup(IRBuilderBase &B, const VirtualRange &Range,
                                 const Value3 &Group, Value *LinearId,
                                 Value *RowsOn) {
  VirtualItem Item;
  Item.Group = Group;
  // A group is small, and 32-bit division is much the cheaper.
  Value *Rest = LinearId;
  for (unsigned D : seq(3)) {
    Item.GroupSize[D] = Range.getGroupSize(B, D, Group[D]);
    Value *Size = B.CreateTrunc(Item.GroupSize[D], Rest->getType());
    Item.LocalId[D] =
        B.CreateZExt(B.CreateURem(Rest, Size), Range.IndexTy, "local_id");
    Rest = B.CreateUDiv(Rest, Size);
    if (D == 0 && RowsOn) {
      Rest = B.CreateAdd(Rest, RowsOn, "", true, true);
      LinearId = createIndex(B, RowsOn, Size, LinearId);
    }
    Item.Position[D] =
        createIndex(B, Group[D], Range.LocalSize[D], Item.LocalId[D]);
  }
  Item.LinearId = B.CreateZExt(LinearId, Range.IndexTy);
  return Item;
}

Value *weft::answerMarker(IRBuilderBase &B, CallInst &Call,
                          const VirtualRange &Range, const VirtualItem &Item) {
  Marker Kind = *getCalledMarker(&Call);
  unsigned D = hasDimension(Kind) ? getDimension(Call) : 0;
  auto Widen = [&](Value *V) {
    return B.CreateZExt(V, Call.getType(), "", /*IsNonNeg=*/true);
  };
  switch (Kind) {
  case Marker::LocalId:
    return Widen(Item.LocalId[D]);
  case Marker::GlobalId:
    return Widen(B.CreateNUWAdd(Item.Position[D], Range.Offset[D]));
  case Marker::GroupId:
    return Widen(Item.Group[D]);
  case Marker::LocalSize:
    return Widen(Item.GroupSize[D]);
  case Marker::EnqueuedLocalSize:
    return Widen(Range.LocalSize[D]);
  case Marker::GlobalSize:
    return Widen(Range.GlobalSize[D]);
  case Marker::GlobalOffset:
    return Widen(Range.Offset[D]);
  case Marker::NumGroups:
    return Widen(Range.NumGroups[D]);
  case Marker::LocalLinearId:
    return Widen(Item.LinearId);
  case Marker::WorkDim:
    return Range.WorkDim;
  case Marker::WorksetData:
    return Range.WorksetData;
  default:
    return nullptr;
  }
}
