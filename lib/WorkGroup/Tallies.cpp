//===- Tallies.cpp - Atomic updates that can wait -------------------------===//

#include "Tallies.h"
#include "Building.h"
#include "weft/Analysis/Objects.h"
#include "weft/IR/Atomics.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace weft;

/// A table stays in the first-level cache, and is quickly emptied.
static constexpr unsigned Slots = 1024;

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

/// Lists the pointers that \p I accesses. Returns false if they are unknown, or
/// if \p I may signal to another thread or wait for one.
static bool listPointers(Instruction &I, SmallVectorImpl<Value *> &Pointers) {
  bool IsOwn = getAtomicSyncScopeID(&I) == SyncScope::SingleThread;
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!I.mayReadOrWriteMemory() || (I.isAtomic() && IsOwn) ||
      getCalledMarker(&I) || (Call && Call->isAssumeLikeIntrinsic()))
    return true;
  if (auto *RMW = dyn_cast<AtomicRMWInst>(&I)) {
    Pointers.push_back(RMW->getPointerOperand());
    return RMW->use_empty() && !promisesOrder(*RMW);
  }
  if (isa<LoadInst, StoreInst>(I))
    Pointers.push_back(getLoadStorePointerOperand(&I));
  else if (Call && Call->onlyAccessesArgMemory())
    copy_if(Call->args(), std::back_inserter(Pointers),
            [](Value *V) { return V->getType()->isPointerTy(); });
  return !Pointers.empty() && !I.isAtomic() &&
         (!I.isVolatile() || all_of(Pointers, pointsIntoGroup));
}

void weft::markTallies(Function &Kernel) {
  DenseMap<Value *, SmallVector<Instruction *>> Accesses;
  for (Instruction &I : instructions(Kernel)) {
    SmallVector<Value *, 2> Pointers;
    if (!listPointers(I, Pointers))
      return;
    for (Value *Ptr :
         make_filter_range(Pointers, std::not_fn(pointsIntoGroup))) {
      Value *Object = getObject(Ptr);
      // The host can pass the address of a variable as a buffer.
      auto *Variable = dyn_cast_or_null<GlobalVariable>(Object);
      if (!Object || (Variable && !Variable->isConstant()))
        return;
      Accesses[Object].push_back(&I);
    }
  }
  for (auto &List : make_second_range(Accesses)) {
    auto *First = dyn_cast<AtomicRMWInst>(List.front());
    if (First && getCombining(*First) != AtomicRMWInst::BAD_BINOP &&
        all_of(List, [&](Instruction *I) {
          auto *RMW = dyn_cast<AtomicRMWInst>(I);
          return RMW && getKind(*RMW) == getKind(*First);
        }))
      for (Instruction *I : List)
        setAtomicSyncScopeID(I, getTallyScope(Kernel.getContext()));
  }
}

namespace {
/// A direct-mapped cache of updates of one kind. An empty slot's address is
/// null.
class Table {
public:
  Table(Function &Entry, const AtomicRMWInst &Model);
  void collect(AtomicRMWInst &RMW) const;
  void flushBefore(Instruction &Return) const;

private:
  void flushSlot(IRBuilderBase &B, Value *Slot) const;
  Value *getAddress(IRBuilderBase &B, Value *Slot) const {
    return B.CreateInBoundsGEP(B.getPtrTy(), Addresses, Slot);
  }
  Value *getOperand(IRBuilderBase &B, Value *Slot) const {
    return B.CreateInBoundsGEP(Ty, Operands, Slot);
  }

  AtomicRMWInst::BinOp Op;
  Type *Ty;
  Value *Addresses, *Operands;
};
} // namespace

Table::Table(Function &Entry, const AtomicRMWInst &Model)
    : Op(getCombining(Model)), Ty(Model.getType()) {
  IRBuilder<> B(&Entry.front().front());
  Addresses =
      B.CreateAlloca(B.getPtrTy(), B.getInt32(Slots), "tally.addresses");
  Operands = B.CreateAlloca(Ty, B.getInt32(Slots), "tally.operands");
  B.CreateMemSet(Addresses, B.getInt8(0), Slots * sizeof(uint64_t), Align(8));
}

void Table::flushSlot(IRBuilderBase &B, Value *Slot) const {
  Value *Address = B.CreateLoad(B.getPtrTy(), getAddress(B, Slot));
  emitIf(B, B.CreateIsNotNull(Address), [&] {
    B.CreateAtomicRMW(Op, Address, B.CreateLoad(Ty, getOperand(B, Slot)),
                      MaybeAlign(), AtomicOrdering::Monotonic);
  });
}

void Table::collect(AtomicRMWInst &RMW) const {
  emitBefore(RMW, "", [&](IRBuilderBase &B) {
    B.SetCurrentDebugLocation(RMW.getDebugLoc());
    Value *Address = RMW.getPointerOperand(), *Operand = RMW.getValOperand();
    if (RMW.getOperation() == AtomicRMWInst::Sub)
      Operand = B.CreateNeg(Operand);
    Value *Slot =
        B.CreateAnd(B.CreateLShr(B.CreatePtrToInt(Address, B.getInt64Ty()),
                                 Log2_32(Ty->getIntegerBitWidth() / 8)),
                    Slots - 1);
    Value *Held = getOperand(B, Slot);
    emitIf(
        B,
        B.CreateICmpEQ(B.CreateLoad(B.getPtrTy(), getAddress(B, Slot)),
                       Address),
        [&] {
          B.CreateStore(
              buildAtomicRMWValue(Op, B, B.CreateLoad(Ty, Held), Operand),
              Held);
        },
        [&] {
          flushSlot(B, Slot);
          B.CreateStore(Address, getAddress(B, Slot));
          B.CreateStore(Operand, Held);
        });
  });
  RMW.eraseFromParent();
}

void Table::flushBefore(Instruction &Return) const {
  emitBefore(Return, "", [&](IRBuilderBase &B) {
    B.SetCurrentDebugLocation(Return.getDebugLoc());
    emitLoop(B, B.getInt64(0), B.getInt64(Slots), B.getInt64(1), "tally",
             [&](Value *Slot) { flushSlot(B, Slot); });
  });
}

void weft::collectTallies(Function &Entry) {
  MapVector<std::pair<unsigned, Type *>, SmallVector<AtomicRMWInst *>> ByKind;
  SmallVector<Instruction *> Returns;
  for (Instruction &I : instructions(Entry))
    if (auto *RMW = dyn_cast<AtomicRMWInst>(&I); RMW && isTally(*RMW))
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
