//===- SharedIndices.cpp - Indices into shared memory have 32 bits --------===//
//
// So have a GPU's addresses there. `row[threadIdx.x - 1]` is then the element
// before the row for thread 0, although the index is unsigned, and programs
// rely on that. It holds where the compiler can see that the pointer is to
// shared memory: through any other, a GPU faults too.
//
//===----------------------------------------------------------------------===//

#include "weft/IR/Kernel.h"
#include "weft/Normalize/Stages.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;

/// Looks through the parameters of functions to their callers.
static bool isShared(const Value *Pointer) {
  bool Found = false;
  SmallSetVector<const Value *, 4> Pointers;
  Pointers.insert(Pointer);
  for (unsigned Next = 0; Next != Pointers.size(); ++Next) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(Pointers[Next], Objects, /*LI=*/nullptr,
                         /*MaxLookup=*/0);
    for (const Value *Object : Objects) {
      const auto *Param = dyn_cast<Argument>(Object);
      if (isLocalVariable(Object))
        Found = true;
      else if (Param && !isKernel(*Param->getParent()) &&
               !Param->hasByValAttr() && !Param->getParent()->hasAddressTaken())
        for (const User *Call : Param->getParent()->users())
          Pointers.insert(Call->getOperand(Param->getArgNo()));
      else if (!isa<UndefValue, ConstantPointerNull>(Object))
        return false;
    }
  }
  return Found;
}

static bool storesSharedAddress(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return isa<StoreInst>(I) && I.getOperand(0)->getType()->isPointerTy() &&
           isShared(I.getOperand(0));
  });
}

/// A copy of \p M in which pointers that were in variables are in sight.
static std::unique_ptr<Module> copyWithoutVariables(Module &M,
                                                    ValueToValueMapTy &Copies) {
  std::unique_ptr<Module> Copy = CloneModule(M, Copies);
  FunctionAnalysisManager FAM;
  FAM.registerPass([] { return PassInstrumentationAnalysis(); });
  FAM.registerPass([] { return TargetIRAnalysis(); });
  FAM.registerPass([] { return AssumptionAnalysis(); });
  FAM.registerPass([] { return DominatorTreeAnalysis(); });
  for (Function &F : *Copy)
    if (!F.isDeclaration())
      SROAPass(SROAOptions::PreserveCFG).run(F, FAM);
  return Copy;
}

static bool mayWrap(const Use &Index) {
  const DataLayout &DL = cast<Instruction>(Index.getUser())->getDataLayout();
  return Index->getType()->isIntegerTy(64) &&
         ComputeMaxSignificantBits(Index, DL) > 32;
}

static void wrap(GetElementPtrInst &Address) {
  IRBuilder<> B(&Address);
  for (Use &Index : make_filter_range(Address.indices(), mayWrap)) {
    auto *Widened = dyn_cast<ZExtInst>(Index);
    Value *Low = B.CreateZExtOrTrunc(Widened ? Widened->getOperand(0) : Index,
                                     B.getInt32Ty());
    Index = B.CreateSExt(Low, Index->getType());
  }
  Address.setNoWrapFlags(Address.getNoWrapFlags().withoutNoUnsignedWrap());
}

void weft::wrapSharedIndices(Module &M) {
  if (none_of(getKernels(M), [](Function *Kernel) {
        return getSignature(*Kernel).IsCUDA &&
               !getLocalVariables(*Kernel).empty();
      }))
    return;
  ValueToValueMapTy Copies;
  std::unique_ptr<Module> Plain;
  if (any_of(M, storesSharedAddress))
    Plain = copyWithoutVariables(M, Copies);
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Address = dyn_cast<GetElementPtrInst>(&I);
          Address && any_of(Address->indices(), mayWrap))
        if (Value *Copy = Copies.lookup(Address);
            isShared(Copy ? Copy : Address))
          wrap(*Address);
}
