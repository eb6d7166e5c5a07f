//===- Clock.cpp - The time of day, for a kernel --------------------------===//

#include "weft/Normalize/CUDA.h"
#include "llvm/IR/IRBuilder.h"
#include <ctime>

using namespace llvm;
using namespace weft;

/// Tells these calls from those for which any steady count will do.
static constexpr StringLiteral TimeOfDay = "weft-time-of-day";

Value *weft::readTimeOfDay(IRBuilderBase &B) {
  CallInst *Read = B.CreateIntrinsic(Intrinsic::readsteadycounter, {});
  Read->addFnAttr(Attribute::get(B.getContext(), TimeOfDay));
  return Read;
}

void weft::defineSteadyCounter(Module &M) {
  Function *Counter =
      Intrinsic::getDeclarationIfExists(&M, Intrinsic::readsteadycounter);
  auto AsksTime = [](Use &U) {
    return cast<CallInst>(U.getUser())->hasFnAttr(TimeOfDay);
  };
  if (!Counter || none_of(Counter->uses(), AsksTime))
    return;
  Function *Clock =
      Function::Create(Counter->getFunctionType(), GlobalValue::InternalLinkage,
                       "weft.clock", M);
  IRBuilder<> B(BasicBlock::Create(M.getContext(), "", Clock));
  Value *Time = B.CreateAlloca(B.getInt64Ty(), B.getInt32(2));
  B.CreateCall(M.getOrInsertFunction("clock_gettime", B.getInt32Ty(),
                                     B.getInt32Ty(), B.getPtrTy()),
               {B.getInt32(CLOCK_REALTIME), Time});
  Value *Seconds = B.CreateLoad(B.getInt64Ty(), Time);
  Value *Rest = B.CreateLoad(B.getInt64Ty(),
                             B.CreateConstGEP1_32(B.getInt64Ty(), Time, 1));
  B.CreateRet(
      B.CreateAdd(B.CreateMul(Seconds, B.getInt64(1'000'000'000)), Rest));
  Counter->replaceUsesWithIf(Clock, AsksTime);
}
