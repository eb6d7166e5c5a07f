//===- Deciders.cpp - The launch values that shape the code ---------------===//
//
// In this kernel `k`, `pitch` and `d` decide. `n` and `base` do not: a guard
// becomes a bound of the item loop, and an offset costs one addition.
//
//   if (id < n)
//     for (int i = 0; i < k; ++i)
//       sum += a[base + i * pitch + id / d];
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/Deciders.h"
#include "weft/IR/Markers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

using ValueSet = SetVector<Value *>;

/// Adds the integers that those of \p Values are computed from.
static void addSources(ValueSet &Values) {
  for (size_t Next = 0; Next != Values.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Values[Next]);
    if (!isa_and_present<BinaryOperator, CastInst, ICmpInst, SelectInst,
                         PHINode, FreezeInst, IntrinsicInst>(I))
      continue;
    for (Value *Operand : I->operands())
      if (Operand->getType()->isIntegerTy() && !isa<Constant>(Operand))
        Values.insert(Operand);
  }
}

static void addStrides(Function &Kernel, ValueSet &Deciding) {
  ValueSet Indices;
  for (Instruction &I : instructions(Kernel))
    if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
      Indices.insert_range(Address->indices());
  addSources(Indices);
  for (Value *Index : Indices)
    if (auto *Product = dyn_cast<MulOperator>(Index);
        Product && none_of(Product->operands(), IsaPred<Constant>))
      Deciding.insert_range(Product->operands());

  // The same product, once it is reduced to `p += pitch`.
  for (Instruction &I : instructions(Kernel))
    if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
      if (auto *Phi = dyn_cast<PHINode>(Address->getPointerOperand());
          Phi && is_contained(Phi->incoming_values(), Address))
        Deciding.insert_range(Address->indices());
}

static void addExitConditions(Function &Kernel, ValueSet &Deciding) {
  DominatorTree Dominators(Kernel);
  LoopInfo Loops(Dominators);
  for (BasicBlock &BB : Kernel)
    if (Loop *L = Loops.getLoopFor(&BB); L && L->isLoopExiting(&BB))
      if (auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
          Branch && Branch->isConditional())
        Deciding.insert(Branch->getCondition());
}

Deciders weft::findDeciders(Function &Kernel) {
  ValueSet Deciding;
  addStrides(Kernel, Deciding);
  addExitConditions(Kernel, Deciding);
  for (Instruction &I : instructions(Kernel))
    if (I.isIntDivRem())
      Deciding.insert(I.getOperand(1));
  addSources(Deciding);

  Deciders Found = {SmallBitVector(Kernel.arg_size())};
  for (Value *V : Deciding)
    if (auto *Arg = dyn_cast<Argument>(V))
      Found.Args.set(Arg->getArgNo());
    else if (isMarkerCall(V, Marker::GlobalSize) ||
             isMarkerCall(V, Marker::NumGroups))
      Found.GlobalSize[getDimension(*cast<CallInst>(V))] = true;
  return Found;
}
