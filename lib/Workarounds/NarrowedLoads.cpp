//===- NarrowedLoads.cpp - Vector loads in unoptimized code ---------------===//
//
// At -O0, LLVM 22's DAG combiner may narrow one load of a vector to the same
// element twice, and then recurses for ever over the two. It leaves a volatile
// load alone.
//
// Reproducer: test/Fuzz/Inputs/reduced/vector_load_narrowed_twice.cl
//
//===----------------------------------------------------------------------===//

#include "weft/Workarounds/Workarounds.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace weft;

void weft::keepVectorLoadsWhole(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && I.getType()->isVectorTy())
      Load->setVolatile(true);
}
