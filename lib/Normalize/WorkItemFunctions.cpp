//===- WorkItemFunctions.cpp - OpenCL's ids, sizes and barriers -----------===//

#include "Calls.h"
#include "weft/IR/Markers.h"
#include "weft/Normalize/Stages.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace weft;

static std::optional<Marker> findMarker(StringRef MangledName) {
  if (MangledName.starts_with("_Z18work_group_barrierj"))
    return Marker::Barrier;
  return StringSwitch<std::optional<Marker>>(MangledName)
      .Case("_Z12get_local_idj", Marker::LocalId)
      .Case("_Z13get_global_idj", Marker::GlobalId)
      .Case("_Z12get_group_idj", Marker::GroupId)
      .Case("_Z14get_local_sizej", Marker::LocalSize)
      .Case("_Z23get_enqueued_local_sizej", Marker::EnqueuedLocalSize)
      .Case("_Z15get_global_sizej", Marker::GlobalSize)
      .Case("_Z17get_global_offsetj", Marker::GlobalOffset)
      .Case("_Z14get_num_groupsj", Marker::NumGroups)
      .Case("_Z19get_local_linear_idv", Marker::LocalLinearId)
      .Case("_Z12get_work_dimv", Marker::WorkDim)
      .Case("_Z7barrierj", Marker::Barrier)
      .Default(std::nullopt);
}

/// Beyond the third dimension, sizes are 1 and all else is 0.
static Value *createInDimension(IRBuilderBase &B, Marker Kind, Value *Dim) {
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

void weft::lowerWorkItemFunctions(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    if (!F.isDeclaration())
      continue;
    if (F.getName() == "_Z20get_global_linear_idv")
      replaceCalls(F, createGlobalLinearId);
    else if (std::optional<Marker> Kind = findMarker(F.getName()))
      replaceCalls(F, [&](IRBuilderBase &B, CallInst &Call) -> Value * {
        if (hasDimension(*Kind))
          return createInDimension(B, *Kind, Call.getArgOperand(0));
        return createMarker(B, *Kind);
      });
  }
}
