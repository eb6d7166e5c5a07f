//===- UndefinedPhis.cpp - Registers that one path does not define --------===//
//
// Where a load is a register's only definition, NVIDIA's assembler takes the
// register to follow later stores to that memory.
//
// Reproducer: test/PTX/defined-registers.cl
//
//===----------------------------------------------------------------------===//

#include "weft/Workarounds/Workarounds.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace weft;

void weft::defineAllPhiInputs(Function &F) {
  for (BasicBlock &BB : F)
    for (PHINode &Phi : BB.phis())
      for (Use &Input : Phi.incoming_values())
        if (auto *C = dyn_cast<Constant>(Input))
          Input =
              isa<UndefValue>(C)
                  ? Constant::getNullValue(C->getType())
                  : Constant::replaceUndefsWith(
                        C,
                        Constant::getNullValue(C->getType()->getScalarType()));
}
