//===- WorkGroup.cpp - Functions that a whole group calls together --------===//

#include "Collective.h"
#include "weft/IR/Kernel.h"

using namespace llvm;
using namespace weft;
using namespace weft::builtins;

static void createBarrier(BuiltinCall &C) { createMarker(C, Marker::Barrier); }

/// Local memory for \p Count values of type \p Ty. All calls share it.
static GlobalVariable *getScratch(BuiltinCall &C, StringRef Purpose, Type *Ty,
                                  unsigned Count = 1) {
  Module &M = *C.Site.getModule();
  unsigned Bytes = M.getDataLayout().getTypeAllocSize(Ty);
  std::string Name = ("__weft_" + Purpose + "." + Twine(Bytes)).str();
  GlobalVariable *Scratch = M.getNamedGlobal(Name);
  if (!Scratch) {
    Scratch = new GlobalVariable(
        M, ArrayType::get(C.getInt8Ty(), Bytes * Count), /*isConstant=*/false,
        GlobalValue::ExternalLinkage, nullptr, Name, /*InsertBefore=*/nullptr,
        GlobalValue::NotThreadLocal, /*AddressSpace=*/0);
    Scratch->setAlignment(M.getDataLayout().getPrefTypeAlign(Ty));
    makeLocalVariable(*Scratch);
  }
  return Scratch;
}

/// Each sub-group folds its own values and stores its total. The first item
/// then folds the totals, and for a scan leaves each sub-group its prefix.
static Value *createGroupFold(BuiltinCall &C, Marker Kind, Value *V,
                              Combiner Op) {
  // A GPU's group has at most 32 warps. A CPU's sub-group may be one item.
  unsigned MaxSubGroups = C.ForGPU ? 32 : WEFT_MAX_GROUP_ITEMS;
  Type *Ty = V->getType();
  Value *Totals = getScratch(C, "totals", Ty, MaxSubGroups);
  Value *Result = getScratch(C, "result", Ty);
  bool IsScan = Kind != Marker::Reduce;

  Value *Zero = C.getInt32(0), *One = C.getInt32(1);
  Value *Id = createLinearId(C);
  Value *Size = createMarker(C, Marker::SubGroupSize);
  Value *Shift = C.CreateBinaryIntrinsic(Intrinsic::cttz, Size, C.getTrue());
  Value *OwnTotal = C.CreateInBoundsGEP(Ty, Totals, C.CreateLShr(Id, Shift));
  Value *Total = createSubGroupFold(C, Marker::Reduce, V, Op);
  Value *Scanned = IsScan ? createSubGroupFold(C, Kind, V, Op) : nullptr;
  C.emitIf(C.CreateIsNull(createLaneId(C)),
           [&] { return C.CreateStore(Total, OwnTotal); });
  createBarrier(C);

  C.emitIf(C.CreateIsNull(Id), [&] {
    Value *Last = C.CreateLShr(C.CreateSub(createItemCount(C), One), Shift);
    Value *All = C.emitLoop(Zero, C.CreateAdd(Last, One), One,
                            getIdentity(Op, Ty), [&](Value *I, Value *Prefix) {
                              Value *Slot = C.CreateInBoundsGEP(Ty, Totals, I);
                              Value *Next = C.CreateLoad(Ty, Slot);
                              if (IsScan)
                                C.CreateStore(Prefix, Slot);
                              return createCombine(C, Op, Prefix, Next);
                            });
    return C.CreateStore(All, Result);
  });
  createBarrier(C);

  // The next fold writes the result only after a barrier, but the totals
  // before.
  if (!IsScan)
    return C.CreateLoad(Ty, Result);
  Scanned = createCombine(C, Op, C.CreateLoad(Ty, OwnTotal), Scanned);
  createBarrier(C);
  return Scanned;
}

template <Marker Kind> static Value *emitFold(BuiltinCall &C) {
  std::optional<Combiner> Op = getNamedCombiner(C);
  return Op ? createGroupFold(C, Kind, C.Args[0], *Op) : nullptr;
}

template <Combiner Op> static Value *emitVote(BuiltinCall &C) {
  Value *Vote = C.CreateZExt(C.CreateIsNotNull(C.Args[0]), C.getInt32Ty());
  return createGroupFold(C, Marker::Reduce, Vote, Op);
}

static Value *emitBroadcast(BuiltinCall &C) {
  Value *IsSource = C.getTrue();
  for (unsigned Dim = 0; Dim < 3; ++Dim) {
    Value *Wanted = Dim + 1 < C.Args.size()
                        ? C.CreateZExt(C.Args[Dim + 1], C.getInt64Ty())
                        : C.getInt64(0);
    IsSource = C.CreateAnd(
        C.CreateICmpEQ(createMarker(C, Marker::LocalId, Dim), Wanted),
        IsSource);
  }
  Value *Slot = getScratch(C, "broadcast", C.type());
  C.emitIf(IsSource, [&] { return C.CreateStore(C.Args[0], Slot); });
  createBarrier(C);
  Value *Result = C.CreateLoad(C.type(), Slot);
  createBarrier(C);
  return Result;
}

/// The items share the elements and copy them at once, so waiting for the event
/// is waiting for the other items. A stride applies to the global side.
static Value *emitCopy(BuiltinCall &C) {
  Type *Element = C.Params[0].Ty;
  if (getWidth(Element) == 3)
    Element = FixedVectorType::get(Element->getScalarType(), 4);
  auto Widen = [&](Value *V) { return C.CreateZExt(V, C.getInt64Ty()); };
  auto Address = [&](unsigned Side, Value *Index) {
    if (C.Args.size() == 5 && !C.Params[Side].PointsToLocal)
      Index = C.CreateMul(Index, Widen(C.Args[3]));
    return C.CreateInBoundsGEP(Element, C.Args[Side], Index);
  };
  Value *First = createMarker(C, Marker::LocalLinearId);
  Value *Step = Widen(createItemCount(C));
  C.emitLoop(First, Widen(C.Args[2]), Step, nullptr, [&](Value *I, Value *) {
    Value *Copied = C.CreateLoad(Element, Address(1, I));
    return C.CreateStore(Copied, Address(0, I));
  });
  return C.Args.back();
}

template <Marker Kind> static Value *emitMarker(BuiltinCall &C) {
  return createMarker(C, Kind);
}

ArrayRef<Builtin> weft::builtins::getWorkGroupBuiltins() {
  static constexpr Builtin Table[] = {
      {"async_work_group_copy", "ppno", emitCopy},
      {"async_work_group_strided_copy", "ppnno", emitCopy},
      {"wait_group_events", "nr", emitMarker<Marker::Barrier>},
      {"weft_workset_data", "", emitMarker<Marker::WorksetData>},
      {"work_group_all", "n", emitVote<Combiner::And>},
      {"work_group_any", "n", emitVote<Combiner::Or>},
      {"work_group_broadcast", "gn|nn", emitBroadcast},
      {"work_group_reduce_*", "g", emitFold<Marker::Reduce>},
      {"work_group_scan_exclusive_*", "g", emitFold<Marker::ExclusiveScan>},
      {"work_group_scan_inclusive_*", "g", emitFold<Marker::InclusiveScan>},
  };
  return Table;
}
