//===- WorkItemFunctions.cpp - OpenCL's ids, sizes and barriers -----------===//

#include "Calls.h"
#include "weft/IR/Markers.h"
#include "weft/Normalize/Stages.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace weft;

/// Beyond the third dimension, sizes are 1 and all else is 0.
template <Marker Kind>
static Value *createInDimension(IRBuilderBase &B, CallInst &Call) {
  Value *Dim = Call.getArgOperand(0);
  Value *Result =
      B.getInt64(is_contained({Marker::LocalSize, Marker::EnqueuedLocalSize,
                               Marker::GlobalSize, Marker::NumGroups},
                              Kind));
  if (auto *Known = dyn_cast<ConstantInt>(Dim))
    return Known->uge(3) ? Result
                         : createMarker(B, Kind, Known->getZExtValue());
  for (unsigned D : {2, 1, 0}) {
    Value *InD = createMarker(B, Kind, D);
    Result = B.CreateSelect(B.CreateICmpEQ(Dim, B.getInt32(D)), InD, Result);
  }
  return Result;
}

static Value *createGlobalLinearId(IRBuilderBase &B, CallInst &) {
  Value *Linear = nullptr;
  for (unsigned D : {2, 1, 0}) {
    Value *Id = createMarker(B, Marker::GlobalId, D);
    Id = B.CreateNUWSub(Id, createMarker(B, Marker::GlobalOffset, D));
    if (Linear)
      Id = B.CreateNUWAdd(
          B.CreateNUWMul(Linear, createMarker(B, Marker::GlobalSize, D)), Id);
    Linear = Id;
  }
  return Linear;
}

static Value *createItemNumber(IRBuilderBase &B) {
  return B.CreateTrunc(createMarker(B, Marker::LocalLinearId), B.getInt32Ty(),
                       "",
                       /*IsNUW=*/true, /*IsNSW=*/true);
}

static Value *countItems(IRBuilderBase &B, Marker Size) {
  Value *Items = createMarker(B, Size, 0u);
  for (unsigned D : {1, 2})
    Items = B.CreateNUWMul(Items, createMarker(B, Size, D));
  return B.CreateTrunc(Items, B.getInt32Ty());
}

static Value *createSubGroupId(IRBuilderBase &B, CallInst &) {
  Value *Item = createItemNumber(B);
  return B.CreateUDiv(Item, createMarker(B, Marker::SubGroupSize));
}

static Value *createSubGroupLocalId(IRBuilderBase &B, CallInst &) {
  Value *Item = createItemNumber(B);
  return B.CreateURem(Item, createMarker(B, Marker::SubGroupSize));
}

/// The last sub-group has the items that are left.
static Value *createSubGroupSize(IRBuilderBase &B, CallInst &Call) {
  Value *Whole = createMarker(B, Marker::SubGroupSize);
  Value *First = B.CreateNUWMul(createSubGroupId(B, Call), Whole);
  return B.CreateBinaryIntrinsic(
      Intrinsic::umin, Whole,
      B.CreateNUWSub(countItems(B, Marker::LocalSize), First));
}

template <Marker Size>
static Value *countSubGroups(IRBuilderBase &B, CallInst &) {
  Value *Last = B.CreateSub(countItems(B, Size), B.getInt32(1));
  return B.CreateAdd(B.CreateUDiv(Last, createMarker(B, Marker::SubGroupSize)),
                     B.getInt32(1));
}

/// `to_local` and `to_private`.
template <Marker Test> static Value *narrow(IRBuilderBase &B, CallInst &Call) {
  Value *Pointer = Call.getArgOperand(0);
  return B.CreateSelect(createMarker(B, Test, Pointer), Pointer,
                        Constant::getNullValue(Pointer->getType()));
}

static Value *narrowToGlobal(IRBuilderBase &B, CallInst &Call) {
  Value *Pointer = Call.getArgOperand(0);
  Value *IsLocal = createMarker(B, Marker::IsLocal, Pointer);
  return B.CreateSelect(
      B.CreateOr(IsLocal, createMarker(B, Marker::IsPrivate, Pointer)),
      Constant::getNullValue(Pointer->getType()), Pointer);
}

namespace {
struct Formula {
  StringLiteral Name, Types;
  Value *(*Create)(IRBuilderBase &, CallInst &);
};
} // namespace

template <Marker Kind> static Value *createPlain(IRBuilderBase &B, CallInst &) {
  return createMarker(B, Kind);
}

static constexpr Formula Formulas[] = {
    {"_Z12get_local_idj", "li", createInDimension<Marker::LocalId>},
    {"_Z13get_global_idj", "li", createInDimension<Marker::GlobalId>},
    {"_Z12get_group_idj", "li", createInDimension<Marker::GroupId>},
    {"_Z14get_local_sizej", "li", createInDimension<Marker::LocalSize>},
    {"_Z23get_enqueued_local_sizej", "li",
     createInDimension<Marker::EnqueuedLocalSize>},
    {"_Z15get_global_sizej", "li", createInDimension<Marker::GlobalSize>},
    {"_Z17get_global_offsetj", "li", createInDimension<Marker::GlobalOffset>},
    {"_Z14get_num_groupsj", "li", createInDimension<Marker::NumGroups>},
    {"_Z19get_local_linear_idv", "l", createPlain<Marker::LocalLinearId>},
    {"_Z12get_work_dimv", "i", createPlain<Marker::WorkDim>},
    {"_Z22get_max_sub_group_sizev", "i", createPlain<Marker::SubGroupSize>},
    {"_Z7barrierj", "vi", createPlain<Marker::Barrier>},
    {"_Z20get_global_linear_idv", "l", createGlobalLinearId},
    {"_Z16get_sub_group_idv", "i", createSubGroupId},
    {"_Z22get_sub_group_local_idv", "i", createSubGroupLocalId},
    {"_Z18get_sub_group_sizev", "i", createSubGroupSize},
    {"_Z18get_num_sub_groupsv", "i", countSubGroups<Marker::LocalSize>},
    {"_Z27get_enqueued_num_sub_groupsv", "i",
     countSubGroups<Marker::EnqueuedLocalSize>},
    {"__to_global", "pp", narrowToGlobal},
    {"__to_local", "pp", narrow<Marker::IsLocal>},
    {"__to_private", "pp", narrow<Marker::IsPrivate>}};

void weft::lowerWorkItemFunctions(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    const Formula *Row = find_if(Formulas, [&](const Formula &Candidate) {
      return Candidate.Name == F.getName();
    });
    if (F.isDeclaration() && Row != std::end(Formulas))
      replaceCalls(F, Row->Types, Row->Create);
  }
}
