//===- Copies.cpp - PTX's asynchronous copies, and the barriers for them --===//
//
// A copy is made at once, so there is never one to wait for. An `mbarrier` is a
// word that only these instructions may look into, and so has Weft's layout.
//
//===----------------------------------------------------------------------===//

#include "Addresses.h"
#include "weft/IR/Scopes.h"

using namespace llvm;
using namespace weft;
using namespace weft::ptx;

/// The fields of an `mbarrier`, by their lowest bits: the arrivals that this
/// phase still lacks, those of a whole phase, the bytes that it still lacks,
/// and its parity.
static constexpr uint64_t Pending = 0, PerPhase = 20, Bytes = 40, Parity = 63;
static constexpr uint64_t CountMask = (1 << PerPhase) - 1;
/// The bytes may come before they are announced.
static constexpr uint64_t NoBytes = 1ULL << (Parity - 2);

static Value *toField(IRBuilderBase &B, Value *Count, uint64_t Field) {
  return B.CreateShl(B.CreateZExt(Count, B.getInt64Ty()), Field);
}

/// Adds \p Change, starts the next phase if this one is then complete, and
/// returns the state before. Until that start no thread has cause to arrive.
static Value *updateBarrier(IRBuilderBase &B, Value *Barrier, Value *Change) {
  auto Add = [&](Value *V) {
    return B.CreateAtomicRMW(AtomicRMWInst::Add, Barrier, V, {},
                             AtomicOrdering::AcquireRelease,
                             getGroupScope(B.getContext()));
  };
  Value *Old = Add(Change), *New = B.CreateAdd(Old, Change);
  Value *Lacking = B.CreateAnd(New, ~(CountMask << PerPhase | 1ULL << Parity));
  Value *Start = B.CreateOr(B.CreateAnd(B.CreateLShr(New, PerPhase), CountMask),
                            1ULL << Parity);
  Add(B.CreateSelect(B.CreateICmpEQ(Lacking, B.getInt64(NoBytes)), Start,
                     B.getInt64(0)));
  return Old;
}

static void emitArrival(Emitter &E, StringRef Space, bool Drops) {
  IRBuilderBase &B = E.B;
  Value *Barrier = readAddress(E, 1, Space);
  E.take("noComplete");
  bool HasBytes = E.take("expect_tx");
  Value *Count =
      E.getNumOperands() > 2 && !HasBytes ? E.read(2, U32) : B.getInt32(1);
  Value *Change = B.CreateNeg(toField(B, Count, Pending));
  if (Drops)
    Change = B.CreateSub(Change, toField(B, Count, PerPhase));
  if (HasBytes)
    Change = B.CreateAdd(Change, toField(B, E.read(2, U32), Bytes));
  E.write(updateBarrier(B, Barrier, Change));
}

static void emitPhaseTest(Emitter &E, StringRef Space) {
  IRBuilderBase &B = E.B;
  LoadInst *State = B.CreateLoad(B.getInt64Ty(), readAddress(E, 1, Space));
  State->setAtomic(AtomicOrdering::Acquire, getGroupScope(B.getContext()));
  Value *Awaited =
      E.take("parity") ? toField(B, E.read(2, U32), Parity) : E.read(2, B64);
  // How long a GPU may suspend the thread.
  if (E.getNumOperands() > 3)
    E.getOperand(3);
  E.write(B.CreateIsNeg(B.CreateXor(State, Awaited)));
}

