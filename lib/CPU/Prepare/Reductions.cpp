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
          return UpdateKind(*RMW).canBeCollected() &&
                 UpdateKind(*RMW) == UpdateKind(*Updates.front()) &&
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
  SmallVector<AtomicRMWInst *> Updates;
  SmallVector<Instruction *> Returns;
  for (Instruction &I : instructions(Entry))
    if (auto *RMW = dyn_cast<AtomicRMWInst>(&I); RMW && isPrivatized(*RMW))
      Updates.push_back(RMW);
    else if (isa<ReturnInst>(I))
      Returns.push_back(&I);
  while (!Updates.empty()) {
    UpdateKind Kind(*Updates.front());
    ReductionTable Pending(Entry, Kind);
    erase_if(Updates, [&](AtomicRMWInst *RMW) {
      bool IsOfKind = UpdateKind(*RMW) == Kind;
      if (IsOfKind)
        Pending.collect(*RMW);
      return IsOfKind;
    });
    for (Instruction *Return : Returns)
      Pending.flushBefore(*Return);
  }
}
