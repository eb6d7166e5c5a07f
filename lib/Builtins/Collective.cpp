//===- Collective.cpp - What groups and sub-groups share ------------------===//

#include "Collective.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace weft;

std::optional<Combiner> builtins::getNamedCombiner(const BuiltinCall &C) {
  StringRef Name = C.Suffix;
  StringSwitch<std::optional<Combiner>> Switch(Name);
  if (C.type()->isFloatingPointTy())
    return Switch.Case("add", Combiner::FAdd)
        .Case("mul", Combiner::FMul)
        .Case("min", Combiner::FMin)
        .Case("max", Combiner::FMax)
        .Default(std::nullopt);
  if (!C.type()->isIntegerTy())
    return std::nullopt;
  return Switch.Case("add", Combiner::Add)
      .Case("mul", Combiner::Mul)
      .Case("min", C.isSigned() ? Combiner::SMin : Combiner::UMin)
      .Case("max", C.isSigned() ? Combiner::SMax : Combiner::UMax)
      .Cases({"and", "logical_and"}, Combiner::And)
      .Cases({"or", "logical_or"}, Combiner::Or)
      .Cases({"xor", "logical_xor"}, Combiner::Xor)
      .Default(std::nullopt);
}

Value *builtins::createSubGroupFold(BuiltinCall &C, Marker Kind, Value *V,
                                    Combiner Op) {
  return createMarker(C, Kind, {V, C.getInt32(unsigned(Op))});
}

static Value *narrow(IRBuilderBase &B, Value *V) {
  return B.CreateTrunc(V, B.getInt32Ty(), "", /*IsNUW=*/true, /*IsNSW=*/true);
}

Value *builtins::createLinearId(BuiltinCall &C) {
  return narrow(C, createMarker(C, Marker::LocalLinearId));
}

Value *builtins::createLaneId(BuiltinCall &C) {
  Value *Mask =
      C.CreateSub(createMarker(C, Marker::SubGroupSize), C.getInt32(1));
  return C.CreateAnd(createLinearId(C), Mask);
}

Value *builtins::createItemCount(BuiltinCall &C) {
  Value *Count = createMarker(C, Marker::LocalSize, 0U);
  for (unsigned Dim : {1, 2})
    Count = C.CreateNUWMul(Count, createMarker(C, Marker::LocalSize, Dim));
  return narrow(C, Count);
}
