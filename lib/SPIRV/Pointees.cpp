//===- Pointees.cpp - What a pointer without a type is used for -----------===//
//
// Clang declares most of a kernel's pointers as pointers to bytes. No code
// depends on what is found here, but `weft run` makes its buffers of that type.
//
//===----------------------------------------------------------------------===//

#include "Pointees.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

/// Enough to follow a pointer through any ordinary kernel.
static constexpr size_t MaxVisits = 1024;

Type *weft::spirv::inferPointee(const Argument &Pointer) {
  SmallSetVector<const Value *, 16> Copies;
  Copies.insert(&Pointer);
  Type *Found = nullptr;
  size_t Visits = 0;
  for (size_t Next = 0; Next != Copies.size(); ++Next)
    for (const Use &U : Copies[Next]->uses()) {
      if (++Visits > MaxVisits)
        return Found;
      const User *By = U.getUser();
      const auto *Call = dyn_cast<CallInst>(By);
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(By)) {
        Copies.insert(By);
      } else if (Call && !Call->getCalledFunction()->isDeclaration()) {
        Copies.insert(Call->getCalledFunction()->getArg(U.getOperandNo()));
      } else if (getLoadStorePointerOperand(By) == U) {
        if (Found && Found != getLoadStoreType(By))
          return nullptr;
        Found = getLoadStoreType(By);
      } else if (isa<StoreInst>(By) && isa<AllocaInst>(By->getOperand(1))) {
        // Unoptimized code keeps each parameter in a variable.
        for (const User *Reload : By->getOperand(1)->users())
          if (++Visits <= MaxVisits && isa<LoadInst>(Reload))
            Copies.insert(Reload);
      }
    }
  return Found;
}
