//===- Fields.cpp - Reading an entry's arguments and geometry -------------===//

#include "Fields.h"
#include "weft/IR/Markers.h"
#include "weft/kernel.h"

using namespace llvm;
using namespace weft;

Value *weft::loadField(IRBuilderBase &B, Type *Ty, Value *Struct,
                       uint64_t Offset, const Twine &Name) {
  LoadInst *Load = B.CreateAlignedLoad(
      Ty, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Struct, Offset),
      commonAlignment(Align(8), Offset), Name);
  Load->setMetadata(LLVMContext::MD_invariant_load,
                    MDNode::get(B.getContext(), {}));
  return Load;
}

/// Reads what a marker stands for from the geometry, if it is there.
static Value *loadMarker(IRBuilderBase &B, Value *Geometry, Marker Kind,
                         CallInst &Call) {
  auto LoadSize = [&](uint64_t Offset) {
    return B.CreateTrunc(
        loadField(B, B.getInt64Ty(), Geometry, Offset + 8 * getDimension(Call)),
        Call.getType());
  };
  switch (Kind) {
  case Marker::EnqueuedLocalSize:
    return LoadSize(offsetof(weft_geometry, local_size));
  case Marker::GlobalSize:
    return LoadSize(offsetof(weft_geometry, global_size));
  case Marker::GlobalOffset:
    return LoadSize(offsetof(weft_geometry, global_offset));
  case Marker::NumGroups:
    return LoadSize(offsetof(weft_geometry, num_groups));
  case Marker::WorkDim:
    return loadField(B, B.getInt32Ty(), Geometry,
                     offsetof(weft_geometry, work_dim));
  case Marker::WorksetData:
    return B.CreatePtrAdd(Geometry,
                          B.getInt64(offsetof(weft_geometry, workset_data)));
  case Marker::Geometry:
    return Geometry;
  default:
    return nullptr;
  }
}

void weft::loadMarkers(Function &F, Value *Geometry) {
  replaceMarkers(F, [&](IRBuilderBase &B, Marker Kind, CallInst &Call) {
    return loadMarker(B, Geometry, Kind, Call);
  });
}
