//===- Variant.cpp - What a CPU kernel may assume -------------------------===//

#include "weft/IR/Variant.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral AssumedAttr = "weft-assumed";
static constexpr StringLiteral StorageAttr = "weft-storage";
static constexpr StringLiteral DimensionNames = "xyz";

std::optional<unsigned> Variant::getExtent(unsigned Dim) const {
  unsigned Max = getMaxExtent(Dim);
  if (Max == 1 || (LocalSize && has(WEFT_FACT_WHOLE_GROUPS) && !Merged[Dim]))
    return Max;
  return std::nullopt;
}

std::optional<unsigned> Variant::getExpectedExtent(unsigned Dim) const {
  if (!Merged[Dim] && LocalSize)
    return getMaxExtent(Dim);
  if (!Merged[Dim] && Hints.Share[Dim] != 1)
    return std::nullopt;
  const KnownInteger &Global = GlobalSize[Dim];
  return std::min<uint64_t>(Hints.Share[Dim],
                            Global.Exact ? Global.Value : UINT64_MAX);
}

unsigned Variant::getMaxExtent(unsigned Dim) const {
  if (Merged[Dim])
    return MaxMergedExtent;
  if (Linear && Dim > 0)
    return 1;
  if (!LocalSize)
    return WEFT_MAX_GROUP_ITEMS;
  auto [X, Y, Z] = *LocalSize;
  return Linear ? X * Y * Z : (*LocalSize)[Dim];
}

unsigned Variant::getOriginAlignment(unsigned Dim) const {
  if (!LocalSize || !has(WEFT_FACT_ZERO_OFFSET))
    return 1;
  return 1u << countr_zero((*LocalSize)[Dim]);
}

Variant weft::getVariant(const Function &F) {
  Variant V;
  for (StringRef Option :
       split(F.getFnAttribute(AssumedAttr).getValueAsString(), ';'))
    expectedToOptional(V.parseOption(Option));
  V.SubGroupSize =
      F.getFnAttributeAsParsedInteger("weft-lanes", V.SubGroupSize);
  V.Linear = F.hasFnAttribute("weft-linear");
  V.WholeSubGroups = F.hasFnAttribute("weft-whole-sub-groups");
  V.Fallback = F.hasFnAttribute("weft-fallback");
  V.LocalSize = getRequiredLocalSize(F);
  StringRef Merged = F.getFnAttribute("weft-merged").getValueAsString();
  for (unsigned Dim : seq(3))
    V.Merged[Dim] = Merged.contains(DimensionNames[Dim]);
  return V;
}

void weft::setVariant(Function &F, const Variant &V) {
  auto SetFlag = [&](StringRef Name, bool On) {
    On ? F.addFnAttr(Name) : F.removeFnAttr(Name);
  };
  LaunchKnowledge Kept = V;
  Kept.Args.clear();
  F.addFnAttr(AssumedAttr, Kept.str());
  F.addFnAttr("weft-lanes", utostr(V.SubGroupSize));
  SetFlag("weft-linear", V.Linear);
  SetFlag("weft-whole-sub-groups", V.WholeSubGroups);
  SetFlag("weft-fallback", V.Fallback);
  if (V.LocalSize)
    setRequiredLocalSize(F, *V.LocalSize);
  std::string Merged;
  for (unsigned Dim : seq(3))
    if (V.Merged[Dim])
      Merged += DimensionNames[Dim];
  F.addFnAttr("weft-merged", Merged);
}

void weft::makeRegion(Function &F, unsigned Index) {
  F.removeFnAttr("weft-kernel");
  F.addFnAttr("weft-region", utostr(Index));
  // What was inferred of the kernel does not cover the context.
  for (Attribute::AttrKind Kind : {Attribute::Memory, Attribute::NoReturn})
    F.removeFnAttr(Kind);
}

std::optional<unsigned> weft::getRegionIndex(const Function &F) {
  if (!F.hasFnAttribute("weft-region"))
    return std::nullopt;
  return F.getFnAttributeAsParsedInteger("weft-region");
}

void weft::makeContextParam(Argument &Param, bool IsCommit) {
  Param.addAttr(Attribute::get(Param.getContext(), "weft-kind", "value"));
  if (IsCommit)
    Param.addAttr(Attribute::get(Param.getContext(), "weft-commit"));
}

bool weft::isCommit(const Instruction &I) {
  const auto *Param =
      isa<StoreInst>(I) ? dyn_cast<Argument>(I.getOperand(1)) : nullptr;
  return Param && Param->hasAttribute("weft-commit");
}

void weft::makeEntry(Function &F) { F.addFnAttr("weft-entry"); }

bool weft::isEntry(const Function &F) { return F.hasFnAttribute("weft-entry"); }

