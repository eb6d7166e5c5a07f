//===- Addresses.cpp - PTX's state spaces and scopes ----------------------===//

#include "Addresses.h"
#include "weft/IR/Kernel.h"
#include "weft/IR/Scopes.h"

using namespace llvm;
using namespace weft;
using namespace weft::ptx;

StringRef ptx::takeSpace(Emitter &E) {
  // Each block is a cluster of its own.
  return E
      .takeAny({"shared", "shared::cta", "shared::cluster", "global", "const",
                "local"})
      .split("::")
      .first;
}

SyncScope::ID ptx::takeScope(Emitter &E) {
  StringRef Scope = E.takeAny({"cta", "cluster", "gpu", "sys"});
  if (Scope == "sys")
    return SyncScope::System;
  return Scope == "cta" ? getGroupScope(E.B.getContext())
                        : getDeviceScope(E.B.getContext());
}

void ptx::dropCacheAdvice(Emitter &E, unsigned N) {
  if (E.take("L2::cache_hint"))
    E.getOperand(N);
  E.dropModifiers("L1::");
  E.dropModifiers("L2::");
}

/// A shared variable without a size. All others are within 2 GiB of it.
static GlobalVariable *getSharedOrigin(Module &M) {
  static constexpr StringLiteral Name = "ptx.shared";
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return Known;
  auto *Origin =
      new GlobalVariable(M, ArrayType::get(Type::getInt8Ty(M.getContext()), 0),
                         false, GlobalValue::ExternalLinkage, nullptr, Name);
  makeLocalVariable(*Origin);
  return Origin;
}

Value *ptx::createPointer(Emitter &E, Value *Address, StringRef Space) {
  IRBuilderBase &B = E.B;
  if (Address->getType()->isPointerTy())
    return Address;
  if (Space != "shared") {
    if (Address->getType()->getPrimitiveSizeInBits() != 64)
      E.refuse();
    return convertBits(B, Address, B.getPtrTy());
  }
  // Not an offset from the variable itself, which may not leave it.
  Value *Origin = B.Insert(new PtrToIntInst(
      getSharedOrigin(*B.GetInsertBlock()->getModule()), B.getInt64Ty()));
  Value *Low = convertBits(B, Address, B.getInt32Ty());
  Value *Distance = B.CreateSub(Low, B.CreateTrunc(Origin, B.getInt32Ty()));
  return B.CreateIntToPtr(
      B.CreateAdd(Origin, B.CreateSExt(Distance, B.getInt64Ty())),
      B.getPtrTy());
}

Value *ptx::readAddress(Emitter &E, unsigned N, StringRef Space) {
  const Operand &Address = E.getOperand(N);
  if (Address.Kind != Operand::Form::Address || Address.Name.empty())
    E.refuse();
  Value *Base = E.readAsIs({Operand::Form::Name, Address.Name});
  return E.B.CreatePtrAdd(createPointer(E, Base, Space),
                          E.B.getInt64(Address.Bits));
}
