//===- Dispatch.cpp - Which variant a launch runs -------------------------===//

#include "Dispatch.h"
#include "Fields.h"
#include "weft/CPU/Prepare/Variants.h"

using namespace llvm;
using namespace weft;

static bool isUnitStride(const Argument &Param) {
  return Param.hasAttribute(IsUnitStride);
}

/// Whether the launch is one that \p Kernel is for. \p Any is what all variants
/// assume.
static Value *emitIsSuited(IRBuilderBase &B, const Function &Kernel,
                           const Variant &Any) {
  Variant V = getVariant(Kernel);
  const Function &Entry = *B.GetInsertBlock()->getParent();
  Value *Geometry = getEntryParam(Entry, EntryParam::Geometry);
  Value *Facts =
      loadField(B, B.getInt32Ty(), Geometry, offsetof(weft_geometry, facts));
  SmallVector<Value *> Tests = {
      B.CreateICmpEQ(B.CreateAnd(Facts, V.Facts), B.getInt32(V.Facts))};
  if (V.WholeSubGroups)
    Tests.push_back(B.CreateIsNull(
        B.CreateAnd(createEnqueuedSize(B, V, 0), V.SubGroupSize - 1)));
  if (V.LocalSize != Any.LocalSize)
    for (auto [Dim, Size] : enumerate(*V.LocalSize))
      Tests.push_back(B.CreateICmpEQ(
          createMarker(B, Marker::EnqueuedLocalSize, Dim), B.getInt64(Size)));
  if (isForNarrowLaunches(V) && !isForNarrowLaunches(Any)) {
    Value *Columns = createMarker(B, Marker::GlobalSize, 0u), *Items = Columns;
    for (unsigned Dim : {1, 2})
      Items = B.CreateMul(Items, createMarker(B, Marker::GlobalSize, Dim));
    Tests.push_back(B.CreateOr(B.CreateICmpULE(Columns, B.getInt64(FewColumns)),
                               B.CreateICmpULT(Items, B.getInt64(FewItems))));
  }
  Signature Sig = getSignature(Kernel);
  for (const Argument &Param : make_filter_range(Kernel.args(), isUnitStride))
    Tests.push_back(B.CreateICmpEQ(
        loadField(B, Param.getType(), getEntryParam(Entry, EntryParam::Args),
                  Sig.Params[Param.getArgNo()].Offset),
        ConstantInt::get(Param.getType(), 1)));
  return B.CreateAnd(Tests);
}

/// Orders variants by how much they assume.
static auto getRank(const Function &Kernel) {
  Variant V = getVariant(Kernel);
  return std::tuple(isForNarrowLaunches(V), any_of(Kernel.args(), isUnitStride),
                    V.LocalSize.has_value(), popcount(V.Facts));
}

void weft::emitDispatch(Function &Dispatcher,
                        SmallVector<VariantEntry> Variants) {
  sort(Variants, [](const VariantEntry &L, const VariantEntry &R) {
    return getRank(*L.Kernel) < getRank(*R.Kernel);
  });
  Variant Any = getVariant(*Variants.front().Kernel);
  assert(!Any.WholeSubGroups && "one variant must suit every launch");

  makeEntry(Dispatcher);
  IRBuilder<> B(&Dispatcher.getEntryBlock());
  Value *Chosen = Variants.front().Entry;
  for (auto [Kernel, Entry] : drop_begin(Variants))
    Chosen = B.CreateSelect(emitIsSuited(B, *Kernel, Any), Entry, Chosen);
  SmallVector<Value *> Args(make_pointer_range(Dispatcher.args()));
  B.CreateCall(Dispatcher.getFunctionType(), Chosen, Args)->setTailCall();
  B.CreateRetVoid();
  loadMarkers(Dispatcher, getEntryParam(Dispatcher, EntryParam::Geometry));
}
