//===- Conversions.cpp - Casts to integers as a GPU does them -------------===//
//
// To LLVM, a number out of an integer's range has no value as that integer. A
// GPU gives the nearest one, and programs rely on that:
//
//   pixel = min(max((int)x, 0), 255);
//
// nvcc makes a `char` or a `short` from the low bits of a 32-bit result, so
// `(unsigned char)300.0f` is 44, and `(unsigned char)-1.0f` is 0.
//
//===----------------------------------------------------------------------===//

#include "weft/Normalize/Stages.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace weft;

/// Calls the function of libdevice, such as `__nv_float2uint_rz`.
static Value *convert(IRBuilderBase &B, Value *X, Type *To, bool IsSigned) {
  if (auto *Vector = dyn_cast<FixedVectorType>(To)) {
    Value *Result = PoisonValue::get(To);
    for (unsigned I : seq(Vector->getNumElements()))
      Result = B.CreateInsertElement(Result,
                                     convert(B, B.CreateExtractElement(X, I),
                                             To->getScalarType(), IsSigned),
                                     I);
    return Result;
  }
  if (X->getType()->is16bitFPTy())
    X = B.CreateFPExt(X, B.getFloatTy());
  bool IsLong = To->getIntegerBitWidth() > 32;
  std::string Name = formatv("__nv_{0}2{1}{2}_rz",
                             X->getType()->isFloatTy() ? "float" : "double",
                             IsSigned ? "" : "u", IsLong ? "ll" : "int");
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Name, B.getIntNTy(IsLong ? 64 : 32), X->getType());
  return B.CreateTrunc(B.CreateCall(Callee, X), To);
}

void weft::defineConversions(Module &M) {
  if (!M.getTargetTriple().isNVPTX() ||
      M.getNamedMetadata("opencl.ocl.version"))
    return;
  // Weft has Clang, which alone sets this flag, spell casts as the intrinsics.
  bool IsCUDA = M.getModuleFlag("nvvm-reflect-ftz");
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<IntrinsicInst>(&I);
      Intrinsic::ID ID =
          Call && IsCUDA ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
      bool IsSigned = isa<FPToSIInst>(I) || ID == Intrinsic::fptosi_sat;
      if (!IsSigned && !isa<FPToUIInst>(I) && ID != Intrinsic::fptoui_sat)
        continue;
      Value *X = I.getOperand(0);
      if (I.getType()->getScalarSizeInBits() > 64 ||
          X->getType()->getScalarSizeInBits() > 64)
        continue;
      IRBuilder<> B(&I);
      I.replaceAllUsesWith(convert(B, X, I.getType(), IsSigned));
      I.eraseFromParent();
    }
}
