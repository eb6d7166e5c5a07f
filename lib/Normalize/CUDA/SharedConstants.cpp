//===- SharedConstants.cpp - Constants that hold shared addresses ---------===//
//
// To Clang the address of a shared variable is a constant, so it initializes
// `float *buffers[] = {even, odd}` by copying from a constant table. Here each
// block has its variables somewhere else, and the table has to be built.
//
//===----------------------------------------------------------------------===//

#include "weft/IR/Kernel.h"
#include "weft/Normalize/Stages.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace weft;

static void storeParts(IRBuilderBase &B, Constant *Whole, Value *Address) {
  Type *Ty = Whole->getType();
  if (!isa<ConstantArray, ConstantStruct>(Whole)) {
    B.CreateAlignedStore(Whole, Address, Align(1));
    return;
  }
  for (unsigned Index : seq(Whole->getNumOperands()))
    storeParts(B, Whole->getAggregateElement(Index),
               B.CreateConstInBoundsGEP2_32(Ty, Address, 0, Index));
}

static void buildWhereUsed(GlobalVariable &Table) {
  convertUsersOfConstantsToInstructions(&Table);
  DenseMap<Function *, AllocaInst *> Copies;
  for (Use &U : make_early_inc_range(Table.uses())) {
    auto *I = dyn_cast<Instruction>(U.getUser());
    if (!I)
      continue;
    AllocaInst *&Copy = Copies[I->getFunction()];
    if (!Copy) {
      IRBuilder<> B(Table.getContext());
      B.SetInsertPointPastAllocas(I->getFunction());
      Copy = B.CreateAlloca(Table.getValueType());
      Copy->setAlignment(Table.getDataLayout().getPreferredAlign(&Table));
      storeParts(B, Table.getInitializer(), Copy);
    }
    U = Copy;
  }
  if (Table.use_empty())
    Table.eraseFromParent();
}

void weft::buildSharedTables(Module &M) {
  SmallSetVector<Constant *, 8> Holders;
  for (GlobalVariable &GV : M.globals())
    if (isLocalVariable(&GV))
      Holders.insert(&GV);
  SmallSetVector<GlobalVariable *, 4> Tables;
  for (unsigned Next = 0; Next != Holders.size(); ++Next)
    for (User *U : Holders[Next]->users())
      if (auto *Table = dyn_cast<GlobalVariable>(U)) {
        if (Table->isConstant() && Table->hasLocalLinkage())
          Tables.insert(Table);
      } else if (auto *Around = dyn_cast<Constant>(U)) {
        Holders.insert(Around);
      }
  for (GlobalVariable *Table : Tables)
    buildWhereUsed(*Table);
}
