//===- PrivateMemory.cpp - Private arrays for many items ------------------===//
//
// Where all accesses to an array are in sight, the items' copies are
// interleaved element by element, so that one index is one vector. Pointers
// into the array keep their meaning for a single copy, and are translated at
// each access. Otherwise the copies lie one after another.
//
//===----------------------------------------------------------------------===//

#include "weft/CPU/Split/PrivateMemory.h"
#include "weft/Analysis/Objects.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

static uint64_t getSize(const AllocaInst &Alloca) {
  uint64_t Bytes = *Alloca.getAllocationSize(Alloca.getDataLayout());
  return alignTo(std::max<uint64_t>(Bytes, 1), Alloca.getAlign());
}

namespace {
struct Uses {
  SmallSetVector<Instruction *, 8> Accesses;
  SmallSetVector<MemIntrinsic *, 2> Transfers;
  /// The size of the largest access.
  uint64_t Element = 1;
};
} // namespace

static std::optional<Uses> findUses(AllocaInst &Alloca) {
  Uses Found;
  SmallSetVector<Value *, 8> Pointers;
  Pointers.insert(&Alloca);
  for (unsigned Next = 0; Next != Pointers.size(); ++Next)
    for (Use &U : Pointers[Next]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      auto *Transfer = dyn_cast<MemIntrinsic>(I);
      if (isa<GetElementPtrInst, PHINode, SelectInst>(I) &&
          I->getType()->isPointerTy() && getObject(I) == &Alloca) {
        Pointers.insert(I);
      } else if (Transfer && !isa<MemMoveInst>(I) &&
                 isa<ConstantInt>(Transfer->getLength())) {
        Found.Transfers.insert(Transfer);
      } else if (isa<LoadInst>(I) ||
                 (isa<StoreInst>(I) && U.getOperandNo() == 1)) {
        // No access may straddle two elements.
        uint64_t Size =
            I->getDataLayout().getTypeStoreSize(getLoadStoreType(I));
        if (!isPowerOf2_64(Size) || getLoadStoreAlignment(I) < Size)
          return std::nullopt;
        Found.Element = std::max(Found.Element, Size);
        Found.Accesses.insert(I);
      } else {
        return std::nullopt;
      }
    }
  return Found;
}

/// Rewrites a memset or memcpy as a loop over pieces of at most \p Size bytes.
static void expandTransfer(MemIntrinsic &Transfer, AllocaInst &Alloca,
                           uint64_t Size) {
  uint64_t Length = cast<ConstantInt>(Transfer.getLength())->getZExtValue();
  auto *Copy = dyn_cast<MemCpyInst>(&Transfer);
  Align Piece = commonAlignment(Align(Size), Length);
  if (getObject(Transfer.getDest()) == &Alloca)
    Piece = std::min(Piece, Transfer.getDestAlign().valueOrOne());
  if (Copy && getObject(Copy->getSource()) == &Alloca)
    Piece = std::min(Piece, Copy->getSourceAlign().valueOrOne());

  IRBuilder<> B(&Transfer);
  if (Length) {
    auto [Body, Index] = SplitBlockAndInsertSimpleForLoop(
        B.getInt64(Length / Piece.value()), Transfer.getIterator());
    B.SetInsertPoint(Body);
    Type *Ty = B.getIntNTy(8 * Piece.value());
    Value *V = Copy ? B.CreateAlignedLoad(
                          Ty, B.CreateGEP(Ty, Copy->getSource(), Index),
                          std::min(Piece, Copy->getSourceAlign().valueOrOne()))
                    : B.CreateMul(B.CreateZExt(Transfer.getOperand(1), Ty),
                                  B.getInt(APInt::getSplat(8 * Piece.value(),
                                                           APInt(8, 1))));
    B.CreateAlignedStore(V, B.CreateGEP(Ty, Transfer.getDest(), Index),
                         std::min(Piece, Transfer.getDestAlign().valueOrOne()));
  }
  Transfer.eraseFromParent();
}

