//===- StructCopies.cpp - Small copies, field by field --------------------===//
//
// Clang assigns a struct with a memcpy, and CUDA's vector types are structs. A
// memcpy runs once for each lane, and LLVM cuts it into pieces that straddle
// fields. Loads and stores of the fields vectorize like any others.
//
//===----------------------------------------------------------------------===//

#include "weft/IR/Kernel.h"
#include "weft/Normalize/Stages.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

static constexpr uint64_t MaxBytes = 256;
static constexpr size_t MaxPieces = 64;

namespace {

/// Cuts a number of bytes into scalars, in order and without gaps.
struct Pieces {
  void addFields(Type *Ty, uint64_t Offset);
  /// Padding is copied too, since a union may keep data in it.
  void fillUpTo(uint64_t Offset);

  const Module &M;
  SmallVector<std::pair<Type *, uint64_t>> Found;
  uint64_t End = 0;
};

} // namespace

void Pieces::fillUpTo(uint64_t Offset) {
  while (End < Offset) {
    uint64_t Size = std::min(bit_floor(Offset - End), MinAlign(End, 4));
    Found.emplace_back(IntegerType::get(M.getContext(), 8 * Size), End);
    End += Size;
  }
}

void Pieces::addFields(Type *Ty, uint64_t Offset) {
  const DataLayout &DL = M.getDataLayout();
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    for (auto [Field, At] : zip(Struct->elements(),
                                DL.getStructLayout(Struct)->getMemberOffsets()))
      addFields(Field, Offset + At);
  } else if (Ty->isArrayTy()) {
    Type *Element = Ty->getArrayElementType();
    // An array of bytes is often padding, and is quicker to copy in words.
    if (DL.getTypeAllocSize(Element) > 1)
      for (uint64_t I : seq(Ty->getArrayNumElements()))
        addFields(Element, Offset + I * DL.getTypeAllocSize(Element));
  } else if (DL.typeSizeEqualsStoreSize(Ty)) {
    fillUpTo(Offset);
    Found.emplace_back(Ty, Offset);
    End += DL.getTypeStoreSize(Ty);
  }
}

/// The type of \p Size bytes that the code takes \p Pointer to lead to, or
/// null.
static Type *findType(Value *Pointer, uint64_t Size, const DataLayout &DL) {
  Type *Ty = nullptr;
  if (auto *Alloca = dyn_cast<AllocaInst>(Pointer))
    Ty = Alloca->getAllocatedType();
  else if (auto *Element = dyn_cast<GEPOperator>(Pointer))
    Ty = Element->getResultElementType();
  else if (auto *GV = dyn_cast<GlobalVariable>(Pointer))
    Ty = GV->getValueType();
  return Ty && Ty->isSized() && DL.getTypeAllocSize(Ty) == Size ? Ty : nullptr;
}

static void split(MemCpyInst &Copy, uint64_t Size) {
  const DataLayout &DL = Copy.getDataLayout();
  Value *To = Copy.getRawDest(), *From = Copy.getRawSource();
  Pieces Cut = {*Copy.getModule()};
  if (Type *Ty = findType(To, Size, DL); Ty || (Ty = findType(From, Size, DL)))
    Cut.addFields(Ty, 0);
  // Where a variable takes part, its other uses tell LLVM how best to cut it.
  else if (isa<AllocaInst>(To->stripInBoundsOffsets()) ||
           isa<AllocaInst>(From->stripInBoundsOffsets()))
    return;
  Cut.fillUpTo(Size);
  if (Cut.Found.size() > MaxPieces)
    return;

  IRBuilder<> B(&Copy);
  auto At = [&](Value *Base, uint64_t Offset) {
    return B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Base, Offset);
  };
  // All loads come first, so that no store stands between neighbouring ones.
  SmallVector<Value *> Values;
  for (auto [Ty, Offset] : Cut.Found)
    Values.push_back(B.CreateAlignedLoad(
        Ty, At(From, Offset),
        commonAlignment(Copy.getSourceAlign().valueOrOne(), Offset)));
  for (auto [V, Piece] : zip(Values, Cut.Found))
    B.CreateAlignedStore(
        V, At(To, Piece.second),
        commonAlignment(Copy.getDestAlign().valueOrOne(), Piece.second));
  Copy.eraseFromParent();
}

void weft::splitStructCopies(Module &M) {
  for (Function *Kernel : getKernels(M))
    for (Instruction &I : make_early_inc_range(instructions(*Kernel)))
      if (auto *Copy = dyn_cast<MemCpyInst>(&I); Copy && !Copy->isVolatile())
        if (auto *Size = dyn_cast<ConstantInt>(Copy->getLength());
            Size && Size->getZExtValue() <= MaxBytes)
          split(*Copy, Size->getZExtValue());
}
