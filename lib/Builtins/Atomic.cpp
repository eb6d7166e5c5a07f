//===- Atomic.cpp - Atomic operations, fences and barriers ----------------===//
//
// An order or a scope that is not a constant at the call is taken to be the
// strongest.
//
//===----------------------------------------------------------------------===//

#include "Builtin.h"
#include "weft/IR/Atomics.h"
#include "weft/IR/Markers.h"
#include "weft/IR/Scopes.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace weft;
using namespace weft::builtins;

namespace {
// The values of opencl-c-base.h.
enum FenceFlag { LocalFence = 1, GlobalFence = 2 };
enum class Scope { WorkItem, WorkGroup, Device, AllDevices, SubGroup };

struct Synchronization {
  AtomicOrdering Order;
  SyncScope::ID Scope;
};
} // namespace

static SyncScope::ID getScopeID(BuiltinCall &C, Scope Kind) {
  if (Kind == Scope::WorkItem || Kind == Scope::WorkGroup ||
      Kind == Scope::SubGroup)
    return getGroupScope(C.getContext());
  if (Kind == Scope::Device)
    return getDeviceScope(C.getContext());
  return SyncScope::System;
}

static Scope readScope(Value *V) {
  auto *Known = dyn_cast<ConstantInt>(V);
  return Known ? Scope(Known->getZExtValue()) : Scope::AllDevices;
}

static AtomicOrdering readOrder(Value *V) {
  auto *Known = dyn_cast<ConstantInt>(V);
  switch (AtomicOrderingCABI(Known ? Known->getZExtValue() : ~0)) {
  case AtomicOrderingCABI::relaxed:
    return AtomicOrdering::Monotonic;
  case AtomicOrderingCABI::acquire:
    return AtomicOrdering::Acquire;
  case AtomicOrderingCABI::release:
    return AtomicOrdering::Release;
  case AtomicOrderingCABI::acq_rel:
    return AtomicOrdering::AcquireRelease;
  default:
    return AtomicOrdering::SequentiallyConsistent;
  }
}

/// Reads the optional arguments of a C11 atomic, which follow \p Operands
/// others: \p Orders orders, and then a scope.
static Synchronization readSynchronization(BuiltinCall &C, unsigned Operands,
                                           unsigned Orders = 1) {
  ArrayRef<Value *> Rest = ArrayRef(C.Args).drop_front(Operands);
  Scope Kind = Rest.size() > Orders ? readScope(Rest[Orders]) : Scope::Device;
  return {Rest.empty() ? AtomicOrdering::SequentiallyConsistent
                       : readOrder(Rest[0]),
          getScopeID(C, C.Params[0].PointsToLocal ? Scope::WorkGroup : Kind)};
}

/// The atomics of OpenCL 1 promise no order, yet programs build locks from
/// them. A CPU gives the order for nothing, whereas a GPU would pay for fences.
static Synchronization getLegacySynchronization(BuiltinCall &C) {
  if (C.Params[0].PointsToLocal)
    return {AtomicOrdering::Monotonic, getScopeID(C, Scope::WorkGroup)};
  return {C.ForGPU ? AtomicOrdering::Monotonic
                   : AtomicOrdering::SequentiallyConsistent,
          getScopeID(C, Scope::Device)};
}

static bool isPlainOrExplicit(BuiltinCall &C) {
  return C.Suffix.empty() || C.Suffix == "_explicit";
}

static Value *createUpdate(BuiltinCall &C, StringRef Operation, Value *Operand,
                           Synchronization Sync) {
  using RMW = AtomicRMWInst;
  bool IsFloat = Operand->getType()->isFloatingPointTy();
  bool IsSigned = C.isSigned();
  RMW::BinOp Op = StringSwitch<RMW::BinOp>(Operation)
                      .Case("xchg", RMW::Xchg)
                      .Case("add", IsFloat ? RMW::FAdd : RMW::Add)
                      .Case("sub", IsFloat ? RMW::FSub : RMW::Sub)
                      .Case("min", IsFloat    ? RMW::FMin
                                   : IsSigned ? RMW::Min
                                              : RMW::UMin)
                      .Case("max", IsFloat    ? RMW::FMax
                                   : IsSigned ? RMW::Max
                                              : RMW::UMax)
                      .Case("and", IsFloat ? RMW::BAD_BINOP : RMW::And)
                      .Case("or", IsFloat ? RMW::BAD_BINOP : RMW::Or)
                      .Case("xor", IsFloat ? RMW::BAD_BINOP : RMW::Xor)
                      .Default(RMW::BAD_BINOP);
  if (Op == RMW::BAD_BINOP || Operand->getType()->isVectorTy())
    return nullptr;
  return C.CreateAtomicRMW(Op, C.Args[0], Operand, MaybeAlign(), Sync.Order,
                           Sync.Scope);
}

