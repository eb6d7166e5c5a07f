//===- Results.cpp - Results that keep their bits -------------------------===//
//
// x86-64 has two registers for floating-point results. LLVM returns the next
// two members of a `{float, float, float}`, or of a vector that it has split,
// on the x87 stack, which turns a signaling NaN into a quiet one. Programs keep
// integers in such members, so functions return the bits as integers.
//
//===----------------------------------------------------------------------===//

#include "weft/CPU/Prepare/Passes.h"
#include "weft/Transforms/Retype.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

static Type *getBitsType(Type *Ty) {
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    auto Members = map_to_vector(Struct->elements(), getBitsType);
    return equal(Members, Struct->elements())
               ? Ty
               : StructType::get(Ty->getContext(), Members);
  }
  if (Ty->isArrayTy())
    return ArrayType::get(getBitsType(Ty->getArrayElementType()),
                          Ty->getArrayNumElements());
  if (!Ty->isFPOrFPVectorTy())
    return Ty;
  return Ty->getWithNewType(
      Type::getIntNTy(Ty->getContext(), Ty->getScalarSizeInBits()));
}

/// What replaces \p Ty, or null if it can stay.
static FunctionType *getSafeType(FunctionType *Ty) {
  Type *Result = Ty->getReturnType(), *Bits = getBitsType(Result);
  if (Result->isFloatingPointTy() || Bits == Result)
    return nullptr;
  return FunctionType::get(Bits, Ty->params(), Ty->isVarArg());
}

void weft::returnFloatsAsBits(Module &M, const Lowering &With) {
  if (!With.Machine.getTargetTriple().isX86())
    return;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<CallInst>(&I);
      FunctionType *Ty = Call ? getSafeType(Call->getFunctionType()) : nullptr;
      if (!Ty || Call->getIntrinsicID())
        continue;
      CallInst *New = copyCall(*Call, Ty);
      Call->replaceAllUsesWith(
          IRBuilder<>(Call).CreateAggregateCast(New, Call->getType()));
      Call->eraseFromParent();
    }

  for (Function &F : make_early_inc_range(M)) {
    FunctionType *Ty = getSafeType(F.getFunctionType());
    if (!Ty || F.isIntrinsic())
      continue;
    for (BasicBlock &BB : *retype(F, Ty))
      if (auto *Return = dyn_cast<ReturnInst>(BB.getTerminator()))
        Return->setOperand(0, IRBuilder<>(Return).CreateAggregateCast(
                                  Return->getOperand(0), Ty->getReturnType()));
  }
}