/// The bytes from \p Base to \p Ptr, in a form whose stride can be told.
static Value *emitOffset(IRBuilderBase &B, Value *Ptr, Value *Base) {
  if (Ptr == Base)
    return B.getInt64(0);
  auto *GEP = dyn_cast<GEPOperator>(Ptr);
  if (!GEP)
    return B.CreatePtrDiff(B.getInt8Ty(), Ptr, Base);
  Value *Before = emitOffset(B, GEP->getPointerOperand(), Base);
  return B.CreateAdd(Before,
                     emitGEPOffset(&B, B.GetInsertBlock()->getDataLayout(), GEP,
                                   /*NoAssumptions=*/true));
}

using NumberBuilder = function_ref<Value *(IRBuilderBase &)>;

static GlobalVariable *place(AllocaInst &Alloca, Storage Kind, bool Interleave,
                             NumberBuilder Index, NumberBuilder Count) {
  assert(isa<Constant>(Alloca.getArraySize()) && "the size must be fixed");
  std::optional<Uses> Found = Interleave ? findUses(Alloca) : std::nullopt;
  if (Found && !Found->Transfers.empty()) {
    for (MemIntrinsic *Transfer : Found->Transfers)
      expandTransfer(*Transfer, Alloca,
                     Found->Accesses.empty() ? 4 : Found->Element);
    Found = findUses(Alloca);
  }

  IRBuilder<> B(Alloca.getNextNode());
  auto Wide = [&](NumberBuilder Number) {
    return B.CreateZExt(Number(B), B.getInt64Ty());
  };
  uint64_t Size = alignTo(getSize(Alloca), Found ? Found->Element : 1);
  Type *CopyTy = ArrayType::get(B.getInt8Ty(), Size);
  GlobalVariable *Copies =
      createStorage(*Alloca.getModule(), Kind, CopyTy,
                    std::max(Alloca.getAlign(), Align(64)), Alloca.getName());
  Value *Replacement = Copies;
  if (!Found)
    Replacement = B.CreateGEP(CopyTy, Copies, Wide(Index), Alloca.getName());
  for (Instruction *I :
       Found ? Found->Accesses.getArrayRef() : ArrayRef<Instruction *>()) {
    B.SetInsertPoint(I);
    Use &Ptr = I->getOperandUse(isa<StoreInst>(I));
    uint64_t Element = Found->Element;
    Value *Offset = emitOffset(B, Ptr, &Alloca), *Within = B.getInt64(0);
    if (getLoadStoreAlignment(I) < Element) {
      Within = B.CreateAnd(Offset, Element - 1);
      Offset = B.CreateSub(Offset, Within);
    }
    Value *Row = B.CreateAdd(B.CreateMul(Offset, Wide(Count)), Within);
    Ptr = B.CreateGEP(ArrayType::get(B.getInt8Ty(), Element),
                      B.CreatePtrAdd(Copies, Row), Wide(Index));
    setLoadStoreAlignment(I,
                          commonAlignment(getLoadStoreAlignment(I), Element));
  }
  Alloca.replaceAllUsesWith(Replacement);
  Alloca.eraseFromParent();
  return Copies;
}

void weft::placePerItem(AllocaInst &Alloca, bool MayInterleave) {
  Variant V = getVariant(*Alloca.getFunction());
  place(
      Alloca, Storage::PerItem, MayInterleave,
      [&](IRBuilderBase &B) { return createLinearIndex(B, V); },
      [&](IRBuilderBase &B) { return createBoxItems(B, V); });
}

GlobalVariable *weft::placePerSlot(AllocaInst &Alloca) {
  return place(
      Alloca, Storage::PerBox, /*Interleave=*/true,
      [](IRBuilderBase &B) { return createMarker(B, Marker::Slot); },
      [](IRBuilderBase &B) { return createMarker(B, Marker::NumSlots); });
}

void weft::setSlotCount(GlobalVariable &Copies, unsigned Slots) {
  GlobalVariable *Sized =
      createStorage(*Copies.getParent(), Storage::PerBox,
                    ArrayType::get(Copies.getValueType(), Slots),
                    Copies.getAlign().valueOrOne(), "");
  Sized->takeName(&Copies);
  Copies.replaceAllUsesWith(Sized);
  Copies.eraseFromParent();
}
