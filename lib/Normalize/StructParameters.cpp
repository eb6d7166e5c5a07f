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

/// The alignment that \p U relies on, if it only reads through the pointer.
static MaybeAlign getReadAlignment(const Use &U) {
  if (auto *Load = dyn_cast<LoadInst>(U.getUser()))
    return Load->getAlign();
  auto *Call = dyn_cast<CallBase>(U.getUser());
  if (!Call || !Call->isArgOperand(&U))
    return std::nullopt;
  unsigned Index = Call->getArgOperandNo(&U);
  if (Call->isByValArgument(Index) || Call->isLifetimeStartOrEnd() ||
      (isa<MemTransferInst>(Call) && Index == 1))
    return Call->getParamAlign(Index).valueOrOne();
  return std::nullopt;
}

/// Whether each use of \p Object but \p Except would work on read-only memory
/// with the \p Available alignment.
static bool isOnlyRead(Value &Object, Align Available,
                       const User *Except = nullptr) {
  SmallSetVector<Value *, 16> Pointers;
  Pointers.insert(&Object);
  for (size_t Next = 0; Next != Pointers.size(); ++Next)
    for (Use &U : Pointers[Next]->uses()) {
      if (isa<GetElementPtrInst, PHINode, SelectInst>(U.getUser()))
        Pointers.insert(U.getUser());
      else if (MaybeAlign Needed = getReadAlignment(U);
               U.getUser() != Except && (!Needed || *Needed > Available))
        return false;
    }
  return true;
}

/// Finds a variable that never holds anything but a copy of \p Param, as
/// inlining leaves for a struct that is passed on by value.
static MemCpyInst *findNeedlessCopy(Argument &Param, uint64_t Size) {
  for (User *U : Param.users()) {
    auto *Copy = dyn_cast<MemCpyInst>(U);
    auto *Alloca = Copy ? dyn_cast<AllocaInst>(Copy->getRawDest()) : nullptr;
    if (Alloca && !Copy->isVolatile() &&
        Alloca->getAllocationSize(Alloca->getDataLayout()) ==
            TypeSize::getFixed(Size) &&
        isOnlyRead(*Alloca, Param.getParamAlign().valueOrOne(), Copy))
      return Copy;
  }
  return nullptr;
}

static void removeCopy(MemCpyInst &Copy) {
  auto *Alloca = cast<AllocaInst>(Copy.getRawDest());
  Value *Param = Copy.getRawSource();
  Copy.eraseFromParent();
  for (User *U : make_early_inc_range(Alloca->users()))
    if (auto *Lifetime = dyn_cast<LifetimeIntrinsic>(U))
      Lifetime->eraseFromParent();
  Alloca->replaceAllUsesWith(Param);
  Alloca->eraseFromParent();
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

  if (!isOnlyRead(Param, InBlock)) {
    IRBuilder<> B(&Kernel.getEntryBlock(), Kernel.getEntryBlock().begin());
    AllocaInst *Alloca = B.CreateAlloca(Ty, nullptr, Param.getName() + ".copy");
    Alloca->setAlignment(Needed);
    Param.replaceAllUsesWith(Alloca);
    B.SetInsertPointPastAllocas(&Kernel);
    B.CreateMemCpy(Alloca, Needed, &Param, InBlock, Size);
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
