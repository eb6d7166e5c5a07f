//===- IndexVariables.cpp - threadIdx and its kin as registers ------------===//
//
// To a program these are ordinary objects, which weft_cuda/indices.h declares
// and nothing defines.
//
//===----------------------------------------------------------------------===//

#include "weft/Normalize/CUDA.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

static constexpr unsigned AxisBytes = 4, NumAxes = 3;

static Value *readAxis(IRBuilderBase &B, StringRef Register, uint64_t Axis) {
  std::string Name =
      ("llvm.nvvm.read.ptx.sreg." + Register + "." + Twine("xyz"[Axis])).str();
  return B.CreateIntrinsic(Intrinsic::lookupIntrinsicID(Name), {});
}

/// Nearly every use is such as `threadIdx.x`.
static void replaceLoads(Value &Address, StringRef Register, uint64_t Offset) {
  for (User *U : make_early_inc_range(Address.users())) {
    if (auto *Field = dyn_cast<GetElementPtrInst>(U)) {
      APInt Further(64, 0);
      if (Field->accumulateConstantOffset(Field->getDataLayout(), Further))
        replaceLoads(*Field, Register, Offset + Further.getZExtValue());
      if (Field->use_empty())
        Field->eraseFromParent();
    } else if (auto *Load = dyn_cast<LoadInst>(U);
               Load && Load->getType()->isIntegerTy(8 * AxisBytes) &&
               Offset % AxisBytes == 0 && Offset < NumAxes * AxisBytes) {
      IRBuilder<> B(Load);
      Load->replaceAllUsesWith(readAxis(B, Register, Offset / AxisBytes));
      Load->eraseFromParent();
    }
  }
}

static Value *createCopy(Function &F, GlobalVariable &Index,
                         StringRef Register) {
  IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
  AllocaInst *Copy = B.CreateAlloca(ArrayType::get(B.getInt32Ty(), NumAxes));
  Copy->setAlignment(std::max(Copy->getAlign(), Index.getAlign().valueOrOne()));
  B.SetInsertPoint(F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  // A reference may outlast the function. With a start of its own, the copy
  // gets no end when the function is inlined.
  B.CreateLifetimeStart(Copy);
  for (unsigned Axis : seq(NumAxes))
    B.CreateStore(readAxis(B, Register, Axis),
                  B.CreateConstInBoundsGEP1_32(B.getInt32Ty(), Copy, Axis));
  return Copy;
}

void weft::lowerIndexVariables(Module &M) {
  for (StringRef Register : {"tid", "ntid", "ctaid", "nctaid"}) {
    GlobalVariable *Index = M.getNamedGlobal(("__weft_" + Register).str());
    if (!Index)
      continue;
    convertUsersOfConstantsToInstructions(Index);
    replaceLoads(*Index, Register, 0);
    DenseMap<Function *, Value *> Copies;
    for (Use &U : make_early_inc_range(Index->uses()))
      if (auto *I = dyn_cast<Instruction>(U.getUser())) {
        Value *&Copy = Copies[I->getFunction()];
        if (!Copy)
          Copy = createCopy(*I->getFunction(), *Index, Register);
        U = Copy;
      }
    if (Index->use_empty())
      Index->eraseFromParent();
  }
}
