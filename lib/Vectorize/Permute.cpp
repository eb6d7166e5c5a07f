//===- Permute.cpp - Shuffles whose pattern is known only at run time -----===//
//
// LLVM IR has no such operation. The code generator recognizes one in a chain
// of extracts and inserts, but only for a single register, and not once the
// optimizer has hoisted a part of the chain. So x86 gets its own instruction.
//
//===----------------------------------------------------------------------===//

#include "Permute.h"
#include "weft/Vectorize/Vectorize.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicsX86.h"

using namespace llvm;

static Value *permuteByLane(IRBuilderBase &B, Value *Source, Value *From,
                            unsigned Width) {
  Value *Result = PoisonValue::get(Source->getType());
  for (unsigned Lane : seq(Width))
    Result = B.CreateInsertElement(
        Result,
        B.CreateExtractElement(Source, B.CreateExtractElement(From, Lane)),
        Lane);
  return Result;
}

static Value *permuteWords(IRBuilderBase &B, Value *Source, Value *From,
                           unsigned Width, unsigned Native) {
  Intrinsic::ID ID = Native == 16 ? Intrinsic::x86_avx512_permvar_si_512
                                  : Intrinsic::x86_avx2_permd;
  auto GetRegister = [&](Value *V, unsigned First) {
    return B.CreateShuffleVector(V, createSequentialMask(First, Native, 0));
  };
  SmallVector<Value *> Registers;
  for (unsigned To = 0; To < Width; To += Native) {
    Value *Indices = GetRegister(From, To), *Result = nullptr;
    for (unsigned First = 0; First < Width; First += Native) {
      Value *Moved =
          B.CreateIntrinsic(ID, {}, {GetRegister(Source, First), Indices});
      Value *Start = ConstantInt::get(Indices->getType(), First);
      Result = Result ? B.CreateSelect(B.CreateICmpUGE(Indices, Start), Moved,
                                       Result)
                      : Moved;
    }
    Registers.push_back(Result);
  }
  return Width == Native ? Registers[0] : concatenateVectors(B, Registers);
}

Value *weft::createPermute(IRBuilderBase &B, Value *Source, Value *From) {
  auto *Ty = cast<FixedVectorType>(Source->getType());
  unsigned Width = Ty->getNumElements(), Bits = Ty->getScalarSizeInBits();
  unsigned Native = std::min<unsigned>(
      Width, B.GetInsertBlock()->getParent()->getFnAttributeAsParsedInteger(
                 X86PermuteWords));
  // The work grows with the square of the registers.
  if (Native < 8 || Width > 4 * Native || Ty->isPtrOrPtrVectorTy())
    return permuteByLane(B, Source, From, Width);

  Type *IntegerTy = VectorType::getInteger(Ty);
  Value *Integers = B.CreateBitCast(B.CreateFreeze(Source), IntegerTy);
  Value *Result = nullptr;
  for (unsigned Low = 0; Low < Bits; Low += 32) {
    Value *Words = B.CreateSExtOrTrunc(
        Low ? B.CreateLShr(Integers, Low) : Integers, From->getType());
    Value *Moved = B.CreateZExtOrTrunc(
        permuteWords(B, Words, From, Width, Native), IntegerTy);
    Result = Low ? B.CreateOr(B.CreateShl(Moved, Low), Result) : Moved;
  }
  return B.CreateBitCast(Result, Ty);
}
