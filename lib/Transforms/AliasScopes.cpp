//===- AliasScopes.cpp - Which accesses cannot overlap --------------------===//

#include "weft/Transforms/AliasScopes.h"
#include "weft/Analysis/Objects.h"
#include "weft/IR/Kernel.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace weft;

/// Objects past this many share a scope, which bounds the metadata.
static constexpr unsigned MaxScopes = 48;

/// What stands for all the objects that \p Object may overlap: itself if there
/// are no others, or else the kernel.
static const Value *getClass(const Value &Object, const Function &Kernel,
                             bool DisjointBuffers) {
  if (const auto *Arg = dyn_cast<Argument>(&Object))
    return DisjointBuffers || Arg->hasNoAliasAttr() || Arg->hasByValAttr() ||
                   getParamKind(*Arg) == WEFT_PARAM_LOCAL
               ? &Object
               : &Kernel;
  if (isDynamicLocalVariable(&Object))
    return &Kernel;
  if (isa<AllocaInst>(Object) || isLocalVariable(&Object))
    return &Object;
  // The host can pass the address of any other variable as a buffer.
  return nullptr;
}

void weft::dropSourceAliasHints(Function &Kernel) {
  for (Instruction &I : make_early_inc_range(instructions(Kernel))) {
    for (unsigned Kind :
         {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias,
          LLVMContext::MD_tbaa, LLVMContext::MD_tbaa_struct,
          LLVMContext::MD_access_group, LLVMContext::MD_invariant_group,
          LLVMContext::MD_mem_parallel_loop_access})
      I.setMetadata(Kind, nullptr);
    if (isa<NoAliasScopeDeclInst>(I))
      I.eraseFromParent();
  }
}

void weft::addAliasScopes(Function &Kernel, bool DisjointBuffers) {
  MapVector<const Value *, SmallVector<Instruction *>> Classes;
  for (Instruction &I : instructions(Kernel)) {
    Value *Ptr = getLoadStorePointerOperand(&I);
    if (auto *RMW = dyn_cast<AtomicRMWInst>(&I))
      Ptr = RMW->getPointerOperand();
    Value *Object = Ptr ? getObject(Ptr) : nullptr;
    const Value *Class =
        Object ? getClass(*Object, Kernel, DisjointBuffers) : nullptr;
    // An ordered access also orders those to other objects.
    if (Class && !I.isVolatile() && (!I.isAtomic() || pointsIntoGroup(Ptr)) &&
        (Classes.size() < MaxScopes || Classes.contains(Class)))
      Classes[Class].push_back(&I);
  }
  if (Classes.size() < 2)
    return;

  LLVMContext &Context = Kernel.getContext();
  MDBuilder Builder(Context);
  MDNode *Domain = Builder.createAnonymousAliasScopeDomain(Kernel.getName());
  SmallVector<Metadata *> Scopes;
  for (const Value *Class : make_first_range(Classes))
    Scopes.push_back(
        Builder.createAnonymousAliasScope(Domain, Class->getName()));
  for (auto [Index, Accesses] : enumerate(make_second_range(Classes))) {
    SmallVector<Metadata *> Others = Scopes;
    Others.erase(Others.begin() + Index);
    MDNode *Own = MDNode::get(Context, Scopes[Index]);
    MDNode *Foreign = MDNode::get(Context, Others);
    for (Instruction *I : Accesses) {
      I->setMetadata(LLVMContext::MD_alias_scope, Own);
      I->setMetadata(LLVMContext::MD_noalias, Foreign);
    }
  }
}

void weft::dropNoAliasParameters(Function &Kernel) {
  for (Argument &Arg : Kernel.args())
    Arg.removeAttr(Attribute::NoAlias);
}
