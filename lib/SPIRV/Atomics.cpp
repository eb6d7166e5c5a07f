//===- Atomics.cpp - Atomic operations, fences and barriers ---------------===//
//
// An order or a scope that is not a constant is taken to be the strongest.
//
//===----------------------------------------------------------------------===//

#include "BuiltinCalls.h"

using namespace llvm;
using namespace weft::spirv;

namespace {
/// OpenCL C's memory_scope.
enum class MemoryScope { WorkItem, WorkGroup, Device, AllDevices, SubGroup };
} // namespace

static uint64_t readKnown(Reader &R, unsigned Index, uint64_t Otherwise) {
  auto *Known = dyn_cast<ConstantInt>(R.integer(Index));
  return Known ? Known->getLimitedValue() : Otherwise;
}

static MemoryScope readScope(Reader &R, unsigned Index) {
  switch (readKnown(R, Index, spv::ScopeCrossDevice)) {
  case spv::ScopeInvocation:
    return MemoryScope::WorkItem;
  case spv::ScopeSubgroup:
    return MemoryScope::SubGroup;
  case spv::ScopeWorkgroup:
    return MemoryScope::WorkGroup;
  case spv::ScopeDevice:
    return MemoryScope::Device;
  default:
    return MemoryScope::AllDevices;
  }
}

static AtomicOrderingCABI readOrder(Reader &R, unsigned Index) {
  uint64_t Mask = readKnown(R, Index, ~0u);
  bool Acquires = Mask & spv::MemorySemanticsAcquireMask;
  bool Releases = Mask & spv::MemorySemanticsReleaseMask;
  if (Mask & spv::MemorySemanticsSequentiallyConsistentMask)
    return AtomicOrderingCABI::seq_cst;
  if (Mask & spv::MemorySemanticsAcquireReleaseMask || (Acquires && Releases))
    return AtomicOrderingCABI::acq_rel;
  return Acquires   ? AtomicOrderingCABI::acquire
         : Releases ? AtomicOrderingCABI::release
                    : AtomicOrderingCABI::relaxed;
}

/// OpenCL C's cl_mem_fence_flags.
static Value *readFenceFlags(Reader &R, unsigned Index) {
  uint64_t Mask = readKnown(R, Index, ~0u);
  return R.getInt32(
      (Mask & spv::MemorySemanticsWorkgroupMemoryMask ? 1 : 0) |
      (Mask & spv::MemorySemanticsCrossWorkgroupMemoryMask ? 2 : 0) |
      (Mask & spv::MemorySemanticsImageMemoryMask ? 4 : 0));
}

template <typename Enum> static Value *toArgument(Reader &R, Enum Value) {
  return R.getInt32(unsigned(Value));
}

/// Writers make OpenCL 1's atomics relaxed, and Clang gives them the group's
/// scope. Those that may be such get what the source would, which is stronger.
static bool mayBeOpenCL1(Reader &R) {
  unsigned Space = R.pointer(0)->getType()->getPointerAddressSpace();
  return (Space == GlobalSpace || Space == LocalSpace) &&
         readScope(R, 1) != MemoryScope::AllDevices &&
         readOrder(R, 2) == AtomicOrderingCABI::relaxed;
}

static Type *checkAtomicType(Reader &R, Type *Ty) {
  if (Ty->isIntegerTy(32) || Ty->isIntegerTy(64) || Ty->isFloatTy() ||
      Ty->isDoubleTy())
    return Ty;
  R.failType();
  return R.getInt32Ty();
}

/// Calls atomic_<Name>_explicit, on the pointer and then \p More.
static Value *callExplicit(Reader &R, const Twine &Name, Type *Result,
                           Type *Object, ArrayRef<Passed> More,
                           bool IsSigned = false) {
  SmallVector<Passed> Args = {
      {R.pointer(0), IsSigned, checkAtomicType(R, Object)}};
  append_range(Args, More);
  Args.push_back(toArgument(R, readOrder(R, 2)));
  if (R.Opcode == spv::OpAtomicCompareExchange ||
      R.Opcode == spv::OpAtomicCompareExchangeWeak)
    Args.push_back(toArgument(R, readOrder(R, 3)));
  Args.push_back(toArgument(R, readScope(R, 1)));
  return callBuiltin(R, "atomic_" + Name + "_explicit", Result, Args);
}

namespace {
struct Update {
  spv::Op Opcode;
  StringLiteral Name;
  bool IsSigned = false;
  bool IsFloat = false;
};
} // namespace

