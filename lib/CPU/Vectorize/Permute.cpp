//===- Permute.cpp - Shuffles whose pattern is known only at run time -----===//
//
// LLVM IR has no such operation. The code generator recognizes one in a chain
// of extracts and inserts, but only for a single register, and not once the
// optimizer has hoisted a part of the chain. So x86 gets its own instruction.
//
//===----------------------------------------------------------------------===//

#include "Permute.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicsX86.h"

using namespace llvm;
using namespace weft;

static Value *permuteByLane(VectorBuilder &B, Value *Source, Value *From,
                            unsigned Width) {
  Value *Result = PoisonValue::get(Source->getType());
  for (unsigned Lane : seq(Width))
    Result = B.CreateInsertElement(
        Result,
        B.CreateExtractElement(Source, B.CreateExtractElement(From, Lane)),
        Lane);
  return Result;
}

static unsigned getLanes(const Value *V) {
  return cast<FixedVectorType>(V->getType())->getNumElements();
}

/// How many of \p Width lanes one instruction permutes.
static unsigned getNativeWords(VectorBuilder &B, unsigned Width) {
  return std::min(Width, B.Unit.PermuteWords);
}

/// The register that starts at lane \p First of \p V, padded with zeros.
static Value *getRegister(VectorBuilder &B, Value *V, unsigned First,
                          unsigned Native) {
  return B.CreateShuffleVector(
      V, Constant::getNullValue(V->getType()),
      map_to_vector(seq(Native), [&](unsigned Lane) -> int {
        return std::min(First + Lane, getLanes(V));
      }));
}

static Value *lookUpRegister(VectorBuilder &B, Value *Words, Value *Indices) {
  unsigned Native = getLanes(Indices), Count = getLanes(Words);
  Value *Result = nullptr;
  for (unsigned First = 0; First < Count;) {
    Value *Low = getRegister(B, Words, First, Native), *Moved;
    Value *Start = ConstantInt::get(Indices->getType(), First);
    First += Native;
    if (Native == 16 && First < Count) {
      Moved = B.CreateIntrinsic(
          Intrinsic::x86_avx512_vpermi2var_d_512,
          {Low, Indices, getRegister(B, Words, First, Native)});
      First += Native;
    } else {
      Moved =
          B.CreateIntrinsic(Native == 16 ? Intrinsic::x86_avx512_permvar_si_512
                                         : Intrinsic::x86_avx2_permd,
                            {Low, Indices});
    }
    Result =
        Result ? B.CreateSelect(B.CreateICmpSLT(Indices, Start), Result, Moved)
               : Moved;
  }
  return Result;
}

Value *weft::createLookup(VectorBuilder &B, Value *Words, Value *From) {
  unsigned Width = getLanes(From), Native = getNativeWords(B, Width);
  SmallVector<Value *> Registers;
  for (unsigned First = 0; First < Width; First += Native)
    Registers.push_back(
        lookUpRegister(B, Words, getRegister(B, From, First, Native)));
  return Width == Native ? Registers[0] : concatenateVectors(B, Registers);
}

Value *weft::createPermute(VectorBuilder &B, Value *Source, Value *From) {
  auto *Ty = cast<FixedVectorType>(Source->getType());
  unsigned Width = Ty->getNumElements(), Bits = Ty->getScalarSizeInBits();
  unsigned Native = getNativeWords(B, Width);
  // The work grows with the square of the registers.
  if (Native < 8 || Width > 4 * Native || Ty->isPtrOrPtrVectorTy())
    return permuteByLane(B, Source, From, Width);

  Type *IntegerTy = VectorType::getInteger(Ty);
  Value *Integers = B.CreateBitCast(B.CreateFreeze(Source), IntegerTy);
  Value *Result = nullptr;
  for (unsigned Low = 0; Low < Bits; Low += 32) {
    Value *Words = B.CreateSExtOrTrunc(
        Low ? B.CreateLShr(Integers, Low) : Integers, From->getType());
    Value *Moved = B.CreateZExtOrTrunc(createLookup(B, Words, From), IntegerTy);
    Result = Low ? B.CreateOr(B.CreateShl(Moved, Low), Result) : Moved;
  }
  return B.CreateBitCast(Result, Ty);
}
