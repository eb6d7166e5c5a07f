//===- Reductions.cpp - Atomic updates that a thread may collect ----------===//

#include "weft/CPU/Prepare/Reductions.h"
#include "weft/Analysis/KernelEffects.h"
#include "weft/IR/Atomics.h"
#include "weft/Transforms/Building.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace weft;

/// A table stays in the first-level cache, and is quickly emptied.
static constexpr unsigned Buckets = 1024;
/// A thread starts to collect once it has made so many updates in a short time.
static constexpr unsigned Burst = 64;

/// What combines two operands of \p RMW into one, or BAD_BINOP.
static AtomicRMWInst::BinOp getCombining(const AtomicRMWInst &RMW) {
  using Op = AtomicRMWInst;
  if (RMW.getOperation() == Op::Sub)
    return Op::Add;
  return is_contained({Op::Add, Op::And, Op::Or, Op::Xor, Op::Min, Op::Max,
                       Op::UMin, Op::UMax},
                      RMW.getOperation())
             ? RMW.getOperation()
             : Op::BAD_BINOP;
}

static std::pair<unsigned, Type *> getKind(const AtomicRMWInst &RMW) {
  return {getCombining(RMW), RMW.getType()};
}

void weft::markReductions(Function &Kernel) {
  assert(getVariant(Kernel).has(WEFT_FACT_DISJOINT_BUFFERS) &&
         "another parameter could read the buffer");
  if (none_of(instructions(Kernel), IsaPred<AtomicRMWInst>))
    return;
  KernelEffects Effects = findEffects(Kernel);
  if (Effects.PollsOutside || Effects.OrdersAccesses ||
      !Effects.usesOnlyParameters())
    return;
  for (const PointerEffects &Buffer : make_second_range(Effects.Pointers)) {
    ArrayRef<AtomicRMWInst *> Updates = Buffer.OnlyUpdates;
    // The host may be watching an update of the system's scope.
    if (all_of(Updates, [&](AtomicRMWInst *RMW) {
          return getCombining(*RMW) != AtomicRMWInst::BAD_BINOP &&
                 getKind(*RMW) == getKind(*Updates.front()) &&
                 !is_contained({SyncScope::System, SyncScope::SingleThread},
                               RMW->getSyncScopeID());
        }))
      for (AtomicRMWInst *RMW : Updates)
        RMW->setSyncScopeID(getPrivatizedScope(Kernel.getContext()));
  }
}

namespace {
/// A direct-mapped cache of updates of one kind. An empty bucket's address is
/// null.
class Table {
public:
  Table(Function &Entry, const AtomicRMWInst &Model);
  void collect(AtomicRMWInst &RMW) const;
  void flushBefore(Instruction &Return) const;

private:
  void flushBucket(IRBuilderBase &B, Value *Bucket) const;
  void updateAtOnce(IRBuilderBase &B, Value *Address, Value *Operand) const;
  Value *getAddress(IRBuilderBase &B, Value *Bucket) const {
    return B.CreateInBoundsGEP(B.getPtrTy(), Addresses, Bucket);
  }
  Value *getOperand(IRBuilderBase &B, Value *Bucket) const {
    return B.CreateInBoundsGEP(Ty, Operands, Bucket);
  }

  AtomicRMWInst::BinOp Op;
  Type *Ty;
  Value *Addresses, *Operands;
  /// The updates that the current burst lacks, which stays 0 once the table is
  /// in use, and the time at which it began.
  Value *Lacking, *Since;
};
} // namespace

/// Emits the time, in units of some tens of microseconds.
static Value *readClock(IRBuilderBase &B) {
  // Only the kernel may read AArch64's cycle counter. Its timer is slower.
  bool IsX86 = B.GetInsertBlock()->getModule()->getTargetTriple().isX86();
  return B.CreateLShr(B.CreateIntrinsic(IsX86 ? Intrinsic::readcyclecounter
                                              : Intrinsic::readsteadycounter,
                                        {}),
                      IsX86 ? 17 : 14);
}

