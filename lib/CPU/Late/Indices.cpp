//===- Indices.cpp - Vectors of indices, a word at a time -----------------===//

#include "weft/CPU/Late/Passes.h"
#include "weft/Transforms/Building.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace weft;

static bool isIndex(const ExtractElementInst &Lane) {
  auto *Ty = cast<FixedVectorType>(Lane.getVectorOperandType());
  auto *Position = dyn_cast<ConstantInt>(Lane.getIndexOperand());
  return Position && Position->getValue().ult(Ty->getNumElements()) &&
         Ty->isIntOrIntVectorTy() &&
         is_contained({8u, 16u, 32u}, Ty->getScalarSizeInBits()) &&
         Ty->getPrimitiveSizeInBits() % 128 == 0 &&
         all_of(Lane.users(), IsaPred<ZExtInst, SExtInst, GetElementPtrInst>);
}

/// \p Lanes are of one vector, and in the order of their block.
static void extractInWords(ArrayRef<ExtractElementInst *> Lanes) {
  IRBuilder<> B(Lanes.front());
  Value *Vector = B.CreateFreeze(Lanes.front()->getVectorOperand());
  unsigned Bits = Vector->getType()->getScalarSizeInBits();
  unsigned Count = Vector->getType()->getPrimitiveSizeInBits() / 64;
  // Where LLVM 22's x86 back end knows that a word's low half has leading
  // zeros, it may take the whole word for that half.
  Value *Words = createOpaque(
      B, B.CreateBitCast(Vector, FixedVectorType::get(B.getInt64Ty(), Count)));
  for (ExtractElementInst *Lane : Lanes) {
    B.SetInsertPoint(Lane);
    uint64_t First =
        Bits * cast<ConstantInt>(Lane->getIndexOperand())->getZExtValue();
    Value *Word = B.CreateExtractElement(Words, First / 64);
    Lane->replaceAllUsesWith(
        B.CreateTrunc(B.CreateLShr(Word, First % 64), Lane->getType()));
    Lane->eraseFromParent();
  }
}

void weft::extractIndicesInWords(Function &Entry) {
  for (BasicBlock &BB : Entry) {
    MapVector<Value *, SmallVector<ExtractElementInst *>> ByVector;
    for (Instruction &I : BB)
      if (auto *Lane = dyn_cast<ExtractElementInst>(&I); Lane && isIndex(*Lane))
        ByVector[Lane->getVectorOperand()].push_back(Lane);
    for (auto &Lanes : make_second_range(ByVector))
      if (Lanes.size() >= 4)
        extractInWords(Lanes);
  }
}
