//===- FlushMode.cpp - The processor's mode for subnormals ----------------===//

#include "weft/CPU/Late/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsX86.h"

using namespace llvm;
using namespace weft;

void weft::flushSubnormals(Function &Entry, const TargetMachine &Machine) {
  if (!Machine.getTargetTriple().isX86() ||
      Entry.getDenormalModeRaw() != DenormalMode::getPreserveSign())
    return;
  constexpr unsigned FlushResults = 0x8000, FlushOperands = 0x40;
  IRBuilder<> B(&*Entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *Saved = B.CreateAlloca(B.getInt32Ty());
  Value *Flushing = B.CreateAlloca(B.getInt32Ty());
  B.CreateIntrinsic(Intrinsic::x86_sse_stmxcsr, Saved);
  B.CreateStore(B.CreateOr(B.CreateLoad(B.getInt32Ty(), Saved),
                           FlushResults | FlushOperands),
                Flushing);
  B.CreateIntrinsic(Intrinsic::x86_sse_ldmxcsr, Flushing);
  for (BasicBlock &BB : Entry)
    if (isa<ReturnInst>(BB.getTerminator()))
      IRBuilder<>(BB.getTerminator())
          .CreateIntrinsic(Intrinsic::x86_sse_ldmxcsr, Saved);
}
