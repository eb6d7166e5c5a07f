//===- Arena.cpp - The layout of a worker's scratch memory ----------------===//

#include "weft/CPU/Prepare/Arena.h"
#include "weft/Transforms/Pieces.h"

using namespace llvm;
using namespace weft;

static constexpr unsigned CacheLine = 64;

bool weft::hasPerItemStorage(Function &Kernel) {
  return any_of(getLocalVariables(Kernel), [](GlobalVariable *GV) {
    return getStorageKind(GV) == Storage::PerItem;
  });
}

ArenaLayout weft::emitArenaLayout(IRBuilderBase &B, Function &Kernel) {
  Variant V = getVariant(Kernel);
  Value *Items = B.getInt64(V.hasMergedGroups() ? WEFT_MAX_GROUP_ITEMS : 1);
  if (!V.hasMergedGroups())
    for (unsigned Dim : seq(3))
      Items = B.CreateMul(Items, createEnqueuedSize(B, V, Dim));

  ArenaLayout Layout;
  Value *End = B.getInt64(WEFT_ARENA_MARGIN);
  uint64_t ItemBytes = 0, MostOtherBytes = WEFT_ARENA_MARGIN;
  auto Place = [&](GlobalVariable *GV) {
    uint64_t Alignment = std::max<uint64_t>(GV->getAlignment(), CacheLine);
    if (Alignment > WEFT_ARENA_ALIGNMENT)
      reportError(Kernel, "'" + GV->getName() +
                              "' asks for an alignment above " +
                              Twine(WEFT_ARENA_ALIGNMENT) + " bytes");
    End = Layout.Offsets[GV] =
        B.CreateAnd(B.CreateAdd(End, B.getInt64(Alignment - 1)), -Alignment);
    Type *Ty = GV->getValueType();
    bool PerItem = getStorageKind(GV) == Storage::PerItem;
    uint64_t Bytes = Kernel.getDataLayout().getTypeAllocSize(
        PerItem ? Ty->getArrayElementType() : Ty);
    Value *Size = B.getInt64(Bytes);
    // The spare line lets a last vector be read whole, and keeps arrays of
    // equal size out of each other's cache sets.
    End =
        B.CreateAdd(B.CreateAdd(End, PerItem ? B.CreateMul(Size, Items) : Size),
                    B.getInt64(CacheLine));
    (PerItem ? ItemBytes : MostOtherBytes) += Bytes;
    MostOtherBytes += Alignment + CacheLine;
  };

  SmallVector<GlobalVariable *> Variables = getLocalVariables(Kernel);
  for (Storage Kind : {Storage::PerBox, Storage::PerItem})
    for (GlobalVariable *GV : Variables)
      if (getStorageKind(GV) == Kind)
        Place(GV);
  Layout.LocalBegin = End;
  for (GlobalVariable *GV : Variables)
    if (!getStorageKind(GV) && !isDynamicLocalVariable(GV))
      Place(GV);
  // An entry may ask for it at every group, and End takes a step per variable.
  Layout.Size = isa<Constant>(End)
                    ? End
                    : B.CreateAdd(B.CreateMul(Items, B.getInt64(ItemBytes)),
                                  B.getInt64(MostOtherBytes));
  return Layout;
}

std::string weft::getArenaSizeName(const Function &Entry) {
  return (Entry.getName().rsplit('.').first + ".arena_size").str();
}

Value *weft::growArena(IRBuilderBase &B, uint64_t Bytes) {
  // An entry counts from the arena's end, which another variant may move.
  constexpr StringLiteral TakenAttr = "weft-arena-tail";
  Bytes = alignTo(Bytes, CacheLine);
  Function &Here = *B.GetInsertBlock()->getParent(), &Entry = getWhole(Here);
  uint64_t Taken = Bytes + Entry.getFnAttributeAsParsedInteger(TakenAttr);
  Entry.addFnAttr(TakenAttr, std::to_string(Taken));
  Function &GetSize = *Entry.getParent()->getFunction(getArenaSizeName(Entry));
  Instruction *Return = GetSize.back().getTerminator();
  IRBuilder<> There(Return);
  Value *Start = There.CreateAnd(
      There.CreateAdd(Return->getOperand(0), B.getInt64(CacheLine - 1)),
      -uint64_t(CacheLine));
  Return->setOperand(0, There.CreateAdd(Start, B.getInt64(Bytes)));

  Value *Geometry = getEntryParam(Here, EntryParam::Geometry);
  Value *Arena = getEntryParam(Here, EntryParam::Arena);
  return B.CreateInBoundsPtrAdd(
      Arena, B.CreateSub(B.CreateCall(&GetSize, Geometry), B.getInt64(Taken)));
}