/// Notes that \p Update is ordered only because a CPU gives that for nothing.
static Value *markAsLegacy(Value *Update) {
  if (auto *I = cast_or_null<Instruction>(Update))
    I->setMetadata(PromisesNoOrder, MDNode::get(I->getContext(), {}));
  return Update;
}

static Value *createLegacyUpdate(BuiltinCall &C, StringRef Operation,
                                 Value *Operand) {
  return markAsLegacy(
      createUpdate(C, Operation, Operand, getLegacySynchronization(C)));
}

static Value *emitLegacyUpdate(BuiltinCall &C) {
  return createLegacyUpdate(C, C.Suffix, C.Args[1]);
}

static Value *emitLegacyStep(BuiltinCall &C) {
  if (!C.Params[0].Ty->isIntegerTy())
    return nullptr;
  return createLegacyUpdate(C, C.Name.ends_with("inc") ? "add" : "sub",
                            ConstantInt::get(C.Params[0].Ty, 1));
}

static Value *createCompareExchange(BuiltinCall &C, Value *Expected,
                                    Synchronization Sync,
                                    AtomicOrdering OnFailure) {
  return C.CreateAtomicCmpXchg(
      C.Args[0], Expected, C.getBits(C.Args[2]), MaybeAlign(), Sync.Order,
      AtomicCmpXchgInst::getStrongestFailureOrdering(OnFailure), Sync.Scope);
}

static Value *emitLegacyCompareExchange(BuiltinCall &C) {
  Synchronization Sync = getLegacySynchronization(C);
  return C.CreateExtractValue(
      markAsLegacy(createCompareExchange(C, C.Args[1], Sync, Sync.Order)), 0);
}

static Value *emitCompareExchange(BuiltinCall &C) {
  if (!isPlainOrExplicit(C))
    return nullptr;
  Synchronization Sync = readSynchronization(C, 3, /*Orders=*/2);
  Type *Bits = C.getIntNTy(C.Params[2].Ty->getScalarSizeInBits());
  Value *Outcome = createCompareExchange(
      C, C.CreateLoad(Bits, C.Args[1]), Sync,
      C.Args.size() > 4 ? readOrder(C.Args[4]) : Sync.Order);
  Value *Succeeded = C.CreateExtractValue(Outcome, 1);
  C.emitIf(C.CreateNot(Succeeded), [&] {
    return C.CreateStore(C.CreateExtractValue(Outcome, 0), C.Args[1]);
  });
  return Succeeded;
}

static Value *emitFetch(BuiltinCall &C) {
  StringRef Operation = C.Suffix;
  Operation.consume_back("_explicit");
  return createUpdate(C, Operation, C.Args[1], readSynchronization(C, 2));
}

static Value *emitExchange(BuiltinCall &C) {
  if (!isPlainOrExplicit(C))
    return nullptr;
  return createUpdate(C, "xchg", C.Args[1], readSynchronization(C, 2));
}

static Value *emitTestAndSet(BuiltinCall &C) {
  if (!isPlainOrExplicit(C))
    return nullptr;
  return C.CreateIsNotNull(
      createUpdate(C, "xchg", C.getInt32(1), readSynchronization(C, 1)));
}

static Value *emitLoad(BuiltinCall &C) {
  if (!isPlainOrExplicit(C))
    return nullptr;
  auto [Order, Scope] = readSynchronization(C, 1);
  LoadInst *Load = C.CreateLoad(C.Params[0].Ty, C.Args[0]);
  Load->setAtomic(AtomicCmpXchgInst::getStrongestFailureOrdering(Order), Scope);
  return Load;
}

