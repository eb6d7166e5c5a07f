//===- PartingTests.cpp - Whether lock step still serves, at run time -----===//

#include "PartingTests.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

/// The rounds that a spin loop may make without lanes that never entered it.
/// Mostly one lane polls for the rest, and what it waits for is not theirs.
static constexpr unsigned Patience = 4096;
/// A round counts this often if lanes have left the loop, perhaps with a lock.
static constexpr unsigned Impatience = 64;

PartingTests::PartingTests(IRBuilderBase &B, Function &Kernel,
                           bool HasSubGroups)
    : B(B), Kernel(Kernel), Assumed(getVariant(Kernel)),
      HasSubGroups(HasSubGroups),
      Flag(createStorage(*Kernel.getParent(), Storage::PerBox, B.getInt32Ty(),
                         Align(4), "parted")) {
  BasicBlock &Top = Kernel.getEntryBlock();
  for (Instruction &I : make_early_inc_range(Top))
    if (isa<AllocaInst>(I) && cast<AllocaInst>(I).isStaticAlloca())
      I.moveBefore(Top.begin());
    else if (auto *Call = dyn_cast<IntrinsicInst>(&I);
             Call && Call->getIntrinsicID() == Intrinsic::fake_use)
      Bindings.push_back(Call);
  B.SetInsertPoint(Top.getFirstNonPHIOrDbgOrAlloca());
  B.CreateStore(B.getInt32(0), Flag);
  createMarker(B, Marker::Barrier);
}

/// The lanes of this sub-group that the group has items for.
Value *PartingTests::getLaunchedLanes() {
  Value *First =
      B.CreateAnd(createLinearIndex(B, Assumed), -Assumed.SubGroupSize);
  Value *Count = B.CreateBinaryIntrinsic(
      Intrinsic::umin, B.CreateSub(createBoxItems(B, Assumed), First),
      B.getInt32(Assumed.SubGroupSize));
  return B.CreateLShr(
      B.getInt64(-1),
      B.CreateZExt(B.CreateSub(B.getInt32(64), Count), B.getInt64Ty()));
}

/// Sets the flag if \p Leaves, and returns that. Past the branch it would be
/// too late: lock step gets there only after the other lanes are through the
/// loop.
Value *PartingTests::announce(Value *Leaves) {
  Value *Old = B.CreateLoad(B.getInt32Ty(), Flag);
  B.CreateStore(B.CreateSelect(Leaves, B.getInt32(1), Old), Flag);
  return Leaves;
}

/// Between barriers the flag may change, so it must not pass for uniform.
Value *PartingTests::testFlag() {
  LoadInst *Load = B.CreateLoad(B.getInt32Ty(), Flag);
  Value *IsSet = B.CreateIsNotNull(Load);
  if (HasSubGroups)
    return B.CreateIsNotNull(ballot(IsSet));
  Load->setAtomic(AtomicOrdering::Monotonic, SyncScope::SingleThread);
  return IsSet;
}

Value *PartingTests::testFlagAfterBarrier(bool MayChange) {
  Value *IsSet = B.CreateIsNotNull(B.CreateLoad(B.getInt32Ty(), Flag));
  if (MayChange)
    createMarker(B, Marker::Barrier);
  repeatBindings();
  return IsSet;
}

Value *PartingTests::testMembers(Value *Mask) {
  Type *Word = Mask->getType();
  Value *Members = B.CreateAnd(Mask, B.CreateTrunc(getLaunchedLanes(), Word));
  Value *Absent = B.CreateNot(B.CreateTrunc(ballot(B.getTrue()), Word));
  Value *Fails = B.CreateIsNotNull(B.CreateAnd(Members, Absent));
  if (isa<Constant>(Mask))
    return announce(Fails);

  // All have the same mask if each has that of the next, in a ring.
  Value *Lane =
      B.CreateAnd(createLinearIndex(B, Assumed), Assumed.SubGroupSize - 1);
  Value *Above = B.CreateAnd(Members, B.CreateShl(B.getInt32(~1u), Lane));
  Value *Next = B.CreateBinaryIntrinsic(
      Intrinsic::cttz, B.CreateSelect(B.CreateIsNull(Above), Members, Above),
      B.getFalse());
  Value *Differs =
      B.CreateICmpNE(createMarker(B, Marker::Shuffle, {Mask, Next}), Mask);
  Fails = B.CreateOr(Fails,
                     B.CreateLogicalAnd(B.CreateIsNotNull(Members), Differs));
  return announce(B.CreateIsNotNull(ballot(Fails)));
}

Value *PartingTests::testPatience(BasicBlock &Preheader) {
  if (!HasSubGroups)
    return testFlag();
  BasicBlock *Header = B.GetInsertBlock();
  IRBuilder<> Before(Preheader.getTerminator());
  Value *Entered = createMarker(Before, Marker::Ballot, B.getTrue());
  auto *Spent = PHINode::Create(B.getInt32Ty(), 2, "spent", Header->begin());
  Value *Here = ballot(B.getTrue());
  Value *Price =
      B.CreateZExt(B.CreateICmpNE(Here, getLaunchedLanes()), B.getInt32Ty());
  Price = B.CreateSelect(B.CreateICmpNE(Here, Entered), B.getInt32(Impatience),
                         Price);
  Value *Total = B.CreateAdd(Spent, Price);
  for (BasicBlock *From : predecessors(Header))
    Spent->addIncoming(From == &Preheader ? B.getInt32(0) : Total, From);
  Value *IsOver = B.CreateICmpUGT(Total, B.getInt32(Patience));
  return announce(B.CreateOr(IsOver, testFlag()));
}

Value *PartingTests::testAgreement(Instruction &Branch, bool MayLeave) {
  Value *Condition = Branch.getOperand(0);
  Type *Ty =
      B.getIntNTy(alignTo(Condition->getType()->getIntegerBitWidth(), 8));
  Value *Own = B.CreateZExt(Condition, Ty);
  Value *Cell =
      createStorage(*Kernel.getParent(), Storage::PerBox, Ty, Align(16), "way");
  B.CreateStore(Own, Cell);
  createMarker(B, Marker::Barrier);
  Value *Common = B.CreateLoad(Ty, Cell);
  Branch.setOperand(0, B.CreateTrunc(Common, Condition->getType()));
  Instruction *Rest = &*B.GetInsertPoint();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(B.CreateICmpNE(Own, Common), Rest,
                                             /*Unreachable=*/false));
  B.CreateStore(B.getInt32(1), Flag);
  B.SetInsertPoint(Rest);
  createMarker(B, Marker::Barrier);
  return testFlagAfterBarrier(MayLeave);
}

/// A debugger finds the item's variables by notes at the start of each region.
void PartingTests::repeatBindings() {
  for (Instruction *Binding : Bindings)
    B.Insert(Binding->clone())->setDebugLoc(Binding->getDebugLoc());
}
