//===- InlinePTX.cpp - Instructions that LLVM would not select ------------===//

#include "InlinePTX.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

Value *weft::createInlinePTX(IRBuilderBase &B, const Twine &Text,
                             ArrayRef<Value *> Operands, bool TouchesMemory) {
  auto GetRegisterClass = [&](Type *Ty) {
    uint64_t Bits = B.GetInsertBlock()->getDataLayout().getTypeSizeInBits(Ty);
    return Bits == 16 ? 'h' : Bits == 32 ? 'r' : 'l';
  };
  auto Types = map_to_vector(Operands, [](Value *V) { return V->getType(); });
  std::string Constraints = {'=', GetRegisterClass(Types.back())};
  for (Type *Ty : Types)
    Constraints += {',', GetRegisterClass(Ty)};
  if (TouchesMemory)
    Constraints += ",~{memory}";
  auto *Ty = FunctionType::get(Types.back(), Types, /*isVarArg=*/false);
  CallInst *Call = B.CreateCall(
      InlineAsm::get(Ty, Text.str(), Constraints, TouchesMemory), Operands);
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  if (!TouchesMemory)
    Call->setDoesNotAccessMemory();
  return Call;
}