static void emitBarrier(Emitter &E) {
  IRBuilderBase &B = E.B;
  StringRef Space = takeSpace(E);
  E.takeAny({"relaxed", "acquire", "release"});
  E.takeAny({"cta", "cluster"});
  StringRef Op =
      E.require({"init", "inval", "arrive", "arrive_drop", "test_wait",
                 "try_wait", "pending_count", "expect_tx", "complete_tx"});
  if (Op.starts_with("arrive"))
    return emitArrival(E, Space, Op == "arrive_drop");
  if (Op.ends_with("wait"))
    return emitPhaseTest(E, Space);
  if (Op == "pending_count")
    return E.write(B.CreateAnd(E.read(1), CountMask));
  Value *Barrier = readAddress(E, 0, Space);
  if (Op == "inval")
    return;
  Value *Count = E.read(1, U32);
  if (Op == "init") {
    Value *Counts = B.CreateMul(toField(B, Count, Pending),
                                B.getInt64(1 << Pending | 1 << PerPhase));
    B.CreateStore(B.CreateOr(Counts, NoBytes), Barrier);
    return;
  }
  Value *Change = toField(B, Count, Bytes);
  updateBarrier(B, Barrier, Op == "expect_tx" ? Change : B.CreateNeg(Change));
}

/// Returns whether the instruction only groups copies or waits for them.
static bool takeGrouping(Emitter &E) {
  if (!E.take("wait_group"))
    return !E.takeAny({"commit_group", "wait_all"}).empty();
  E.take("read");
  E.readConstant(0);
  return true;
}

static void emitBulkCopy(Emitter &E) {
  IRBuilderBase &B = E.B;
  bool IsToShared =
      E.require({"mbarrier::complete_tx::bytes", "bulk_group"}) != "bulk_group";
  E.require({"shared::cta", "shared::cluster"});
  E.require({"global"});
  Value *To = readAddress(E, 0, IsToShared ? "shared" : "global");
  Value *From = readAddress(E, 1, IsToShared ? "global" : "shared");
  Value *Size = E.read(2, U32);
  dropCacheAdvice(E, IsToShared ? 4 : 3);
  B.CreateMemCpy(To, Align(16), From, Align(16), Size);
  if (IsToShared)
    updateBarrier(B, readAddress(E, 3, "shared"),
                  B.CreateNeg(toField(B, Size, Bytes)));
}

static void emitCopy(Emitter &E) {
  IRBuilderBase &B = E.B;
  E.require({"async"});
  bool IsBulk = E.take("bulk");
  if (takeGrouping(E))
    return;
  if (IsBulk)
    return emitBulkCopy(E);
  E.require({"ca", "cg"});
  E.require({"shared", "shared::cta"});
  E.require({"global"});
  Value *To = readAddress(E, 0, "shared"), *From = readAddress(E, 1, "global");
  uint64_t Size = E.readConstant(2);
  if (!is_contained({4u, 8u, 16u}, Size))
    return E.refuse();
  size_t NumOperands = E.getNumOperands();
  if (E.take("L2::cache_hint"))
    E.getOperand(--NumOperands);
  E.dropModifiers("L2::");
  Value *Read = B.getInt32(Size);
  if (NumOperands > 3) {
    // The bytes to read, or whether to read none. The others become zero.
    Value *Limit = E.readAsIs(E.getOperand(3));
    Read = Limit->getType()->isIntegerTy(1)
               ? B.CreateSelect(E.read(3, Pred), B.getInt32(0), Read)
               : convertBits(B, Limit, B.getInt32Ty());
    B.CreateMemSet(To, B.getInt8(0), Size, Align(Size));
  }
  B.CreateMemCpy(To, Align(Size), From, Align(Size), Read);
}

/// The thread's copies arrive once they are made. Without `.noinc`, they first
/// add themselves to what the phase lacks.
static void emitArrivalOfCopies(Emitter &E) {
  for (StringRef Word : {"async", "mbarrier", "arrive"})
    E.require(Word);
  Value *Barrier = readAddress(E, 0, takeSpace(E));
  if (E.take("noinc"))
    updateBarrier(E.B, Barrier, E.B.CreateNeg(E.B.getInt64(1 << Pending)));
}

ArrayRef<InstructionRow> ptx::getCopyInstructions() {
  static constexpr InstructionRow Rows[] = {{"cp", emitCopy},
                                            {"cp", emitArrivalOfCopies, {B64}},
                                            {"mbarrier", emitBarrier, {B64}}};
  return Rows;
}
