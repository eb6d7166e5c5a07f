//===- NarrowStores.cpp - Stores of a part of a float's bits --------------===//
//
// LLVM 22 keeps floats in untyped registers, and stores the low bytes of one
// straight from it, for `(char)as_int(x)` or for a float in a packed struct:
//
//   add.f32 %r2, %r1, %r1;
//   st.b8 [%rd1], %r2;
//
// NVIDIA's assembler (13.0) then converts the number to an integer, as a cast
// would. It does not if a `mov` comes between, which costs no instruction.
//
// The code generator sees through casts, masks and even memory on the way to a
// store, so this goes by widths alone.
//
// Reproducer: test/PTX/narrow-stores.cl
//
//===----------------------------------------------------------------------===//

#include "InlinePTX.h"
#include "weft/Workarounds/Workarounds.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

static unsigned findWidestFloat(Function &F) {
  unsigned Bits = 0;
  for (Instruction &I : instructions(F))
    if (I.getType()->isFPOrFPVectorTy() && !isa<LoadInst>(I))
      Bits = std::max(Bits, I.getType()->getScalarSizeInBits());
  return Bits;
}

static Value *moveScalar(IRBuilderBase &B, Value *V) {
  Type *Bits = B.getIntNTy(V->getType()->getScalarSizeInBits());
  unsigned Width = std::max(16u, bit_ceil(Bits->getIntegerBitWidth()));
  Value *Register = B.CreateZExt(B.CreateBitCast(V, Bits), B.getIntNTy(Width));
  Value *Moved = createInlinePTX(B, "mov.b" + Twine(Width) + " $0, $1;",
                                 Register, /*TouchesMemory=*/false);
  return B.CreateBitCast(B.CreateTrunc(Moved, Bits), V->getType());
}

static Value *moveElements(IRBuilderBase &B, Value *V) {
  auto *Ty = dyn_cast<FixedVectorType>(V->getType());
  if (!Ty)
    return moveScalar(B, V);
  Value *Moved = PoisonValue::get(Ty);
  for (unsigned I : seq(Ty->getNumElements()))
    Moved = B.CreateInsertElement(
        Moved, moveScalar(B, B.CreateExtractElement(V, I)), I);
  return Moved;
}

void weft::separateStoresFromFloats(Function &F) {
  unsigned WidestFloat = findWidestFloat(F);
  for (Instruction &I : instructions(F)) {
    auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store || isa<Constant>(Store->getValueOperand()))
      continue;
    Value *Stored = Store->getValueOperand();
    uint64_t Bits = Stored->getType()->getScalarSizeInBits();
    // A store that is not aligned is made in pieces.
    uint64_t Piece = std::min(Bits, 8 * Store->getAlign().value());
    if (Bits < 8 || Bits > 64 || Piece >= WidestFloat)
      continue;
    IRBuilder<> B(Store);
    Store->setOperand(0, moveElements(B, Stored));
  }
}
