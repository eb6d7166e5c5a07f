//===- SingleLaneStores.cpp - Masked stores of one known lane -------------===//
//
// LLVM 22's x86 back end makes a scalar store of these too, but if the value is
// truncated it stores the whole of the wider element.
//
// Reproducer: test/Fuzz/Inputs/reduced/masked_store_of_one_narrow_lane.cl
//
//===----------------------------------------------------------------------===//

#include "weft/Workarounds/Workarounds.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

void weft::scalarizeSingleLaneStores(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *Stored, *Ptr;
    Constant *Mask;
    if (!match(&I, m_Intrinsic<Intrinsic::masked_store>(
                       m_Value(Stored), m_Value(Ptr), m_Constant(Mask))))
      continue;
    APInt Lanes = possiblyDemandedEltsInMask(Mask);
    if (!Lanes.isPowerOf2())
      continue;
    IRBuilder<> B(&I);
    unsigned Lane = Lanes.logBase2();
    Value *Element = B.CreateExtractElement(Stored, Lane);
    B.CreateAlignedStore(
         Element, B.CreateConstGEP1_32(Element->getType(), Ptr, Lane), Align(1))
        ->setAAMetadata(I.getAAMetadata());
    I.eraseFromParent();
  }
}