Table::Table(Function &Entry, const AtomicRMWInst &Model)
    : Op(getCombining(Model)), Ty(Model.getType()) {
  IRBuilder<> B(&Entry.front().front());
  Addresses = B.CreateAlloca(B.getPtrTy(), B.getInt32(Buckets + 2),
                             "private.addresses");
  Operands = B.CreateAlloca(Ty, B.getInt32(Buckets), "private.operands");
  B.CreateMemSet(Addresses, B.getInt8(0), Buckets * sizeof(uint64_t), Align(8));
  // These follow the addresses, where they take no registers from the loops.
  Lacking = getAddress(B, B.getInt64(Buckets));
  Since = getAddress(B, B.getInt64(Buckets + 1));
  B.CreateStore(B.getInt64(Burst), Lacking);
  B.CreateStore(readClock(B), Since);
}

void Table::updateAtOnce(IRBuilderBase &B, Value *Address,
                         Value *Operand) const {
  B.CreateAtomicRMW(Op, Address, Operand, MaybeAlign(),
                    AtomicOrdering::Monotonic);
  Value *Left =
      B.CreateSub(B.CreateLoad(B.getInt64Ty(), Lacking), B.getInt64(1));
  B.CreateStore(Left, Lacking);
  emitIf(B, B.CreateIsNull(Left), [&] {
    Value *Now = readClock(B);
    Value *Taken = B.CreateSub(Now, B.CreateLoad(B.getInt64Ty(), Since));
    B.CreateStore(B.CreateSelect(B.CreateICmpULE(Taken, B.getInt64(1)), Left,
                                 B.getInt64(Burst)),
                  Lacking);
    B.CreateStore(Now, Since);
  });
}

void Table::flushBucket(IRBuilderBase &B, Value *Bucket) const {
  Value *Address = B.CreateLoad(B.getPtrTy(), getAddress(B, Bucket));
  emitIf(B, B.CreateIsNotNull(Address), [&] {
    B.CreateAtomicRMW(Op, Address, B.CreateLoad(Ty, getOperand(B, Bucket)),
                      MaybeAlign(), AtomicOrdering::Monotonic);
  });
}

void Table::collect(AtomicRMWInst &RMW) const {
  emitBefore(RMW, "", [&](IRBuilderBase &B) {
    B.SetCurrentDebugLocation(RMW.getDebugLoc());
    Value *Address = RMW.getPointerOperand(), *Operand = RMW.getValOperand();
    if (RMW.getOperation() == AtomicRMWInst::Sub)
      Operand = B.CreateNeg(Operand);
    Value *Bucket =
        B.CreateAnd(B.CreateLShr(B.CreatePtrToInt(Address, B.getInt64Ty()),
                                 Log2_32(Ty->getIntegerBitWidth() / 8)),
                    Buckets - 1);
    Value *Held = getOperand(B, Bucket);
    emitIf(
        B,
        B.CreateICmpEQ(B.CreateLoad(B.getPtrTy(), getAddress(B, Bucket)),
                       Address),
        [&] {
          B.CreateStore(
              buildAtomicRMWValue(Op, B, B.CreateLoad(Ty, Held), Operand),
              Held);
        },
        [&] {
          emitIf(
              B, B.CreateIsNull(B.CreateLoad(B.getInt64Ty(), Lacking)),
              [&] {
                flushBucket(B, Bucket);
                B.CreateStore(Address, getAddress(B, Bucket));
                B.CreateStore(Operand, Held);
              },
              [&] { updateAtOnce(B, Address, Operand); });
        });
  });
  RMW.eraseFromParent();
}

void Table::flushBefore(Instruction &Return) const {
  emitBefore(Return, "", [&](IRBuilderBase &B) {
    B.SetCurrentDebugLocation(Return.getDebugLoc());
    emitLoop(B, B.getInt64(0), B.getInt64(Buckets), B.getInt64(1), "private",
             [&](Value *Bucket) { flushBucket(B, Bucket); });
  });
}

void weft::privatizeReductions(Function &Entry) {
  MapVector<std::pair<unsigned, Type *>, SmallVector<AtomicRMWInst *>> ByKind;
  SmallVector<Instruction *> Returns;
  for (Instruction &I : instructions(Entry))
    if (auto *RMW = dyn_cast<AtomicRMWInst>(&I); RMW && isPrivatized(*RMW))
      ByKind[getKind(*RMW)].push_back(RMW);
    else if (isa<ReturnInst>(I))
      Returns.push_back(&I);
  for (auto &Updates : make_second_range(ByKind)) {
    Table Pending(Entry, *Updates.front());
    for (AtomicRMWInst *RMW : Updates)
      Pending.collect(*RMW);
    for (Instruction *Return : Returns)
      Pending.flushBefore(*Return);
  }
}