Argument *weft::getEntryParam(const Function &Entry, EntryParam Which) {
  assert(isEntry(Entry) && "only an entry has these parameters");
  return Entry.getArg(unsigned(Which));
}

Value *weft::createEnqueuedSize(IRBuilderBase &B, const Variant &V,
                                unsigned Dim) {
  if (V.LocalSize)
    return B.getInt64((*V.LocalSize)[Dim]);
  CallInst *Size = createNarrowMarker(B, Marker::EnqueuedLocalSize, Dim);
  Size->addRangeRetAttr(
      ConstantRange(APInt(32, 1), APInt(32, WEFT_MAX_GROUP_ITEMS + 1)));
  return B.CreateZExt(Size, B.getInt64Ty(), "", /*IsNonNeg=*/true);
}

static Value *createBounded(IRBuilderBase &B, Marker Kind, unsigned Dim,
                            unsigned Begin, unsigned End) {
  if (Begin + 1 == End)
    return B.getInt32(Begin);
  CallInst *Call = createNarrowMarker(B, Kind, Dim);
  Call->addRangeRetAttr(ConstantRange(APInt(32, Begin), APInt(32, End)));
  return Call;
}

Value *weft::createExtent(IRBuilderBase &B, const Variant &V, unsigned Dim) {
  return createBounded(B, Marker::LocalSize, Dim, V.getExtent(Dim).value_or(1),
                       V.getMaxExtent(Dim) + 1);
}

Value *weft::createItemIndex(IRBuilderBase &B, const Variant &V, unsigned Dim) {
  return createBounded(B, Marker::LocalId, Dim, 0, V.getMaxExtent(Dim));
}

Value *weft::createBoxItems(IRBuilderBase &B, const Variant &V) {
  Value *Items = createExtent(B, V, 0);
  for (unsigned Dim : {1, 2})
    if (V.getMaxExtent(Dim) > 1)
      Items = B.CreateNSWMul(Items, createExtent(B, V, Dim));
  return Items;
}

Value *weft::createLinearIndex(IRBuilderBase &B, const Variant &V) {
  Value *Index = nullptr;
  for (unsigned Dim : {2, 1, 0}) {
    if (V.getMaxExtent(Dim) == 1)
      continue;
    Value *Own = createItemIndex(B, V, Dim);
    Index = Index ? B.CreateNSWAdd(
                        B.CreateNSWMul(Index, createExtent(B, V, Dim)), Own)
                  : Own;
  }
  return Index ? Index : B.getInt32(0);
}

Value *weft::createOrigin(IRBuilderBase &B, const Variant &V, unsigned Dim) {
  Value *Size = createEnqueuedSize(B, V, Dim);
  Value *Origin = B.CreateNUWMul(createMarker(B, Marker::GroupId, Dim), Size);
  if (V.has(WEFT_FACT_ZERO_OFFSET))
    return Origin;
  return B.CreateAdd(Origin, createMarker(B, Marker::GlobalOffset, Dim));
}

Value *weft::createItemId(IRBuilderBase &B, const Variant &V,
                          const CallInst &Id, Value *Index) {
  Type *Ty = Id.getType();
  Index = B.CreateZExt(Index, Ty);
  if (isMarkerCall(&Id, Marker::LocalId))
    return Index;
  bool IsSmall = Ty->isIntegerTy(32);
  Value *Origin = B.CreateTrunc(createOrigin(B, V, getDimension(Id)), Ty, "",
                                IsSmall, IsSmall);
  return B.CreateAdd(Origin, Index, "global_id", IsSmall, IsSmall);
}

GlobalVariable *weft::createStorage(Module &M, Storage Kind, Type *Ty,
                                    Align Alignment, const Twine &Name) {
  // The true length of a per-item array is known only at run time. To the
  // optimizer it is as long as it can be.
  if (Kind == Storage::PerItem)
    Ty = ArrayType::get(Ty, WEFT_MAX_GROUP_ITEMS);
  auto *GV = new GlobalVariable(M, Ty, /*isConstant=*/false,
                                GlobalValue::ExternalLinkage, nullptr, Name);
  GV->setAlignment(Alignment);
  makeLocalVariable(*GV);
  GV->addAttribute(StorageAttr, Kind == Storage::PerItem ? "item" : "box");
  return GV;
}

std::optional<Storage> weft::getStorageKind(const Value *V) {
  const auto *GV = dyn_cast<GlobalVariable>(V);
  if (!GV || !GV->hasAttribute(StorageAttr))
    return std::nullopt;
  return GV->getAttribute(StorageAttr).getValueAsString() == "item"
             ? Storage::PerItem
             : Storage::PerBox;
}
