//===- Objects.cpp - Which memory a pointer points into -------------------===//

#include "weft/Analysis/Objects.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace weft;

static constexpr uint64_t SmallObjectBytes = 1 << 30;

static SmallVector<const Value *, 4> getObjects(Value *Ptr) {
  SmallVector<const Value *, 4> Objects;
  getUnderlyingObjects(Ptr, Objects, /*LI=*/nullptr, /*MaxLookup=*/0);
  return Objects;
}

Value *weft::getObject(Value *Ptr) {
  SmallVector<const Value *, 4> Objects = getObjects(Ptr);
  if (Objects.size() != 1)
    return nullptr;
  auto *Object = const_cast<Value *>(Objects.front());
  if (auto *Arg = dyn_cast<Argument>(Object))
    return getParamKind(*Arg) != WEFT_PARAM_VALUE || Arg->hasByValAttr()
               ? Arg
               : nullptr;
  return isa<AllocaInst, GlobalVariable>(Object) ? Object : nullptr;
}

bool weft::pointsIntoGroup(Value *Ptr) {
  return all_of(getObjects(Ptr), [](const Value *Object) {
    if (const auto *Arg = dyn_cast<Argument>(Object))
      return getParamKind(*Arg) == WEFT_PARAM_LOCAL;
    return isa<AllocaInst>(Object) || isLocalVariable(Object);
  });
}

bool weft::isSmallObject(const Value &Object, const Variant &Assumed) {
  if (const auto *GV = dyn_cast<GlobalVariable>(&Object))
    return GV->getValueType()->isSized() &&
           GV->getDataLayout().getTypeAllocSize(GV->getValueType()) <=
               SmallObjectBytes;
  if (const auto *Arg = dyn_cast<Argument>(&Object))
    return Assumed.has(WEFT_FACT_SMALL_BUFFERS) || Arg->hasByValAttr() ||
           getParamKind(*Arg) == WEFT_PARAM_LOCAL;
  return false;
}
