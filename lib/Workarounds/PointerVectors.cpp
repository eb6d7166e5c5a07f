//===- PointerVectors.cpp - Comparisons of vectors of pointers ------------===//
//
// Where vectors of pointers with a common base are compared or subtracted,
// LLVM 22's InstCombine gives a scalar GEP among their ancestors a vector
// index. The verifier misses that, and the code generator crashes.
//
// Reproducer: test/Fuzz/Inputs/reduced/guessed_stride_of_shared_pointer.cl
//
//===----------------------------------------------------------------------===//

#include "weft/Workarounds/Workarounds.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// \p Pointers as integers, computed without the vector GEPs that made them.
static Value *emitAddresses(IRBuilderBase &B, Value *Pointers,
                            ElementCount Lanes) {
  auto Widen = [&](Value *V) {
    return V->getType()->isVectorTy() ? V : B.CreateVectorSplat(Lanes, V);
  };
  auto *GEP = dyn_cast<GetElementPtrInst>(Pointers);
  if (!GEP || !GEP->getType()->isVectorTy())
    return Widen(B.CreatePtrToInt(
        Pointers, Pointers->getType()->getWithNewType(B.getInt64Ty())));
  Value *Bases = emitAddresses(B, GEP->getPointerOperand(), Lanes);
  return B.CreateAdd(Bases, emitGEPOffset(&B, GEP->getDataLayout(), GEP,
                                          /*NoAssumptions=*/true));
}

void weft::compareAddressesAsIntegers(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Ty = isa<ICmpInst, PtrToIntInst>(I)
                   ? dyn_cast<VectorType>(I.getOperand(0)->getType())
                   : nullptr;
    if (!Ty || !Ty->getElementType()->isPointerTy())
      continue;
    IRBuilder<> B(&I);
    auto Addresses = map_to_vector(I.operands(), [&](Value *Pointers) {
      return emitAddresses(B, Pointers, Ty->getElementCount());
    });
    auto *Compare = dyn_cast<ICmpInst>(&I);
    I.replaceAllUsesWith(
        Compare
            ? B.CreateICmp(Compare->getPredicate(), Addresses[0], Addresses[1])
            : B.CreateZExtOrTrunc(Addresses[0], I.getType()));
    I.eraseFromParent();
  }
}
