//===- Reductions.cpp - Atomic updates that a thread may collect ----------===//

#include "weft/CPU/Prepare/Reductions.h"
#include "ReductionTable.h"
#include "weft/Analysis/KernelEffects.h"
#include "weft/IR/Atomics.h"
#include "weft/IR/Descriptor.h"
#include "weft/IR/Variant.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// What combines two operands of \p RMW into one, or BAD_BINOP. A minimum or a
/// maximum is left out: it soon stops changing, and is then only read.
static AtomicRMWInst::BinOp getCombining(const AtomicRMWInst &RMW) {
  using Op = AtomicRMWInst;
  if (RMW.getOperation() == Op::Sub)
    return Op::Add;
  return is_contained({Op::Add, Op::And, Op::Or, Op::Xor}, RMW.getOperation())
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
    if (Updates.empty() || !all_of(Updates, [&](AtomicRMWInst *RMW) {
          return getCombining(*RMW) != AtomicRMWInst::BAD_BINOP &&
                 getKind(*RMW) == getKind(*Updates.front()) &&
                 !is_contained({SyncScope::System, SyncScope::SingleThread},
                               RMW->getSyncScopeID());
        }))
      continue;
    for (AtomicRMWInst *RMW : Updates)
      RMW->setSyncScopeID(getPrivatizedScope(Kernel.getContext()));
    KernelSummary Summary = getRecordedSummary(Kernel);
    Summary.Flags |= WEFT_KERNEL_COSTLY_CALLS;
    recordSummary(Kernel, Summary);
  }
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
    ReductionTable Pending(Entry, getCombining(*Updates.front()),
                           Updates.front()->getType());
    for (AtomicRMWInst *RMW : Updates)
      Pending.collect(*RMW);
    for (Instruction *Return : Returns)
      Pending.flushBefore(*Return);
  }
}
