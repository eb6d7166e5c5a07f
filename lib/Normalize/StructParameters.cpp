//===- StructParameters.cpp - Struct parameters that are only read --------===//
//
// All items of a launch share one argument block. A copy per item is needed
// only if the item changes the struct, and is costly: every load from a copy
// may differ between lanes, whereas loads from the block are uniform.
//
//===----------------------------------------------------------------------===//

#include "weft/IR/Kernel.h"
#include "weft/Normalize/Stages.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

/// Whether nothing but \p Except may write to the object at \p Address.
static bool isOnlyRead(Value &Address, const User *Except = nullptr) {
  SmallSetVector<Value *, 16> Pointers;
  Pointers.insert(&Address);
  for (size_t Next = 0; Next != Pointers.size(); ++Next)
    for (Use &U : Pointers[Next]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst>(I)) {
        Pointers.insert(I);
        continue;
      }
      if (I == Except || isa<LoadInst, LifetimeIntrinsic>(I))
        continue;
      auto *Call = dyn_cast<CallBase>(I);
      if (!Call || !Call->isArgOperand(&U))
        return false;
      unsigned Index = Call->getArgOperandNo(&U);
      if (!Call->onlyReadsMemory(Index) || !Call->doesNotCapture(Index))
        return false;
    }
  return true;
}

/// Finds a variable that never holds anything but a copy of \p Param, as
/// inlining leaves for a struct that is passed on by value.
static MemCpyInst *findNeedlessCopy(Argument &Param, uint64_t Size) {
  for (User *U : Param.users()) {
    auto *Copy = dyn_cast<MemCpyInst>(U);
    auto *Slot = Copy ? dyn_cast<AllocaInst>(Copy->getRawDest()) : nullptr;
    if (Slot && !Copy->isVolatile() &&
        Slot->getAllocationSize(Slot->getDataLayout()) ==
            TypeSize::getFixed(Size) &&
        Slot->getAlign() <= Param.getParamAlign().valueOrOne() &&
        isOnlyRead(*Slot, Copy))
      return Copy;
  }
  return nullptr;
}

static void removeCopy(MemCpyInst &Copy) {
  auto *Slot = cast<AllocaInst>(Copy.getRawDest());
  Value *Param = Copy.getRawSource();
  Copy.eraseFromParent();
  for (User *U : make_early_inc_range(Slot->users()))
    if (auto *Lifetime = dyn_cast<LifetimeIntrinsic>(U))
      Lifetime->eraseFromParent();
  Slot->replaceAllUsesWith(Param);
  Slot->eraseFromParent();
}

static void share(Argument &Param) {
  Function &Kernel = *Param.getParent();
  const DataLayout &DL = Kernel.getDataLayout();
  Type *Ty = Param.getParamByValType();
  uint64_t Size = DL.getTypeAllocSize(Ty);
  Align Needed = DL.getValueOrABITypeAlignment(Param.getParamAlign(), Ty);
  Align InBlock = commonAlignment(Align(16), Size);
  Param.removeAttr(Attribute::Alignment);
  Param.addAttr(Attribute::getWithAlignment(Kernel.getContext(), InBlock));

  if (Needed > InBlock || !isOnlyRead(Param)) {
    IRBuilder<> B(&Kernel.getEntryBlock(), Kernel.getEntryBlock().begin());
    AllocaInst *Slot = B.CreateAlloca(Ty, nullptr, Param.getName() + ".copy");
    Slot->setAlignment(Needed);
    Param.replaceAllUsesWith(Slot);
    B.SetInsertPointPastAllocas(&Kernel);
    B.CreateMemCpy(Slot, Needed, &Param, InBlock, Size);
    for (Attribute::AttrKind Kind :
         {Attribute::WriteOnly, Attribute::Initializes})
      Param.removeAttr(Kind);
  }
  while (MemCpyInst *Copy = findNeedlessCopy(Param, Size))
    removeCopy(*Copy);
}

void weft::shareStructParameters(Module &M) {
  for (Function *Kernel : getKernels(M))
    for (Argument &Param : Kernel->args())
      if (Param.hasByValAttr())
        share(Param);
}