static constexpr Update Updates[] = {{spv::OpAtomicAnd, "and"},
                                     {spv::OpAtomicExchange, "xchg"},
                                     {spv::OpAtomicFAddEXT, "add", false, true},
                                     {spv::OpAtomicFMaxEXT, "max", false, true},
                                     {spv::OpAtomicFMinEXT, "min", false, true},
                                     {spv::OpAtomicIAdd, "add"},
                                     {spv::OpAtomicIDecrement, "sub"},
                                     {spv::OpAtomicIIncrement, "add"},
                                     {spv::OpAtomicISub, "sub"},
                                     {spv::OpAtomicOr, "or"},
                                     {spv::OpAtomicSMax, "max", true},
                                     {spv::OpAtomicSMin, "min", true},
                                     {spv::OpAtomicUMax, "max"},
                                     {spv::OpAtomicUMin, "min"},
                                     {spv::OpAtomicXor, "xor"}};

static Value *readUpdate(Reader &R, const Update &Row) {
  Type *Ty = checkAtomicType(R, R.resultType());
  bool Exchanges = R.Opcode == spv::OpAtomicExchange;
  if (!Exchanges && Ty->isFloatingPointTy() != Row.IsFloat)
    return R.failType();
  bool Steps = R.Opcode == spv::OpAtomicIIncrement ||
               R.Opcode == spv::OpAtomicIDecrement;
  Passed Operand(Steps ? ConstantInt::get(Ty, 1) : R.value(3, Ty),
                 Row.IsSigned);
  if (!Row.IsFloat && mayBeOpenCL1(R))
    return callBuiltin(R, "atomic_" + Row.Name, Ty,
                       {{R.pointer(0), Row.IsSigned, Ty}, Operand});
  return callExplicit(R, Exchanges ? "exchange" : "fetch_" + Row.Name.str(), Ty,
                      Ty, Operand, Row.IsSigned);
}

ArrayRef<Rule> weft::spirv::getUpdateRules() {
  return getRulesFor<Updates, readUpdate>();
}

static Value *readCompareExchange(Reader &R) {
  Type *Ty = checkAtomicType(R, R.resultType());
  Value *Desired = R.value(4, Ty), *Expected = R.value(5, Ty);
  if (Ty->isIntegerTy() && mayBeOpenCL1(R))
    return callBuiltin(R, "atomic_cmpxchg", Ty,
                       {{R.pointer(0), false, Ty}, Expected, Desired});
  Value *Slot = createVariable(R, Ty);
  R.CreateStore(Expected, Slot);
  callExplicit(R, "compare_exchange_strong", R.getInt1Ty(), Ty,
               {{Slot, false, Ty}, Desired});
  return R.CreateLoad(Ty, Slot);
}

static Value *readAtomicLoad(Reader &R) {
  return callExplicit(R, "load", R.resultType(), R.resultType(), {});
}

static Value *readAtomicStore(Reader &R) {
  Value *Stored = R.value(3);
  return callExplicit(R, "store", R.getVoidTy(), Stored->getType(), {Stored});
}

static Value *readTestAndSet(Reader &R) {
  return callExplicit(R, "flag_test_and_set", R.getInt1Ty(), R.getInt32Ty(),
                      {});
}

static Value *readClear(Reader &R) {
  return callExplicit(R, "flag_clear", R.getVoidTy(), R.getInt32Ty(), {});
}

static Value *readMemoryBarrier(Reader &R) {
  Value *Flags = readFenceFlags(R, 1);
  MemoryScope Scope = readScope(R, 0);
  AtomicOrderingCABI Order = readOrder(R, 1);
  // This is how writers spell mem_fence, which Weft makes stronger.
  if (Scope == MemoryScope::WorkGroup && Order != AtomicOrderingCABI::seq_cst)
    return callBuiltin(R, "mem_fence", R.getVoidTy(), {Flags});
  return callBuiltin(R, "atomic_work_item_fence", R.getVoidTy(),
                     {Flags, toArgument(R, Order), toArgument(R, Scope)});
}

static Value *readControlBarrier(Reader &R) {
  return callBuiltin(R, readExecutionScope(R) + "barrier", R.getVoidTy(),
                     {readFenceFlags(R, 2), toArgument(R, readScope(R, 1))});
}

ArrayRef<Rule> weft::spirv::getAtomicRules() {
  static constexpr Rule Table[] = {
      {spv::OpAtomicCompareExchange, readCompareExchange},
      {spv::OpAtomicCompareExchangeWeak, readCompareExchange},
      {spv::OpAtomicFlagClear, readClear},
      {spv::OpAtomicFlagTestAndSet, readTestAndSet},
      {spv::OpAtomicLoad, readAtomicLoad},
      {spv::OpAtomicStore, readAtomicStore},
      {spv::OpControlBarrier, readControlBarrier},
      {spv::OpMemoryBarrier, readMemoryBarrier},
  };
  return Table;
}
