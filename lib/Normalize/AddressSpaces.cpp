//===- AddressSpaces.cpp - Moves every pointer into address space 0 -------===//
//
// Functions and variables whose own type changes are made anew. Instructions
// are retyped where they stand.
//
//===----------------------------------------------------------------------===//

#include "weft/Normalize/Stages.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace {

class Flattener final : ValueMapTypeRemapper, ValueMaterializer {
public:
  void run(Module &M);

private:
  Type *remapType(Type *Ty) override;
  Value *materialize(Value *V) override;
  Type *flatten(Type *Ty);
  ValueMapper createMapper() {
    return {Map, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, this, this};
  }
  void replaceVariable(GlobalVariable &Old);
  void replaceFunction(Function &Old);
  void retypeBody(Function &F);

  DenseMap<Type *, Type *> Types;
  ValueToValueMapTy Map;
  SmallVector<GlobalValue *> Replaced;
};

} // namespace

Type *Flattener::flatten(Type *Ty) {
  // SPIR's events and samplers are pointers on every other target.
  if (Ty->isPointerTy() ||
      (Ty->isTargetExtTy() && Ty->getTargetExtName().starts_with("spirv.")))
    return PointerType::get(Ty->getContext(), 0);
  auto Parts = map_to_vector(Ty->subtypes(),
                             [&](Type *Part) { return remapType(Part); });
  if (equal(Parts, Ty->subtypes()))
    return Ty;
  if (auto *Function = dyn_cast<FunctionType>(Ty))
    return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(),
                             Function->isVarArg());
  if (auto *Struct = dyn_cast<StructType>(Ty))
    return StructType::get(Ty->getContext(), Parts, Struct->isPacked());
  if (Ty->isArrayTy())
    return ArrayType::get(Parts[0], Ty->getArrayNumElements());
  return Ty->isVectorTy() ? Ty->getWithNewType(Parts[0]) : Ty;
}

Type *Flattener::remapType(Type *Ty) {
  if (Type *Known = Types.lookup(Ty))
    return Known;
  Type *Flat = flatten(Ty);
  return Types[Ty] = Flat;
}

Value *Flattener::materialize(Value *V) {
  if (isa<ConstantExpr>(V) && isa<AddrSpaceCastOperator>(V))
    return createMapper().mapValue(*cast<ConstantExpr>(V)->getOperand(0));
  return nullptr;
}

void Flattener::replaceVariable(GlobalVariable &Old) {
  Type *Ty = remapType(Old.getValueType());
  if (Ty == Old.getValueType() && Old.getAddressSpace() == 0)
    return;
  auto *New = new GlobalVariable(*Old.getParent(), Ty, Old.isConstant(),
                                 Old.getLinkage(), nullptr, "", &Old,
                                 GlobalValue::NotThreadLocal, 0);
  New->copyAttributesFrom(&Old);
  New->copyMetadata(&Old, 0);
  New->setComdat(Old.getComdat());
  New->takeName(&Old);
  Map[&Old] = New;
  Replaced.push_back(&Old);
}

void Flattener::replaceFunction(Function &Old) {
  auto *Ty = cast<FunctionType>(remapType(Old.getFunctionType()));
  if (Ty == Old.getFunctionType())
    return;
  Function *New = Function::Create(Ty, Old.getLinkage(), 0);
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  // Otherwise an intrinsic would not know that it is one.
  New->updateAfterNameChange();
  New->splice(New->begin(), &Old);
  for (auto [OldArg, NewArg] : zip(Old.args(), New->args())) {
    NewArg.takeName(&OldArg);
    OldArg.mutateType(NewArg.getType());
    OldArg.replaceAllUsesWith(&NewArg);
  }
  Map[&Old] = New;
  Replaced.push_back(&Old);
}

void Flattener::retypeBody(Function &F) {
  AttributeList Attrs = F.getAttributes();
  for (Argument &Arg : F.args())
    for (Attribute Attr : Attrs.getParamAttrs(Arg.getArgNo()))
      if (Attr.isTypeAttribute())
        Arg.addAttr(Attribute::get(F.getContext(), Attr.getKindAsEnum(),
                                   remapType(Attr.getValueAsType())));

  ValueMapper Mapper = createMapper();
  SmallVector<Instruction *> Casts;
  for (Instruction &I : instructions(F)) {
    Mapper.remapInstruction(I);
    Mapper.remapDbgRecordRange(F.getParent(), I.getDbgRecordRange());
    if (isa<AddrSpaceCastInst>(I))
      Casts.push_back(&I);
  }
  for (Instruction *Cast : Casts) {
    Cast->replaceAllUsesWith(Cast->getOperand(0));
    Cast->eraseFromParent();
  }
}

void Flattener::run(Module &M) {
  for (GlobalVariable &GV : M.globals())
    replaceVariable(GV);
  for (Function &F : M)
    replaceFunction(F);

  // A new variable precedes its old one, so none is initialized twice.
  ValueMapper Mapper = createMapper();
  for (GlobalVariable &GV : M.globals())
    if (GV.hasInitializer())
      cast<GlobalVariable>(Mapper.mapValue(GV))
          ->setInitializer(Mapper.mapConstant(*GV.getInitializer()));
  for (Function &F : M)
    retypeBody(F);

  Map.clear();
  for (GlobalValue *Old : Replaced)
    Old->dropAllReferences();
  for (GlobalValue *Old : Replaced) {
    Old->removeDeadConstantUsers();
    Old->eraseFromParent();
  }

  // The name of an intrinsic spells out its address spaces.
  for (Function &F : make_early_inc_range(M))
    if (std::optional<Function *> New =
            Intrinsic::remangleIntrinsicFunction(&F)) {
      F.replaceAllUsesWith(*New);
      F.eraseFromParent();
    }
}

void weft::flattenAddressSpaces(Module &M) { Flattener().run(M); }
