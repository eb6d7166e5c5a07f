//===- LongBlocks.cpp - Blocks that take too long to schedule -------------===//
//
// The code generator's schedulers relate each access of a block to every
// other, in cubic time at worst. They stop at a fence, and one for a single
// thread emits no instruction.
//
// Reproducer: test/CPU/long-block-has-scheduling-windows.cl
//
//===----------------------------------------------------------------------===//

#include "weft/Workarounds/Workarounds.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace weft;

void weft::fenceLongBlocks(Function &F) {
  constexpr unsigned MaxAccesses = 256;
  for (BasicBlock &BB : F) {
    unsigned Accesses = 0;
    for (Instruction &I : BB)
      if (I.mayReadOrWriteMemory() && ++Accesses % MaxAccesses == 0)
        IRBuilder<>(&I).CreateFence(AtomicOrdering::SequentiallyConsistent,
                                    SyncScope::SingleThread);
  }
}