static Value *createStore(BuiltinCall &C, Value *V, Synchronization Sync) {
  if (!isPlainOrExplicit(C))
    return nullptr;
  // A store cannot acquire.
  if (isAcquireOrStronger(Sync.Order))
    Sync.Order = AtomicOrdering::SequentiallyConsistent;
  StoreInst *Store = C.CreateStore(V, C.Args[0]);
  Store->setAtomic(Sync.Order, Sync.Scope);
  return Store;
}

static Value *emitStore(BuiltinCall &C) {
  return createStore(C, C.Args[1], readSynchronization(C, 2));
}

static Value *emitClear(BuiltinCall &C) {
  return createStore(C, C.getInt32(0), readSynchronization(C, 1));
}

static Value *emitInit(BuiltinCall &C) {
  return C.CreateStore(C.Args[1], C.Args[0]);
}

static Value *createFence(BuiltinCall &C, AtomicOrdering Order, Scope Kind) {
  if (Order == AtomicOrdering::Monotonic)
    return C.Args[0];
  auto *Flags = dyn_cast<ConstantInt>(C.Args[0]);
  if (Flags && Flags->equalsInt(LocalFence))
    Kind = Scope::WorkGroup;
  return C.CreateFence(Order, getScopeID(C, Kind));
}

static Value *emitFence(BuiltinCall &C) {
  return createFence(C, readOrder(C.Args[1]), readScope(C.Args[2]));
}

/// Programs for OpenCL 1 have no other way to publish data to other groups.
static Value *emitLegacyFence(BuiltinCall &C) {
  return createFence(C, AtomicOrdering::AcquireRelease, Scope::Device);
}

/// A barrier by itself orders only its group's accesses. Each of the two fences
/// both acquires and releases, because the item that reads or sets another
/// group's flag need not be the one that uses the data.
template <Marker Barrier> static Value *emitBarrier(BuiltinCall &C) {
  Scope Kind = C.Args.size() > 1 ? readScope(C.Args[1]) : Scope::WorkGroup;
  SyncScope::ID ID = getScopeID(C, Kind);
  auto *Flags = dyn_cast<ConstantInt>(C.Args[0]);
  if (ID == getGroupScope(C.getContext()) ||
      (Flags && Flags->getZExtValue() <= LocalFence))
    return createMarker(C, Barrier);
  C.CreateFence(AtomicOrdering::AcquireRelease, ID);
  createMarker(C, Barrier);
  return C.CreateFence(AtomicOrdering::AcquireRelease, ID);
}

static Value *emitGetFence(BuiltinCall &C) {
  return C.CreateSelect(createMarker(C, Marker::IsLocal, C.Args[0]),
                        C.getInt32(LocalFence), C.getInt32(GlobalFence));
}

ArrayRef<Builtin> weft::builtins::getAtomicBuiltins() {
  static constexpr Builtin Table[] = {
      {"atom_*", "ag", emitLegacyUpdate},
      {"atom_cmpxchg", "aii", emitLegacyCompareExchange},
      {"atom_dec", "a", emitLegacyStep},
      {"atom_inc", "a", emitLegacyStep},
      {"atomic_*", "ag", emitLegacyUpdate},
      {"atomic_cmpxchg", "aii", emitLegacyCompareExchange},
      {"atomic_compare_exchange_strong*", "aag|eee", emitCompareExchange},
      {"atomic_compare_exchange_weak*", "aag|eee", emitCompareExchange},
      {"atomic_dec", "a", emitLegacyStep},
      {"atomic_exchange*", "ag|ee", emitExchange},
      {"atomic_fetch_*", "ag|ee", emitFetch},
      {"atomic_flag_clear*", "a|ee", emitClear},
      {"atomic_flag_test_and_set*", "a|ee", emitTestAndSet},
      {"atomic_inc", "a", emitLegacyStep},
      {"atomic_init", "ag", emitInit},
      {"atomic_load*", "a|ee", emitLoad},
      {"atomic_store*", "ag|ee", emitStore},
      {"atomic_work_item_fence", "nee", emitFence},
      {"get_fence", "r", emitGetFence},
      {"mem_fence", "n", emitLegacyFence},
      {"read_mem_fence", "n", emitLegacyFence},
      {"sub_group_barrier", "n|e", emitBarrier<Marker::SubGroupBarrier>},
      {"work_group_barrier", "n|e", emitBarrier<Marker::Barrier>},
      {"write_mem_fence", "n", emitLegacyFence},
  };
  return Table;
}
